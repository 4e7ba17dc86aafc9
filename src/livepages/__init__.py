"""Markdown pages that compute what they show, and a ledger that notices when it changes.

A page flows through `syntax` (parse), `session` (run), `render` (Markdown and HTML) and `ledger`
(compare). `site` does that for a folder of pages, `mkdocs_plugin` hands the result to MkDocs, and
`standalone` turns one page into one HTML file.
"""

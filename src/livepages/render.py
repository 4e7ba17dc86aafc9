"""Puts a page's results into its Markdown.

Values go in as character references, which no Markdown or HTML rule can misread. Finished HTML
waits in numbered slots until the Markdown has been converted.
"""

import html
import re
from collections.abc import Callable, Sequence

from livepages import syntax
from livepages.errors import PageError
from livepages.outputs import Output, add_figure
from livepages.prose import Formula, Live, Prose
from livepages.records import Record
from livepages.session import Results
from livepages.syntax import Block, Fence
from livepages.typeset import Typesetter

PIXELS_PER_INCH = 112
# The capital keeps a heading's id, which is in lower case, from ever matching.
_SLOT = re.compile(r"<p>Livepagesblock(\d+)x</p>|Livepages(?:block|inline)(\d+)x")
_BEFORE_PUNCTUATION = re.compile(r"Livepagesinline\d+x[.,:;?)]+")
_REFERENCE = re.compile(r"&#(\d{2,3});")
_SUMMARIES = {"chart": "Code for this chart", "table": "Code for this table"}


class Rendering:
    """One page on its way to HTML. Without `results`, code is shown but nothing is computed.

    `address` gives the URL of a published file from its name and content.
    """

    def __init__(
        self,
        blocks: Sequence[Block],
        results: Results | None,
        typesetter: Typesetter,
        address: Callable[[str, str], str],
    ) -> None:
        self._results = results
        self._typesetter = typesetter
        self._address = address
        self._slots: list[str] = []
        outputs = results.outputs if results else []
        lines = (fence.line for fence in syntax.fences(blocks))
        self._outputs = dict(zip(lines, outputs, strict=False))
        self.files = {name: text for output in outputs for name, text in output.files.items()}
        self.figures = {
            f"<<{live.key}>>": self.shown(live)
            for live in syntax.questions(blocks)
            if live.kind == "value"
        }
        for output in outputs:
            for key, record in output.figures.items():
                add_figure(self.figures, key, record)

    def markdown(self, block: Block, *, with_code: bool = True) -> str:
        """The block as Markdown with slots."""
        if not isinstance(block, Fence):
            return "".join(self._inline(part) for part in block)
        output = self._outputs.get(block.line, Output())
        if block.kind == "file":
            pieces = [_code(block.language, block.code, f' title="{block.name}"')]
        elif block.kind == "console":
            pieces = [_code("console", output.printed or block.code)]
        else:
            pieces = self._python(block, output, with_code)
        text = "\n\n".join(["", *pieces, ""])
        return "\n".join(block.indent + line if line else "" for line in text.split("\n"))

    def finish(self, converted: str) -> str:
        """Fill the slots in the HTML that the Markdown became."""

        def fill(match: re.Match[str]) -> str:
            index = int(match[1] or match[2])
            return self._slots[index] if index < len(self._slots) else match[0]

        # Browsers would otherwise break the line between a formula and its full stop.
        joined = _BEFORE_PUNCTUATION.sub(r'<span class="unbroken">\g<0></span>', converted)
        return _REFERENCE.sub(_plainly, _SLOT.sub(fill, joined))

    def shown(self, live: Live) -> Record:
        """What stands in the page for a `<<...>>`."""
        if live.kind == "assert":
            return Record("")
        if live.kind == "const":
            return Record(live.source.replace("\\%", "%"))
        if self._results is None:
            return Record("…")
        if live.kind == "value":
            return self._results.answers[live.key]
        if live.source not in self.files:
            raise PageError(live.line, f"no fence on this page publishes {live.source}")
        return Record(self._address(live.source, self.files[live.source]))

    def _inline(self, part: str | Live | Formula) -> str:
        if isinstance(part, str):
            return part
        if isinstance(part, Live):
            return as_text(self.shown(part).shown or "")
        return self._slot(self._typesetter.mathml(part, self.shown), "inline")

    def _slot(self, markup: str, kind: str = "block") -> str:
        self._slots.append(markup)
        return f"Livepages{kind}{len(self._slots) - 1}x"

    def _python(self, fence: Fence, output: Output, with_code: bool) -> list[str]:
        result = []
        if output.printed:
            result.append(self._slot(f'<pre class="output">{html.escape(output.printed)}</pre>'))
        if fence.kind == "chart":
            result += self._chart(fence, output)
        if output.table or output.html:
            result.append(self._slot(output.html or _table(output.table)))
        code = _code("python", fence.code)
        display = fence.options.get("code", fence.kind) if with_code else "hide"
        if display == "hide":
            return result
        if display == "show":
            return [code, *result]
        summary = _SUMMARIES.get(fence.kind, "Code for this step")
        opening = self._slot(f'<details class="code"><summary>{summary}</summary>')
        return [*result, opening, code, self._slot("</details>")]

    def _chart(self, fence: Fence, output: Output) -> list[str]:
        alt = html.escape(" ".join(self._alt(fence.alt).split()))
        width, height = (round(inches * PIXELS_PER_INCH) for inches in output.inches)
        images = "".join(
            f'<img class="{scheme}-chart" src="{self._address(name, svg)}" alt="{alt}" '
            f'width="{width}" height="{height}">'
            for scheme, (name, svg) in zip(("light", "dark"), output.files.items(), strict=False)
        )
        opening = f'<figure class="chart" id="chart-{fence.name}">{images}'
        if caption := self.markdown(fence.caption):
            closing = self._slot("</figcaption></figure>")
            return [self._slot(opening + "<figcaption>"), caption, closing]
        return [self._slot(opening + "</figure>")]

    def _alt(self, prose: Prose) -> str:
        text = ""
        for part in prose:
            if isinstance(part, Formula):
                raise PageError(part.line, "alt text is read aloud; say the formula in words")
            text += part if isinstance(part, str) else self.shown(part).shown or ""
        return text


def as_text(value: str) -> str:
    """Spell a value so that Markdown and HTML can only read it as text."""
    printable = re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", value)
    # The first character too: at the start of a line, digits could begin a list.
    unsafe = r"^.|[!-/:-@\[-`{-~]|L(?=ivepages)"
    return re.sub(unsafe, lambda match: f"&#{ord(match[0])};", printable)


def _plainly(reference: re.Match[str]) -> str:
    """Once the Markdown is converted, only HTML's own marks still need spelling out."""
    character = chr(int(reference[1]))
    return character if " " <= character <= "~" and character not in "<>&\"'" else reference[0]


def _code(language: str, code: str, settings: str = "") -> str:
    marks = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{marks}{language}{settings}\n{code}\n{marks}"


def _table(rows: Sequence[Sequence[Record]]) -> str:
    numeric = [any(cell.value is not None for cell in column) for column in zip(*rows, strict=True)]
    styles = [' style="text-align: right;"' if right else "" for right in numeric]

    def line(row: Sequence[Record], tag: str) -> str:
        cells = zip(styles, (html.escape(cell.shown or "") for cell in row), strict=True)
        return "<tr>" + "".join(f"<{tag}{style}>{text}</{tag}>" for style, text in cells) + "</tr>"

    body = "\n".join(line(row, "td") for row in rows[1:])
    return f"<table><thead>{line(rows[0], 'th')}</thead>\n<tbody>{body}</tbody></table>"

name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          # The install check clones this checkout by its git URL.
          fetch-depth: 0
      - uses: astral-sh/setup-uv@v6
      - run: uv python install 3.11 3.12 3.14
      - run: bash .ci/run
      - uses: actions/upload-pages-artifact@v3
        with:
          path: site

  # Choose "GitHub Actions" as the source of Pages, and set the variable PUBLISH_PAGES to true.
  publish:
    if: github.ref == 'refs/heads/main' && vars.PUBLISH_PAGES == 'true'
    needs: check
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4

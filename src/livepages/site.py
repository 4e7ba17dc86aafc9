"""A folder of live pages, with its cache and its ledger."""

import html
import os
import re
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from livepages import notebooks, storage, syntax, typeset
from livepages.errors import PageError
from livepages.ledger import Ledger
from livepages.records import Record
from livepages.render import Rendering
from livepages.runner import Runner
from livepages.theme import Theme

_MOST_WORKERS = 4
_FRONT_MATTER = re.compile(r"(?:---[ \t]*\n.*?\n(?:---|\.\.\.)[ \t]*\n)?", re.DOTALL)


@dataclass(frozen=True)
class Built:
    """A page's `source` for the site generator, and what to do with the HTML it makes of it."""

    source: str
    finish: Callable[[str], str] = str
    files: Mapping[str, str] = field(default_factory=dict)
    figures: Mapping[str, Record] = field(default_factory=dict)


@dataclass(frozen=True)
class Site:
    """One build of the pages under `docs`, which are named by their paths within it."""

    docs: Path
    cache: Path
    ledger: Ledger
    runner: Runner
    theme: Theme
    typesetter: typeset.Typesetter
    execute: bool
    timeout: float

    def _build(self, page: str, files_url: str) -> Built:
        """Run and render a page whose published files will be found under `files_url`."""
        notebook = None
        try:
            text = self._read(page)
            if page.endswith(".ipynb"):
                notebook = notebooks.Notebook(text)
                return self._notebook(page, notebook.blocks(), files_url)
            return self._markdown(page, text, files_url)
        except PageError as error:
            named = PageError(error.line, error.reason, page)
            raise (notebook.locate(named) if notebook else named) from None

    def build_all(self, files_urls: Mapping[str, str]) -> dict[str, Built | PageError]:
        """Build pages side by side, given the URL under which each one's files will be found."""

        def attempt(page: str) -> Built | PageError:
            try:
                with self.runner.turn:
                    return self._build(page, files_urls[page])
            except PageError as error:
                return error

        pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_WORKERS))
        try:
            return dict(zip(files_urls, pool.map(attempt, files_urls), strict=True))
        except KeyboardInterrupt:
            pool.shutdown(wait=False, cancel_futures=True)
            self.runner.close()
            raise
        finally:
            pool.shutdown()

    def accept(self, pages: Sequence[str], *, whole_site: bool) -> list[str]:
        """Record the figures of `pages` and say what changed. If one fails, record nothing."""
        figures = {}
        for page, built in self.build_all(dict.fromkeys(pages, "")).items():
            if isinstance(built, PageError):
                raise built
            figures[page] = built.figures
        figures |= {page: {} for page in self.ledger.orphans(pages) if whole_site}
        changes = []
        for page, current in figures.items():
            changes += self.ledger.drift(page, current)
            self.ledger.accept(page, current)
        return changes

    def math_font(self) -> bytes:
        """The font for all the formulas built so far."""
        code_points = typeset.repertoire(self.typesetter.characters)
        path = self.cache / "fonts" / f"{storage.digest(code_points)}.woff2"
        if not path.is_file():
            storage.write(path, typeset.subset_font(code_points))
        return path.read_bytes()

    def _read(self, page: str) -> str:
        try:
            return (self.docs / page).read_text("utf-8-sig")
        except (OSError, UnicodeError) as error:
            raise PageError(1, f"cannot be read as UTF-8 text: {error}") from None

    def _markdown(self, page: str, text: str, files_url: str) -> Built:
        body = _FRONT_MATTER.sub("", text, count=1)
        front = text.removesuffix(body)
        blocks = syntax.parse(body, front.count("\n") + 1)
        rendering = self._rendering(page, blocks, files_url)
        source = front + "".join(map(rendering.markdown, blocks))
        return Built(source, rendering.finish, rendering.files, rendering.figures)

    def _notebook(self, page: str, blocks: Sequence[syntax.Block], files_url: str) -> Built:
        rendering = self._rendering(page, blocks, files_url)
        name = Path(page).name
        files = rendering.files | {name: notebooks.for_download(blocks, rendering)}
        source = notebooks.for_page(blocks, rendering, files_url + name)
        return Built(source, rendering.finish, files, rendering.figures)

    def _rendering(self, page: str, blocks: Sequence[syntax.Block], files_url: str) -> Rendering:
        results = None
        if self.execute:
            cache = self.cache / "pages" / f"{page}.json"
            results = self.runner.results(self.docs / page, blocks, self.theme, cache, self.timeout)
        return Rendering(blocks, results, self.typesetter, lambda name, _: files_url + name)


def notice(page: str, message: str) -> Built:
    """A stand-in for a page that is broken or was left out."""
    text = f'# {page}\n\n<pre class="output">{html.escape(message)}</pre>\n'
    return Built(notebooks.write([("markdown", text)]) if page.endswith(".ipynb") else text)

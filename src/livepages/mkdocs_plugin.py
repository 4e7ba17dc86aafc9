"""The only module that knows MkDocs and mkdocs-jupyter."""

import logging
import os
import re
from collections.abc import Sequence
from pathlib import Path

from mkdocs.config import base, load_config
from mkdocs.config import config_options as options
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, event_priority, get_plugin_logger
from mkdocs.structure.files import File, Files, InclusionLevel, get_files
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url

from livepages import storage, typeset
from livepages.errors import PageError
from livepages.ledger import Ledger
from livepages.runner import Runner
from livepages.site import Built, Site, notice
from livepages.theme import Theme

log = get_plugin_logger("livepages")

_ASSETS = "assets/live"
# mkdocs-jupyter adds half a megabyte of JupyterLab styling, and scripts from other hosts.
_JUPYTER_EXTRAS = re.compile(
    r"<(script|style|clipboard-copy)\b.*?</\1>|<div[^>]*clipboard-copy-txt.*?</div>"
    r'| tabindex="0"',
    re.DOTALL,
)


class LivePagesConfig(base.Config):  # type: ignore[no-untyped-call]
    sources = options.ListOfItems(options.Dir(exists=True), default=[])
    theme = options.Optional(options.File(exists=True))
    ledger = options.Type(str, default="ledger")
    execute = options.Type(bool, default=True)
    timeout = options.Type(int, default=300)


class LivePagesPlugin(BasePlugin[LivePagesConfig]):  # type: ignore[no-untyped-call]
    """Runs every page before MkDocs reads it, and checks its figures against the ledger."""

    def __init__(self) -> None:
        self._runner = Runner()
        self._serving = False
        self._built: dict[str, Built] = {}

    def on_startup(self, *, command: str, dirty: bool) -> None:
        # Having this hook also makes MkDocs keep the plugin, and its worker, between rebuilds.
        self._serving = command == "serve"

    def on_shutdown(self) -> None:
        self._runner.close()

    def on_config(self, config: MkDocsConfig) -> None:
        config.extra_css.insert(0, f"{_ASSETS}/live.css")
        config.watch.extend(self.config.sources)
        if _only():
            config.validation.nav.not_found = config.validation.links.anchors = logging.DEBUG
            config.validation.links.not_found = logging.INFO
        if jupyter := config.plugins.get("mkdocs-jupyter"):
            # It converts notebooks that have already run here: its own execution would ship
            # tracebacks, and its cache cannot see the library. MathJax 2 stays off other pages.
            jupyter.config.update(
                execute=False,
                include=["*.ipynb"],
                ignore=["*.md"],
                markdown_cell_processor="mkdocs",
                mathjax_version=2,
                no_prompt=True,
                cache_dir=str(_staging(config) / "converted"),
            )

    @event_priority(50)
    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> None:
        site, only = self.site(config), _only()
        for file in [file for file in files if file.src_uri.startswith(f"{self.config.ledger}/")]:
            files.remove(file)
        pages = _pages(files)
        chosen = _select(only, list(pages), config)
        outcomes = site.build_all({page: _files_url(page, config) for page in chosen})
        errors = []
        for page, file in pages.items():
            built = outcomes.get(page) or notice(page, "Left out of this build.")
            if isinstance(built, PageError):
                errors.append(str(built))
                built = notice(page, str(built))
            elif site.execute and page in outcomes:
                _report(site.ledger.drift(page, built.figures))
            self._hand_over(built, file, files, config)
        for page in [] if only else site.ledger.orphans(pages):
            _report(site.ledger.drift(page, {}))
        if errors and not self._serving:
            raise PluginError("\n".join(errors))
        for message in errors:
            log.error(message)
        css = typeset.font_face("math.woff2") + site.theme.stylesheet(
            dark_media="screen", dark_selector='[data-md-color-scheme="slate"]'
        )
        files.append(File.generated(config, f"{_ASSETS}/live.css", content=css))
        files.append(File.generated(config, f"{_ASSETS}/math.woff2", content=site.math_font()))

    def on_page_markdown(self, markdown: str, /, *, page: Page, **_: object) -> str:
        if page.file.src_uri.endswith(".ipynb"):
            return _JUPYTER_EXTRAS.sub("", markdown).replace("highlight-ipynb", "highlight")
        return markdown

    @event_priority(50)
    def on_page_content(self, html: str, /, *, page: Page, **_: object) -> str:
        built = self._built.get(page.file.src_uri)
        return built.finish(html) if built else html

    def site(self, config: MkDocsConfig) -> Site:
        """The pages as they and the library now stand."""
        self._runner.refresh([Path(folder) for folder in self.config.sources])
        theme = Theme.read(Path(self.config.theme)) if self.config.theme else Theme()
        return Site(
            docs=Path(config.docs_dir),
            cache=_cache(config),
            ledger=Ledger(Path(config.docs_dir) / self.config.ledger),
            runner=self._runner,
            theme=theme,
            typesetter=typeset.Typesetter(theme),
            execute=self.config.execute,
            timeout=self.config.timeout,
        )

    def _hand_over(self, built: Built, file: File, files: Files, config: MkDocsConfig) -> None:
        page = file.src_uri
        self._built[page] = built
        if page.endswith(".ipynb"):
            staged = _staging(config) / page
            storage.write(staged, built.source.encode())
            file.abs_src_path = str(staged)
        else:
            file.content_string = built.source
        for name, text in built.files.items():
            files.append(File.generated(config, f"{_ASSETS}/{_stem(page)}/{name}", content=text))


def accept(config_file: Path, names: Sequence[str]) -> list[str]:
    """Accept the figures of the named pages, or of all, and say what changed."""
    config = load_config(str(config_file))
    plugin = config.plugins["livepages"]
    assert isinstance(plugin, LivePagesPlugin)
    plugin.config.execute = True
    try:
        pages = _select(names, list(_pages(get_files(config))), config)
        return plugin.site(config).accept(pages, whole_site=not names)
    finally:
        plugin.on_shutdown()


def _pages(files: Files) -> dict[str, File]:
    return {
        file.src_uri: file
        for file in files
        if file.src_uri.endswith((".md", ".ipynb")) and file.inclusion != InclusionLevel.EXCLUDED
    }


def _select(names: Sequence[str], pages: list[str], config: MkDocsConfig) -> list[str]:
    chosen = [name.removeprefix(f"{Path(config.docs_dir).name}/") for name in names]
    if unknown := set(chosen) - set(pages):
        raise PluginError(f"no page is named {min(unknown)}; the pages are {', '.join(pages)}")
    return chosen or pages


def _files_url(page: str, config: MkDocsConfig) -> str:
    # MkDocs does not yet know that a notebook will be a page.
    url = File(f"{_stem(page)}.md", None, config.site_dir, config.use_directory_urls).url
    return get_relative_url(f"{_ASSETS}/{_stem(page)}/", url)


def _report(drift: Sequence[str]) -> None:
    if drift:
        log.warning("figures differ from the ledger; accept them if intended\n" + "\n".join(drift))


def _only() -> list[str]:
    return os.environ.get("LIVEPAGES_ONLY", "").replace(",", " ").split()


def _stem(page: str) -> str:
    return page.rpartition(".")[0]


def _cache(config: MkDocsConfig) -> Path:
    return Path(config.config_file_path).resolve().parent / ".cache" / "livepages"


def _staging(config: MkDocsConfig) -> Path:
    """Builds of different pages may run at once, so each selection has its own folder."""
    return _cache(config) / "notebooks" / storage.digest(_only())

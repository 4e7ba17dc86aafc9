"""Runs a page only when its code, its data or the library has changed."""

import contextlib
import importlib.util
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path

import msgspec

from livepages import storage, syntax
from livepages.errors import PageError
from livepages.session import Results
from livepages.theme import Theme
from livepages.worker import Job, Worker


class _Cached(msgspec.Struct):
    version: str = ""
    results: Results = msgspec.field(default_factory=Results)


class Runner:
    """The cache and the worker. One runner lasts through all the rebuilds of a server."""

    def __init__(self) -> None:
        self._worker: Worker | None = None
        self._sources: Sequence[Path] = ()
        self._library = ""
        self._loaded: dict[Path, _Cached] = {}

    def refresh(self, sources: Sequence[Path]) -> None:
        """Note the state of the library. Call it before each build."""
        files = [
            (path.relative_to(folder).as_posix(), path.read_bytes())
            for folder in [*sources, Path(__file__).parent]
            for path in sorted(folder.rglob("[!.]*"))
            if "__pycache__" not in path.parts and path.is_file()
        ]
        installed = sorted(p.name for p in Path(sysconfig.get_path("purelib")).glob("*.dist-info"))
        library = storage.digest(files, installed, sys.version)
        if library != self._library:
            self.close()
        self._sources, self._library = sources, library

    def results(
        self, path: Path, blocks: Sequence[syntax.Block], theme: Theme, cache: Path, timeout: float
    ) -> Results:
        """The results of the page at `path`, kept between builds in the file `cache`."""
        fences, questions = syntax.fences(blocks), syntax.questions(blocks)
        if not fences and not questions:
            return Results()
        code = [(fence.behaviour, _needed(fence, path.parent)) for fence in fences]
        version = storage.digest(self._library, theme, code)
        cached = self._loaded.get(cache) or _load(cache)
        known = cached.results.answers if cached.version == version else {}
        missing = [live for live in questions if live.key not in known]
        if missing or cached.version != version:
            fresh = self._started().run(Job(path, version, fences, missing, theme), timeout)
            cached = _Cached(version, Results(fresh.outputs, known | fresh.answers))
            storage.write(cache, msgspec.json.encode(cached))
        self._loaded[cache] = cached
        return cached.results

    def close(self) -> None:
        """Stop the worker. The next page that needs one starts another."""
        if self._worker:
            self._worker.stop()
        self._worker = None

    def _started(self) -> Worker:
        if self._worker is None or not self._worker.alive:
            # Python trusts bytecode whose source kept its size and the second of its last edit.
            for source in (path for folder in self._sources for path in folder.rglob("*.py")):
                Path(importlib.util.cache_from_source(str(source))).unlink(missing_ok=True)
            self._worker = Worker(self._sources)
        return self._worker


def _needed(fence: syntax.Fence, folder: Path) -> list[bytes]:
    try:
        return [(folder / name).read_bytes() for name in fence.needs]
    except (OSError, ValueError) as error:
        raise PageError(
            fence.line, f"a file that this fence needs is unreadable: {error}"
        ) from None


def _load(cache: Path) -> _Cached:
    with contextlib.suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode(cache.read_bytes(), type=_Cached)
    return _Cached()

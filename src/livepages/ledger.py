"""The committed record of every figure, one JSON file to a page."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

import msgspec

from livepages import storage
from livepages.records import Record, agree


@dataclass(frozen=True)
class Ledger:
    """A folder in which `guide/intro.md` has its figures in `guide/intro.md.json`."""

    folder: Path

    def drift(self, page: str, figures: Mapping[str, Record]) -> list[str]:
        """One message for each figure that is changed, new or vanished."""
        try:
            accepted = self._read(page)
        except msgspec.DecodeError as error:
            return [f"{page}: its ledger {self._path(page).name} is damaged: {error}"]
        messages = []
        for key in sorted(accepted.keys() | figures.keys()):
            if key not in figures:
                messages.append(f"{page}: vanished: {key} was {_describe(accepted[key])}")
            elif key not in accepted:
                messages.append(f"{page}: new: {key} is {_describe(figures[key])}")
            elif not agree(accepted[key], figures[key]):
                messages.append(f"{page}: changed: {key} {_change(accepted[key], figures[key])}")
        return messages

    def accept(self, page: str, figures: Mapping[str, Record]) -> None:
        """Record the figures. Those that still agree keep their digits, so diffs show no noise."""
        if not figures:
            self._path(page).unlink(missing_ok=True)
            return
        try:
            accepted = self._read(page)
        except msgspec.DecodeError:
            accepted = {}
        entries = []
        for key, new in sorted(figures.items()):
            record = accepted[key] if key in accepted and agree(accepted[key], new) else new
            entry = _json(record, indent=2 if record.lines else None).replace("\n", "\n  ")
            entries.append(f"  {_json(key)}: {entry}")
        storage.write(self._path(page), ("{\n" + ",\n".join(entries) + "\n}\n").encode())

    def orphans(self, pages: Iterable[str]) -> list[str]:
        """The pages that have a ledger but are not among `pages`."""
        files = (path.relative_to(self.folder) for path in self.folder.rglob("*.json"))
        return sorted({path.as_posix().removesuffix(".json") for path in files} - set(pages))

    def _path(self, page: str) -> Path:
        return self.folder / f"{page}.json"

    def _read(self, page: str) -> dict[str, Record]:
        path = self._path(page)
        data = path.read_bytes() if path.is_file() else b"{}"
        return msgspec.json.decode(data, type=dict[str, Record])


def _json(value: object, indent: int | None = None) -> str:
    return json.dumps(msgspec.to_builtins(value), ensure_ascii=False, indent=indent)


def _describe(record: Record) -> str:
    return f"{_json(record):.400}" if record.shown is None else record.shown


def _change(old: Record, new: Record) -> str:
    if old.lines and new.lines:
        pairs = zip_longest(old.lines, new.lines, fillvalue="")
        return "\n" + "\n".join(f"  was: {a}\n  now: {b}" for a, b in pairs if a != b)
    return f"was {_describe(old)}, now {_describe(new)}"

"""CSV and its relatives, as people and spreadsheets save them."""

import csv
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice
from operator import itemgetter
from typing import TextIO

from scoregrid.base.errors import InputError
from scoregrid.base.limits import MAX_MATCHES
from scoregrid.matches.arranging import check_count
from scoregrid.matches.duplicates import first_few
from scoregrid.matches.names import quoted
from scoregrid.reading.headers import (
    REQUIRED,
    find_roles,
    is_football_data,
    is_statistic,
    missing_columns,
)
from scoregrid.reading.sheet import Sheet, wanted_columns

_SEPARATORS = ",;\t|"
_MAX_TITLE_LINES = 100
_MAX_LINE_LENGTH = 100_000
_MAX_REMARKS = 10_000
_MAX_COLUMNS = 2_000
_MAX_HEADERS = 500
# A spreadsheet may save every one of its empty rows.
_MAX_LINES = 1_100_000
_BLOCK_LINES = 400
_UNDATED = re.compile(r"\n[^\d\n]*\n")


def read_delimited(text: TextIO) -> Sheet:
    """The table in a text, from its header row on."""
    lines = chain.from_iterable(_batches_of_lines(text))
    opening = list(islice(lines, _MAX_TITLE_LINES))
    skipped, separator = _find_header(opening)
    table = _Table(_cells(opening[skipped], separator))
    lines = chain(opening[skipped + 1 :], lines)
    first, last_line = skipped + 2, ""
    while block := list(islice(lines, _BLOCK_LINES)):
        width, joined, count = len(table.headers), separator.join(block), len(block)
        if len(joined) > _MAX_COLUMNS * count:
            check_count(joined.count(separator) // count, _MAX_COLUMNS, "columns")
        cells = [] if '"' in joined else joined.split(separator)
        # With no quotes, and each line ending in the last column, splitting is twice as quick.
        even = (
            len(cells) == count * width and "".join(cells[width - 1 :: width]).count("\n") == count
        )
        if even:
            cells[width - 1 :: width] = map(str.rstrip, cells[width - 1 :: width])
        if not (even and table.add_matches(cells, range(first, first + count))):
            rows, count = _rows(chain(block, lines), count, separator, first)
            table.add_rows(rows, range(first, first + count))
        first, last_line = first + count, block[-1]
    sheet = table.sheet()
    _check_ending(sheet, last_line)
    return sheet


def _check_ending(sheet: Sheet, last_line: str) -> None:
    """Refuse a text that stops within a club's name, which would pass for a new club's fixture."""
    for name in sheet.columns["away"][-1:]:
        if name.strip() and last_line.endswith(name):
            others = {*sheet.columns["home"], *sheet.columns["away"][:-1]}
            if name not in others and any(other.startswith(name) for other in others):
                raise InputError(
                    f"{sheet.place(-1)} seems cut off within a name, at {quoted(name)}; download "
                    "the file again or, if it is whole, end that line with a line break"
                )


def _rows(
    lines: Iterator[str], count: int, separator: str, first: int
) -> tuple[list[list[str]], int]:
    """The rows in the next `count` lines, and the lines used: more, if a quoted cell runs on."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows, used = [], 0
    try:
        while used < count:
            rows.append(next(reader))
            used = reader.line_num
    except csv.Error:
        raise _open_quote(first + used) from None
    return rows, used


def _cells(line: str, separator: str) -> list[str]:
    return _rows(iter([line]), 1, separator, 1)[0][0]


def _open_quote(line: int) -> InputError:
    return InputError(f"line {line}: a quotation mark is opened and not closed")


class _Table:
    """Collects the matches among the rows, and notes what else is there."""

    def __init__(self, headers: list[str]) -> None:
        self.columns: dict[str, list[str]] = {}
        self.named: dict[str, str] = {}
        self.numbers: list[int] = []
        self.remarks: list[str] = []
        self.overflowing: list[str] = []
        self.header_rows = 0
        self.day_first = is_football_data(headers)
        self._begin(headers)

    def _begin(self, headers: list[str]) -> None:
        roles = find_roles(headers)
        if not roles.keys() >= set(REQUIRED):
            raise missing_columns(headers)
        self.header_rows += 1
        check_count(self.header_rows, _MAX_HEADERS, "different header rows")
        self.headers = headers
        self.roles = wanted_columns(headers, roles)
        self.essentials = itemgetter(*(roles[role] for role in REQUIRED))
        self.statistics = [position for role, position in roles.items() if is_statistic(role)]
        for role, position in self.roles.items():
            self.named.setdefault(role, headers[position])
            self.columns.setdefault(role, [])

    def add_matches(self, cells: list[str], lines: range) -> bool:
        """Take in the cells of full rows, end to end, if every row is plainly a match."""
        width = len(self.headers)
        columns = {position: cells[position::width] for position in (0, *self.roles.values())}
        dates, homes, aways = self.essentials(columns)
        ordinary = all(homes) and all(aways) and "#" not in "".join(columns[0])
        if ordinary := ordinary and not _UNDATED.search("\n" + "\n".join(dates) + "\n"):
            self._extend(columns, lines)
        return ordinary

    def add_rows(self, block: list[list[str]], lines: range) -> None:
        """Take in any rows that were read from `lines`."""
        even = len(block) == len(lines) and set(map(len, block)) == {len(self.headers)}
        if even and self.add_matches(list(chain.from_iterable(block)), lines):
            return
        rows: list[list[str]] = []
        numbers: list[int] = []
        following = lines[0]
        for row in block:
            text = "".join(row)
            line, following = following, following + 1 + text.count("\n")
            if "\n" in text:
                _check_quotes(row, len(self.headers), line)
            if not text.strip():
                continue
            fitted = row + [""] * (len(self.headers) - len(row))
            date, home, away = self.essentials(fitted)
            dated = bool(re.search(r"\d", date))
            if not dated and find_roles(row).keys() >= set(REQUIRED):
                # Files joined end to end each bring their own header.
                if row != self.headers:
                    self._extend(dict(enumerate(zip(*rows, strict=False))), numbers)
                    rows, numbers = [], []
                    self._begin(row)
            elif _is_remark(row, dated, home + away):
                self.remarks.append(f"line {line} ({quoted(text)})")
                check_count(len(self.remarks), _MAX_REMARKS, "lines that hold no match")
            else:
                if self.statistics and "".join(row[len(self.headers) :]).strip():
                    # An unquoted decimal comma shifts every number after it.
                    self.overflowing.append(f"line {line}")
                    for position in self.statistics:
                        fitted[position] = ""
                rows.append(fitted)
                numbers.append(line)
        self._extend(dict(enumerate(zip(*rows, strict=False))), numbers)

    def _extend(self, cells: Mapping[int, Sequence[str]], numbers: Sequence[int]) -> None:
        if numbers:
            for role, position in self.roles.items():
                self._padded(role).extend(cells[position])
            self.numbers += numbers
            check_count(len(self.numbers), MAX_MATCHES, "matches")

    def _padded(self, role: str) -> list[str]:
        """A column, with blanks for the rows under headers that lack it."""
        column = self.columns[role]
        if len(column) < len(self.numbers):
            column += [""] * (len(self.numbers) - len(column))
        return column

    def sheet(self) -> Sheet:
        """All that has been taken in."""
        notes = []
        if self.remarks:
            notes.append(f"skipped what is not a match: {first_few(self.remarks)}")
        if self.overflowing:
            where = first_few(self.overflowing)
            notes.append(f"more cells than headers, so shots, xG and odds are left out: {where}")
        columns: dict[str, Sequence[str]] = {role: self._padded(role) for role in self.columns}
        return Sheet(columns, self.named, self.numbers, "line", self.day_first, notes)


def _is_remark(row: Sequence[str], dated: bool, clubs: str) -> bool:
    """Whether a row is a comment, a heading, a footnote or a total, and not a damaged match."""
    if re.match(r"#(?!\d+$)", row[0]) and not re.fullmatch(r"#+|#[A-Z/0]+[!?]?", row[0]):
        # But a club may begin with #, and so do a spreadsheet's errors.
        return not dated or not clubs.startswith(row[0])
    alone = "".join(row).strip() in map(str.strip, row)
    return alone or not (dated or any(map(str.isalpha, clubs)))


def _check_quotes(row: Sequence[str], width: int, line: int) -> None:
    """Refuse a cell that has swallowed the rows after it."""
    for cell in row:
        for swallowed in cell.splitlines()[1:]:
            if max(map(swallowed.count, _SEPARATORS)) >= min(width - 1, 4):
                raise _open_quote(line)


def _batches_of_lines(text: TextIO) -> Iterator[list[str]]:
    count = 0
    while lines := text.readlines(_MAX_LINE_LENGTH):
        count += len(lines)
        # A line this long fills its batch, so it can only be the last.
        check_count(len(lines[-1]), _MAX_LINE_LENGTH, f"characters on line {count}")
        check_count(count, _MAX_LINES, "lines")
        yield lines


def _find_header(lines: Sequence[str]) -> tuple[int, str]:
    """The first line that names the date and both clubs, and the separator under which it does."""
    nearest: tuple[int, list[str]] = (-1, [])
    for index, line in enumerate(lines):
        for separator in sorted(_SEPARATORS, key=line.count, reverse=True):
            if line.strip() and (separator in line or separator == ","):
                cells = _cells(line, separator)[:_MAX_COLUMNS]
                roles = find_roles(cells)
                if roles.keys() >= set(REQUIRED):
                    return index, separator
                if len(roles) > nearest[0]:
                    nearest = len(roles), cells
    raise missing_columns(nearest[1])

"""Round numbers as a check on the dates."""

import re

import numpy as np

from scoregrid.base.arrays import Ints
from scoregrid.base.errors import InputError
from scoregrid.matches.table import Matches
from scoregrid.reading.sheet import Sheet


def check_rounds(sheet: Sheet, matches: Matches) -> None:
    """Refuse a season's last rounds dated before its first, as happens when the year is wrong.

    Such results would be learned before the matches that they follow. A postponed round, or a
    single match brought forward, is no fault.
    """
    rounds = sheet.parsed("round", _round_number, np.intp)
    days = matches.date.astype(np.intp)
    checked = np.flatnonzero((rounds > 0) & matches.played & ~matches.playoff)
    group = matches.stated_division * len(matches.labels) + matches.stated_season
    checked = checked[np.argsort(group[checked], kind="stable")]
    for rows in np.split(checked, np.flatnonzero(np.diff(group[checked])) + 1):
        opening = np.sort(days[rows[rounds[rows] <= 3]])
        if not len(opening):
            continue
        start = opening[len(opening) // 4]
        is_early = (days[rows] < start - 7) & (rounds[rows] > 10)
        early, rest = rows[is_early], rows[~is_early]
        if len(early) < 2 or _spans_seasons(matches, rounds, rows):
            continue
        # A year later they would follow on from the round before them.
        previous = days[rest[rounds[rest] == rounds[early].min() - 1]]
        if len(previous) and previous.min() <= days[early].min() + 366:
            raise InputError(
                f"rounds {rounds[early].min()} to {rounds[early].max()} are out of order: "
                f"{len(early)} of their matches are dated {matches.date[early].min()} to "
                f"{matches.date[early].max()}, before the first rounds (see "
                f"{sheet.place(early[0])}). Their results would leak into earlier forecasts; "
                "correct the dates, most likely their year"
            )


def _spans_seasons(matches: Matches, rounds: Ints, rows: Ints) -> bool:
    """Whether clubs often play the same round twice, so that the rows hold several seasons."""
    turns = (rounds[rows, None] * len(matches.clubs) + matches.sides[rows]).ravel().tolist()
    return len(set(turns)) < 0.95 * len(turns)


def _round_number(cell: str) -> int:
    found = re.fullmatch(r"\D*(\d{1,3})(?:\.0)?\D*", cell[:80])
    return int(found[1]) if found and "round of" not in cell.lower() else 0

"""Where one season ends and the next begins, from the calendar and the pairings alone."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from scoregrid.base.arrays import Dates, Ints
from scoregrid.base.limits import MAX_CLUBS
from scoregrid.matches.days import year_of
from scoregrid.matches.names import name_key
from scoregrid.matches.table import NO_SEASON

# All in days.
_SHORTEST_CLOSE_SEASON = 21
_LONGEST_PAUSE = 150
_LONGEST_SEASON = 450

_YEARS = re.compile(r"(?<!\d)(?:(\d{4})(?:\.0|\s*[-/_]?\s*(\d{4}|\d\d))?|(\d\d)[-/_](\d\d))(?!\d)")


def season_labels(texts: Sequence[str], first_days: Sequence[int]) -> list[str]:
    """One file's names for seasons that begin on `first_days`, each led by its starting year.

    "2023/24", "2023-2024", "23/24" and "2324" all give "2023".
    """
    labels = [name_key(text) for text in texts]
    found = {i: match for i, label in enumerate(labels) if (match := _YEARS.search(label))}
    played = {i: year_of(first_days[i]) for i in found}
    years = {i: int(match[1] or match[3]) for i, match in found.items()}
    short = [i for i, match in found.items() if match[3]]
    bare = sorted(
        (i for i, match in found.items() if match[1] and not match[2]), key=years.__getitem__
    )

    def recent(i: int, last_digits: int) -> int:
        return played[i] + 1 - (played[i] + 1 - last_digits) % 100

    # "2021" may be a year or 2020/21, so the file's other seasons and its dates decide.
    if any(years[i] != played[i] for i in bare) and all(
        (years[i] // 100 + 1 - years[i]) % 100 == 0
        and played[i] - recent(i, years[i] // 100) in (0, 1)
        for i in bare
    ):
        years |= {i: recent(i, years[i] // 100) for i in bare}
    # Some sources name a season after the year in which it ends. Their first may be partial.
    elif all(years[i] == played[i] + 1 for i in bare[1:] or bare):
        years |= {i: years[i] - 1 for i in bare}
    years |= {i: recent(i, years[i]) for i in short}
    for i, match in found.items():
        rest = f"{labels[i][: match.start()]} {labels[i][match.end() :]}".replace("season", "")
        labels[i] = f"{years[i]} {rest.strip(' -/,')}".strip()
    return labels


def number_seasons(days: Ints, sides: Ints, stated: Ints, labels: Sequence[str]) -> Ints:
    """The season of each of one division's matches, which are in date order.

    A season is numbered by the year in which it starts, or one above the last if that is taken.
    """
    block = stated.copy()
    if not stated.all():
        spans = list(pairwise([*_season_starts(days, sides), len(days)]))
        regular = sum(b - a for a, b in spans if _is_league(days[a:b], sides[a:b]))
        if not stated.any() and 2 * regular < len(days):
            return np.full(len(days), NO_SEASON)
        for number, (start, stop) in enumerate(spans):
            known = start + np.flatnonzero(stated[start:stop])
            if len(known):
                before = np.searchsorted(known, np.arange(start, stop), side="right") - 1
                block[start:stop] = stated[known[before.clip(0)]]
            else:
                block[start:stop] = len(labels) + number

    blocks, firsts, index = np.unique(
        block * len(days) + _reuses(days, sides, block), return_index=True, return_inverse=True
    )
    blocks //= len(days)
    years = []
    for label, first in zip(blocks.tolist(), firsts.tolist(), strict=True):
        named = re.match(r"\d{4}\b", labels[label]) if label < len(labels) else None
        years.append(int(named[0]) if named else year_of(days[first]))
    order = np.lexsort((firsts, years))
    numbers = np.array(years)
    if blocks[index[0]] >= len(labels) and len(order) > 1:
        # Matches that begin in the spring are the end of a season that began the year before.
        numbers[order[0]] = min(numbers[order[0]], numbers[order[1]] - 1)
    for previous, following in pairwise(order.tolist()):
        numbers[following] = max(numbers[following], numbers[previous] + 1)
    return numbers[index]


def _reuses(days: Ints, sides: Ints, block: Ints) -> Ints:
    """How many earlier seasons had each row's label. A bare "Apertura" comes round every year."""
    reuses = np.zeros(len(days), np.intp)
    first, last = np.full((2, block.max() + 1), [[days[-1]], [days[0]]])
    np.minimum.at(first, block, days)
    np.maximum.at(last, block, days)
    for label in np.flatnonzero(last - first > _LONGEST_SEASON):
        rows = np.flatnonzero(block == label)
        starts = _season_starts(days[rows], sides[rows])
        # A mistyped date or two make no season.
        for start, stop in pairwise([*starts[1:], len(rows)]):
            reuses[rows[start:]] += min(start, stop - start) > 2
    return reuses


def spans_a_winter(dates: Dates, sides: Ints) -> bool:
    """Whether matches in date order are one season, which began in the second half of a year."""
    days = dates.astype(np.intp)
    return bool(dates[0].item().month > 6 and _season_starts(days, sides) == [0])


def _season_starts(days: Ints, sides: Ints) -> list[int]:
    resumptions = (np.flatnonzero(np.diff(days) >= _SHORTEST_CLOSE_SEASON) + 1).tolist()
    pairings = sides[:, 0] * MAX_CLUBS + sides[:, 1]
    starts = [0]
    met: set[int] = set()
    clubs: set[int] = set()
    for previous, row in pairwise([0, *resumptions]):
        met.update(pairings[previous:row].tolist())
        clubs.update(sides[previous:row].ravel().tolist())
        # The next few rounds, but not those that lie beyond the summer.
        stop = min(row + 2 * len(clubs), int(np.searchsorted(days, days[row] + 28)))
        coming = pairings[row:stop].tolist()
        established = row - starts[-1] >= len(clubs)
        strangers = len(coming) - sum(map(clubs.issuperset, sides[row:stop].tolist()))
        repeats = sum(map(met.__contains__, coming)) / len(coming)
        gap = int(days[row] - days[row - 1])
        # Whole rounds of just the pairings that were left: a pause, however long.
        advanced = len(met) > len(clubs) ** 2 / 2 and len(coming) >= len(clubs)
        if advanced and not (repeats or strangers) and gap < 270:
            continue
        if _is_close_season(
            gap=gap,
            age=int(days[row] - days[starts[-1]]),
            repeats=repeats,
            strangers=established * strangers / len(coming),
            complete=len(met) >= 0.97 * len(clubs) * (len(clubs) - 1)
            and (row - starts[-1]) % len(met) <= 0.03 * len(met),
            joined_late=len(starts) == 1
            and row >= 1.25 * len(clubs)
            and repeats >= 0.4 * len(met) / len(clubs) ** 2,
        ):
            starts.append(row)
            met, clubs = set(), set()
    return starts


def _is_close_season(
    *, gap: int, age: int, repeats: float, strangers: float, complete: bool, joined_late: bool
) -> bool:
    """Whether a gap ends a season that began `age` days before play resumes.

    Length alone cannot say: the pause of 2020 was twice as long as the summer that followed it.
    After a pause the same clubs play the pairings that are left. After a close season some
    matches are `repeats`, or bring promoted `strangers`.
    """
    unexpected = repeats + strangers
    if gap >= _LONGEST_PAUSE or (gap >= 42 and age >= 345):
        return True
    if strangers and (unexpected >= 0.3 or (gap >= 42 and strangers >= 0.15)):
        return True
    if complete:
        return gap >= 35 or age >= 330
    # A season that was joined part-way is older than it looks.
    return (unexpected >= 0.25 and gap >= 42 and age >= 280) or (joined_late and gap >= 72)


def _is_league(days: Ints, sides: Ints) -> bool:
    """Whether the clubs play regularly and about equally often, as national teams do not."""
    counts = np.bincount(sides.ravel())
    counts = np.sort(counts[counts > 0])
    usual, busy = counts[len(counts) // 2], counts[len(counts) * 9 // 10]
    length = days[-1] - days[0]
    often = usual >= min(length / 24, len(counts) - 1)
    return bool(length <= _LONGEST_SEASON and often and usual + 1 >= 0.7 * busy)

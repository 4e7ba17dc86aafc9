"""Names that are probably one club. They are pointed out, and never joined on likeness."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Literal

import numpy as np

from scoregrid.base.errors import warn
from scoregrid.matches.leagues import plain_words
from scoregrid.matches.table import NO_SEASON, Matches

_CLUB_WORDS = "fc afc cf sc ac as ss ssc us sv fk sk cd ud sd rc rcd club calcio de the and"
_FILLERS = frozenset(_CLUB_WORDS.split())
_SHORT_FORMS = {"utd": "united", "st": "saint", "wolves": "wolverhampton", "spurs": "tottenham"}
# A reserve, youth or women's side, or a neighbouring country, is a team of its own.
_OTHER_TEAM_WORDS = "b ii iii u19 u21 u23 w women reserves north northern south east west western"
_OTHER_TEAM = frozenset(_OTHER_TEAM_WORDS.split())
_MAX_SHARING = 12
_MAX_SHOWN = 40
_LONGEST_SLIP = 50


def warn_of_spellings(matches: Matches) -> None:
    """One warning for all the likely pairs, with the lines that would join them."""
    if pairs := likely_spellings(matches):
        joined: dict[str, list[str]] = {}
        wanted: dict[str, str] = {}
        for name, other in pairs[:_MAX_SHOWN]:
            # Each spelling may stand in the table only once.
            name = wanted.get(name, name)
            if other not in wanted and other != name:
                wanted[name] = wanted[other] = name
                joined.setdefault(name, []).append(other)
        lines = [f"{_toml(name)} = {_toml(others)}" for name, others in joined.items()]
        if len(pairs) > _MAX_SHOWN:
            lines.append(f"# and {len(pairs) - _MAX_SHOWN} more")
        warn(
            "these names may be one club, but are kept apart. To join them, put their line in "
            "the rules file (aliases= in Python):\n[aliases]\n" + "\n".join(lines)
        )


def _toml(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def likely_spellings(matches: Matches) -> list[tuple[str, str]]:
    """Pairs of like names whose matches could be one club's. The more recent name is first."""
    words = [_words(club) for club in matches.clubs]
    likeness = {pair: _likeness(words, *pair) for pair in sorted(set(_neighbours(words)))}
    candidates = [pair for pair, kind in likeness.items() if kind]
    if not candidates:
        return []
    # Seen from each side in turn: the club, its opponent, the day and the score.
    own, opponent = matches.sides.ravel(), matches.sides[:, ::-1].ravel()
    day = matches.date.astype(np.intp).repeat(2)
    score = (matches.goals * 1000 + matches.goals[:, ::-1]).ravel()
    rows = {club: np.flatnonzero(own == club) for pair in candidates for club in pair}
    pairs = []
    for one, other in candidates:
        first, second = rows[one], rows[other]
        at = np.searchsorted(day[second], day[first]).clip(max=len(second) - 1)
        same_day = day[second[at]] == day[first]
        # The same scores on the same days are two files' accounts of the same matches.
        echo = same_day & (score[second[at]] == score[first])
        if other in opponent[first] or echo.sum() < 0.8 * same_day.sum():
            continue
        kind = None if echo.any() else likeness[one, other]
        # A slip does not last for years, and countries are not abbreviated as clubs are.
        if kind == "slip" and min(len(first), len(second)) > _LONGEST_SLIP:
            continue
        if kind == "short" and matches.season.max() == NO_SEASON:
            continue
        if (day[first[-1]], len(first)) < (day[second[-1]], len(second)):
            one, other = other, one
        pairs.append((matches.clubs[one], matches.clubs[other]))
    return pairs


def _words(name: str) -> tuple[str, ...]:
    words = plain_words(name.replace("'", "").replace(".", ""))
    kept = [_SHORT_FORMS.get(word, word) for word in words if word not in _FILLERS]
    return tuple(kept or words)


def _neighbours(names: Sequence[tuple[str, ...]]) -> Iterator[tuple[int, int]]:
    """Pairs worth a closer look, found without comparing every name with every other."""
    sharing = defaultdict(list)
    for club, words in enumerate(names):
        whole = "".join(words)
        for key in {*(word[:3] for word in words[:6]), whole[:3], whole[:6], whole[-4:], whole}:
            sharing[key].append(club)
    for clubs in sharing.values():
        if len(clubs) <= _MAX_SHARING:
            yield from combinations(clubs, 2)


def _likeness(
    names: Sequence[tuple[str, ...]], one: int, other: int
) -> Literal["same", "short", "slip"] | None:
    short, long = sorted((names[one], names[other]), key=lambda words: len("".join(words)))
    if not short or _OTHER_TEAM.intersection(short) != _OTHER_TEAM.intersection(long):
        return None
    few, many = "".join(short), "".join(long)
    if few == many:
        return "same"
    if _one_slip_apart(few, many):
        return "slip"
    return "short" if _abbreviates(short, long) else None


def _abbreviates(short: Sequence[str], long: Sequence[str]) -> bool:
    """Whether each word stands for one of the longer name's, as in Man City or Nott'm Forest."""
    if len(short) == 1:
        return len(short[0]) > 3 and short[0] in long
    remaining = iter(long)
    return not set(short).isdisjoint(long) and all(
        any(_shortens(word, full) for full in remaining) for word in short
    )


def _shortens(word: str, full: str) -> bool:
    letters = iter(full)
    return word == full or (
        len(word) > 2
        and word.isalpha()
        and word[:2] == full[:2]
        and all(c in letters for c in word)
    )


def _one_slip_apart(short: str, long: str) -> bool:
    """Whether one letter is missing or wrong, or two are swapped."""
    if len(short) < 5 or len(long) - len(short) > 1:
        return False
    at = next((i for i, (a, b) in enumerate(zip(short, long, strict=False)) if a != b), len(short))
    if not long[at].isalpha() or at == 0:
        return False
    swapped = long[at : at + 2][::-1] + long[at + 2 :]
    return short[at:] in (long[at + 1 :], swapped) or (
        len(short) > 6 and at < len(short) - 1 and short[at + 1 :] == long[at + 1 :]
    )

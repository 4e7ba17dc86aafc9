"""What kind of competition each division is."""

import re

import numpy as np

from scoregrid.matches import Matches
from scoregrid.matches.leagues import CODES, plain_words

_CUP_WORDS = re.compile(
    r"cup\b|pokal|beker|\b(shield|trophy|\w*copa|\w*coppa|coupe|taca|friendl\w+|uefa|libertadores"
    r"|(champions|europa) league)\b"
)


def tier(division: str) -> int:
    """A known code's level in its country, where 1 is the top. Any other division gives 0."""
    if division not in CODES:
        return 0
    if division == "EC":
        return 5
    return int(division[-1]) + (division[:-1] in ("E", "SC"))


def cups(matches: Matches) -> list[bool]:
    """Which divisions are cups, which clubs play in beside their league rather than move to.

    A cup is named like one, or most of its matches have a side that plays more elsewhere that
    season. Scores are not looked at.
    """
    count = len(matches.divisions)
    if count == 1:
        return [False]
    seasons = matches.season[:, None] * len(matches.clubs) + matches.sides
    entry = np.unique(seasons, return_inverse=True)[1].reshape(seasons.shape)
    _, place, games = np.unique(
        entry * count + matches.division[:, None], return_inverse=True, return_counts=True
    )
    games = games[place.reshape(seasons.shape)]
    most = np.zeros(entry.max() + 1, np.intp)
    np.maximum.at(most, entry, games)
    visited = np.bincount(matches.division, (games < most[entry]).any(axis=1), count)
    mostly = 2 * visited > np.bincount(matches.division, minlength=count)
    found = [
        not tier(name) and bool(visitors or _CUP_WORDS.search(" ".join(plain_words(name))))
        for name, visitors in zip(matches.divisions, mostly, strict=True)
    ]
    return [False] * count if all(found) else found

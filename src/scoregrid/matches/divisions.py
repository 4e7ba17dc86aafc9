"""One league under several names, or under none, recognised by its clubs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from scoregrid.base.arrays import Ints
from scoregrid.matches.leagues import CODES
from scoregrid.matches.links import linked_groups
from scoregrid.matches.table import NO_SEASON

# Promotion and relegation change well under this share of a league from one year to the next.
_TURNOVER = 0.4
_ADJACENT_DAYS = 500


@dataclass(frozen=True, eq=False)
class _Campaign:
    """One season of clubs that play each other."""

    label: int
    rows: Ints
    clubs: frozenset[int]
    first: int
    last: int

    def distance(self, other: "_Campaign") -> int:
        """Days between the two; negative if they run at the same time."""
        return max(self.first - other.last, other.first - self.last)


def shared_divisions(
    days: Ints, sides: Ints, stated: Ints, season: Ints, labels: Sequence[str]
) -> Ints:
    """Each row's division, as an index into `labels`.

    A season takes the name of a neighbouring one with much the same clubs if it has no name, if
    its name only adds a sponsor, or if the neighbour has a well-known code.
    """
    names = {labels[index] for index in np.flatnonzero(np.bincount(stated)).tolist()}
    if len(names) < 2 or names <= CODES:
        return stated
    campaigns = list(_campaigns(days, sides, stated, season))
    division = stated.copy()
    waiting = [campaign for campaign in campaigns if labels[campaign.label] not in CODES]
    # Names spread outwards, one season at a time.
    donors = [(campaign, campaign.label) for campaign in campaigns if campaign.label]
    while donors and waiting:
        firsts, lasts = np.array([(donor.first, donor.last) for donor, _ in donors]).T
        named = []
        for campaign in waiting:
            distance = np.maximum(firsts - campaign.last, campaign.first - lasts)
            near = np.flatnonzero(distance <= _ADJACENT_DAYS)
            for index in near[np.argsort(distance[near], kind="stable")]:
                donor, label = donors[index]
                if _continues(campaign, labels[campaign.label], donor, labels[label]):
                    division[campaign.rows] = label
                    named.append((campaign, label))
                    break
        done = {campaign for campaign, _ in named}
        donors, waiting = named, [campaign for campaign in waiting if campaign not in done]
    return division


def _continues(campaign: _Campaign, name: str, donor: _Campaign, donor_name: str) -> bool:
    common = len(campaign.clubs & donor.clubs)
    if not name:
        # A lone fixture may be against a promoted club.
        return 2 * common >= len(campaign.clubs)
    if common < (1 - _TURNOVER) * len(campaign.clubs):
        return False
    # A cup among the same clubs runs alongside the league, and keeps its own name.
    return campaign.distance(donor) >= 0 and (
        name.casefold().startswith(donor_name.casefold() + " ")
        or (donor_name in CODES and common >= (1 - _TURNOVER) * len(donor.clubs))
    )


def _campaigns(days: Ints, sides: Ints, stated: Ints, season: Ints) -> Iterator[_Campaign]:
    order = np.lexsort((season, stated))
    cuts = np.flatnonzero(np.diff(season[order]) | np.diff(stated[order])) + 1
    for rows in np.split(order, cuts):
        if season[rows[0]] != NO_SEASON:
            label = int(stated[rows[0]])
            for group in [rows] if label else _leagues(rows, sides[rows]):
                clubs = frozenset(sides[group].ravel().tolist())
                yield _Campaign(label, group, clubs, int(days[group[0]]), int(days[group[-1]]))


def _leagues(rows: Ints, sides: Ints) -> list[Ints]:
    """Split rows into groups of clubs that never meet, once enough is played to tell."""
    if len(rows) < 2 * np.count_nonzero(np.bincount(sides.ravel())):
        return [rows]
    of_row = linked_groups(sides, int(sides.max()) + 1)[sides[:, 0]]
    return [rows[of_row == index] for index in np.flatnonzero(np.bincount(of_row))]

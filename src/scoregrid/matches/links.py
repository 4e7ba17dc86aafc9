"""Which clubs can be compared, because a chain of matches joins them."""

import numpy as np

from scoregrid.base.arrays import Ints

UNSEEN = -1


def linked_groups(sides: Ints, clubs: int) -> Ints:
    """A label for each club that it shares with all it is linked to, or `UNSEEN` if it has none."""
    groups = np.arange(clubs)
    home, away = sides.T
    while (groups[home] != groups[away]).any():
        np.minimum.at(groups, home, groups[away])
        np.minimum.at(groups, away, groups[home])
        groups = groups[groups]
    return np.where(np.bincount(sides.ravel(), minlength=clubs) > 0, groups, UNSEEN)

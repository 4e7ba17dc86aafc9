"""What the rules say about rows of matches."""

import numpy as np

from scoregrid.base.arrays import Bools, Dates, Values
from scoregrid.policies import home_advantage_share
from scoregrid.policies.derby import derby_shift
from scoregrid.ratings.evidence import Conditions
from scoregrid.rules import Rules


def known_conditions(rules: Rules, names: Values, date: Dates, neutral: Bools) -> Conditions:
    """The venue and the derby shift of each match, given the home and the away clubs' names."""
    home, away = names
    shifts = np.zeros((len(date), 2))
    shifts.T[:] = derby_shift(rules.derby, home, away)
    share = home_advantage_share(rules.relocation, home, date, neutral)
    return Conditions(share, shifts)

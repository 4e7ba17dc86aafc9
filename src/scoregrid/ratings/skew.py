"""Correct Gaussian ratings for the lopsided shape of a real league.

A few clubs stand far above a division's average, and the rest bunch below it. The filter learns as
if the spread were symmetric, and this shifts the strengths that are read from it.
"""

import numpy as np

from scoregrid.base.arrays import Floats

# Few clubs stand further than this from their average, so results say little about the shape there.
_REACH = 0.3


def skew_shift(lead: Floats, skew: float) -> Floats:
    """What to add to strengths that lead their division's average by `lead`.

    Gaps above the average grow by the share `skew`, and gaps below it shrink by that share.
    """
    return skew * np.minimum(np.abs(lead), _REACH)

"""How many goals a grid must hold."""

import math

from scoregrid.base.arrays import Values
from scoregrid.base.limits import MAX_GRID_GOALS
from scoregrid.grid.poisson import USUAL_MAX_GOALS
from scoregrid.rates import LogRates

MASS_TOLERANCE = 1e-4
"""A grid grows until no more than this much probability falls outside it."""
GRID_SIZES = (USUAL_MAX_GOALS, 15, 20, 30, 50, 100, 200, 400, MAX_GRID_GOALS)

# At every rate λ, the chance of more than ten goals is under 1.7e-8 λ⁹.
_POWER, _FACTOR = 9, 1.7e-8
_CEILING = math.log(MASS_TOLERANCE / 2 / _FACTOR) / _POWER


def surely_fits(rates: LogRates) -> Values:
    """Whether the usual grid is certain to be enough, which spares measuring what it leaves out.

    The mean of λ⁹ is exp(9μ + 81v/2), and quadrature can only underestimate it.
    """
    home = rates.home + _POWER / 2 * rates.home_variance
    away = rates.away + _POWER / 2 * rates.away_variance
    return (home < _CEILING) & (away < _CEILING)

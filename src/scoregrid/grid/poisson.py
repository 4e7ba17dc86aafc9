"""Poisson chances of goals at known rates."""

import math
from functools import cache

import numpy as np

from scoregrid.base.arrays import Floats, Values, checked, common_shape, whole_number
from scoregrid.base.errors import InputError
from scoregrid.base.limits import MAX_GRID_CELLS, MAX_GRID_GOALS, MAX_RATE

USUAL_MAX_GOALS = 10


@cache
def log_factorials() -> Floats:
    """log k! for every number of goals that a grid can hold."""
    return np.array([math.lgamma(goals + 1) for goals in range(MAX_GRID_GOALS + 1)])


def poisson_probability(goals: Values, rate: Values) -> Values:
    """The chance of exactly k goals at rate λ: exp(−λ) λᵏ / k!."""
    goals = checked("goals", goals, 0, MAX_GRID_GOALS)
    rate = checked("rate", rate, 0, MAX_RATE)
    common_shape(goals=goals, rate=rate)
    if np.any(goals % 1):
        raise InputError(f"goals must be whole numbers from 0 to {MAX_GRID_GOALS}")
    log_rate = np.log(np.maximum(rate, np.finfo(float).tiny))
    return np.exp(goals * log_rate - rate - log_factorials()[np.asarray(goals, dtype=np.intp)])


def poisson_cells(home_rate: Values, away_rate: Values, max_goals: int = USUAL_MAX_GOALS) -> Floats:
    """The chance of each score for independent sides, neither corrected nor normalised.

    Returns:
        An array indexed `[..., home_goals, away_goals]`.
    """
    goals = np.arange(whole_number("max_goals", max_goals, 1, MAX_GRID_GOALS) + 1)
    home_rate, away_rate = checked_rates(home_rate, away_rate)
    check_grid_size(math.prod(common_shape(home_rate=home_rate, away_rate=away_rate)), max_goals)
    home = poisson_probability(goals[:, None], np.expand_dims(home_rate, (-2, -1)))
    away = poisson_probability(goals, np.expand_dims(away_rate, (-2, -1)))
    return np.asarray(home * away)


def checked_rates(home_rate: Values, away_rate: Values) -> tuple[Values, Values]:
    """Both rates, refused unless they are valid numbers of goals."""
    return (
        checked("home_rate", home_rate, 0, MAX_RATE),
        checked("away_rate", away_rate, 0, MAX_RATE),
    )


def check_grid_size(fixtures: int, max_goals: int) -> None:
    """Refuse grids that would not fit in memory."""
    if fixtures * (max_goals + 1) ** 2 > MAX_GRID_CELLS:
        raise InputError(
            f"{fixtures:,} grids with max_goals {max_goals} are more than the limit of "
            f"{MAX_GRID_CELLS:,} cells; ask for fewer fixtures at a time"
        )

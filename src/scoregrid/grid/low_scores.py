"""The Dixon-Coles correction of the four lowest scores."""

import math

import numpy as np

from scoregrid.base.arrays import Floats, Values, checked, common_shape
from scoregrid.grid.poisson import USUAL_MAX_GOALS, checked_rates, poisson_cells

_LARGEST_RHO = math.nextafter(1.0, 0.0)

SHIFT_SIGNS = np.array([[1.0, -1.0], [-1.0, 1.0]])
"""The correction adds one amount, −ρ P(1-1), to 0-0 and 1-1, and takes it from 0-1 and 1-0."""


def checked_rho(rho: Values) -> Values:
    """ρ, refused unless it lies strictly between −1 and 1."""
    return checked("rho", rho, -_LARGEST_RHO, _LARGEST_RHO, " (both excluded)")


def valid_rho(home_rate: Values, away_rate: Values, rho: Values) -> Values:
    """ρ, held within the interval that keeps all four factors non-negative at these rates."""
    lowest = -1 / np.maximum(np.maximum(home_rate, away_rate), 1)
    highest = 1 / np.maximum(home_rate * away_rate, 1)
    return np.minimum(np.maximum(rho, lowest), highest)


def factor_slopes(home_rate: Values, away_rate: Values) -> Floats:
    """How each low score's factor changes with ρ, indexed `[..., home_goals, away_goals]`."""
    slopes = np.broadcast_arrays(-home_rate * away_rate, home_rate, away_rate, -1.0)
    return np.stack(slopes, axis=-1).reshape(*slopes[0].shape, 2, 2)


def low_score_factors(home_rate: Values, away_rate: Values, rho: Values) -> Floats:
    """The factors τ: 1 − λH λA ρ for 0-0, 1 + λH ρ for 0-1, 1 + λA ρ for 1-0 and 1 − ρ for 1-1.

    Returns:
        An array indexed `[..., home_goals, away_goals]`, never negative.
    """
    home_rate, away_rate = checked_rates(home_rate, away_rate)
    rho = checked_rho(rho)
    common_shape(home_rate=home_rate, away_rate=away_rate, rho=rho)
    held = np.expand_dims(valid_rho(home_rate, away_rate, rho), (-2, -1))
    return np.asarray(1 + held * factor_slopes(home_rate, away_rate)).clip(min=0)


def corrected_cells(
    home_rate: Values, away_rate: Values, rho: Values, max_goals: int = USUAL_MAX_GOALS
) -> Floats:
    """Poisson cells with the low-score correction, before they are normalised."""
    factors = low_score_factors(home_rate, away_rate, rho)
    cells = poisson_cells(np.broadcast_to(home_rate, factors.shape[:-2]), away_rate, max_goals)
    cells[..., :2, :2] *= factors
    return cells

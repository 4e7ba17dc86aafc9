"""Outcome chances and score grids, averaged over the uncertainty in the rates."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from scoregrid.base.arrays import Floats, Ints, Values, common_shape, whole_number
from scoregrid.base.errors import InputError
from scoregrid.base.limits import MAX_GRID_GOALS, MAX_NODES
from scoregrid.grid.low_scores import checked_rho
from scoregrid.grid.markets import ScoreGrid
from scoregrid.grid.mixture import Mixture, mixture
from scoregrid.grid.poisson import check_grid_size
from scoregrid.grid.quadrature import USUAL_NODES, spreads
from scoregrid.grid.sizes import GRID_SIZES, MASS_TOLERANCE, surely_fits
from scoregrid.rates import LogRates

# Larger grids can overflow, which only the route for batches is ready for.
_LARGEST_SAFE_SIZE = 30
# Keeps a block's tables in the processor's cache, and memory flat.
_TERMS_PER_BLOCK = 60_000

_Sum: TypeAlias = Callable[[Mixture, Floats, Values, bool], tuple[Any, Values]]


@dataclass(frozen=True, slots=True)
class Forecast:
    """The chances of the three outcomes: floats for one fixture, arrays for several.

    Attributes:
        home_win: Chance that the home side scores more.
        draw: Chance of equal scores.
        away_win: Chance that the away side scores more.
        rates: The log rates that were forecast from.
        rho: The low-score parameter that was used.
    """

    home_win: Values
    draw: Values
    away_win: Values
    rates: LogRates
    rho: Values

    @property
    def expected_home_goals(self) -> Values:
        """exp(μH + vH/2): from the rates, so the edge of the grid does not affect it."""
        return self.rates.expected_home_goals

    @property
    def expected_away_goals(self) -> Values:
        """exp(μA + vA/2)."""
        return self.rates.expected_away_goals

    @property
    def outcomes(self) -> Floats:
        """Home win, draw and away win along the last axis."""
        return np.stack([self.home_win, self.draw, self.away_win], axis=-1)

    def grid(self) -> ScoreGrid:
        """The score grid of the same rates, for exact scores and other markets."""
        return score_grid(self.rates, self.rho)


def live_uncertain_probabilities(
    rates: LogRates, rho: Values = 0.0, *, nodes: int = USUAL_NODES, max_goals: int | None = None
) -> Forecast:
    """The chances of a home win, a draw and an away win, by Gauss-Hermite quadrature.

    Each pair of rates has its own corrected, normalised grid; the result is their weighted mean.

    Args:
        rates: The log rates of one fixture or many.
        rho: The Dixon-Coles parameter ρ, strictly between −1 and 1.
        nodes: Quadrature nodes along each of the two log rates.
        max_goals: The most goals a side can score. By default 10, and more for any fixture that
            would lose over 1e-4 of its probability.

    Examples:
        >>> rates = LogRates(0.473, 0.223, 0.04, 0.0225, 0.01)
        >>> round(live_uncertain_probabilities(rates, rho=-0.08).draw, 3)
        0.261
    """
    rho = checked_rho(rho)
    nodes, sizes = _checked_sizes(nodes, max_goals)
    fits = max_goals is None and surely_fits(rates)
    if type(rates.home) is float and isinstance(rho, float):
        coefficients = np.array((rates.home, rates.away, *spreads(rates), 1.0))
        for size in sizes:
            if size > _LARGEST_SAFE_SIZE:
                break
            outcomes, outside = mixture(nodes, size, False).outcomes(coefficients, rho, fits)
            if outside <= MASS_TOLERANCE:
                home_win, draw, away_win = outcomes
                return Forecast(float(home_win), float(draw), float(away_win), rates, rho)
    shape = common_shape(rates=rates.home, rho=rho)
    chances = np.empty((3, math.prod(shape)))
    for rows, sums, _ in _blocks(Mixture.outcomes, rates, rho, nodes, sizes, fits):
        chances[:, rows] = sums
    home_win, draw, away_win = chances.reshape(3, *shape) if shape else chances[:, 0].tolist()
    return Forecast(home_win, draw, away_win, rates, rho)


def score_grid(
    rates: LogRates, rho: Values = 0.0, *, nodes: int = USUAL_NODES, max_goals: int | None = None
) -> ScoreGrid:
    """The chance of every score, with the arguments of `live_uncertain_probabilities`.

    In a batch, the grids of fixtures that need fewer goals than the largest are padded with zeros.
    """
    rho = checked_rho(rho)
    nodes, sizes = _checked_sizes(nodes, max_goals)
    shape = common_shape(rates=rates.home, rho=rho)
    count = math.prod(shape)
    check_grid_size(count, sizes[0])
    cells, dropped = np.zeros((count, sizes[0] + 1, sizes[0] + 1)), np.empty(count)
    for rows, block, outside in _blocks(Mixture.cells, rates, rho, nodes, sizes):
        if (extra := len(block) - cells.shape[-1]) > 0:
            check_grid_size(count, len(block) - 1)
            cells = np.pad(cells, ((0, 0), (0, extra), (0, extra)))
        cells[rows] = np.moveaxis(block, -1, 0)
        dropped[rows] = np.maximum(outside, 0)
    return ScoreGrid(cells.reshape(*shape, *cells.shape[1:]), dropped.reshape(shape)[()])


def _checked_sizes(nodes: int, max_goals: int | None) -> tuple[int, tuple[int, ...]]:
    if nodes is not USUAL_NODES:
        nodes = whole_number("nodes", nodes, 1, MAX_NODES)
    if max_goals is None:
        return nodes, GRID_SIZES
    return nodes, (whole_number("max_goals", max_goals, 1, MAX_GRID_GOALS),)


def _blocks(
    add_up: _Sum,
    rates: LogRates,
    rho: Values,
    nodes: int,
    sizes: tuple[int, ...],
    fits: Values = False,
) -> Iterator[tuple[Ints, Any, Values]]:
    """Sums for blocks of fixtures. A fixture that outgrows one size comes again at the next."""
    shape = common_shape(rates=rates.home, rho=rho)
    coefficients = np.ones((6, *shape))
    for row, part in enumerate((rates.home, rates.away, *spreads(rates))):
        coefficients[row] = part
    coefficients = coefficients.reshape(6, -1)
    rhos = np.broadcast_to(rho, shape).ravel() if np.ndim(rho) else None
    # Those that are sure to fit go first, so that they fill whole blocks.
    unsure = ~np.broadcast_to(fits, shape).ravel()
    pending = np.argsort(unsure, kind="stable")
    for max_goals in sizes:
        if not pending.size:
            return
        tables = mixture(nodes, max_goals, True)
        step = 8 * max(1, _TERMS_PER_BLOCK // (8 * nodes * max(nodes, tables.size)))
        left_out = np.empty(pending.size)
        for start in range(0, pending.size, step):
            rows = pending[start : start + step]
            with np.errstate(over="ignore", invalid="ignore"):
                given = coefficients.take(rows, axis=1), rho if rhos is None else rhos[rows]
                sums, outside = add_up(tables, *given, not unsure[rows].any())
            left_out[start : start + step] = outside
            yield rows, sums, outside
        pending = pending[~(left_out <= (MASS_TOLERANCE if len(sizes) > 1 else np.inf))]
    if pending.size:
        home, away = np.exp(coefficients[:2, pending[0]])
        raise InputError(
            f"rates of {home:.3g} and {away:.3g} goals, with these variances and nodes, do not "
            f"fit in a grid: max_goals must be from 1 to {MAX_GRID_GOALS}"
        )

"""Pictures of uncertain log rates."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from scoregrid.base.arrays import checked
from scoregrid.base.errors import InputError
from scoregrid.grid import quadrature_nodes
from scoregrid.grid.quadrature import USUAL_NODES
from scoregrid.plots import theme
from scoregrid.plots.style import club_label, new_chart, styled
from scoregrid.rates import LogRates

_LARGEST_DOT = 680


@styled
def nodes_chart(
    rates: LogRates, home: str = "Home", away: str = "Away", *, nodes: int = USUAL_NODES
) -> Figure:
    """The pairs of log rates that one forecast averages over. A disc's area is its weight."""
    if rates.shape:
        raise InputError(f"a chart of nodes shows one fixture, not shape {rates.shape}")
    pairs = quadrature_nodes(rates, nodes)
    figure, axes = new_chart(3.8)
    areas = _LARGEST_DOT * pairs.weights / pairs.weights.max()
    axes.axvline(rates.home, color=theme.HOME, linewidth=1, linestyle=":")
    axes.axhline(rates.away, color=theme.AWAY, linewidth=1, linestyle=":")
    axes.scatter(pairs.home, pairs.away, s=areas, color=theme.DRAW, alpha=0.45, linewidths=0)
    axes.scatter(pairs.home, pairs.away, s=5, color=theme.INK, linewidths=0)
    axes.set_xlabel(f"{club_label(home)} log rate", color=theme.HOME, weight="bold")
    axes.set_ylabel(f"{club_label(away)} log rate", color=theme.AWAY, weight="bold")
    axes.locator_params(nbins=5)
    return figure


@styled
def skew_chart(step: float, log_rate: float = 0.0) -> Figure:
    """Equal steps either side of a log rate, and the unequal steps they make in the rate."""
    step = checked("step", step, 1e-3, 2)
    log_rate = checked("log_rate", log_rate, -5, 5)
    figure, axes = new_chart(3.5)
    curve = log_rate + step * np.linspace(-2, 1.5, 71)
    marks = log_rate + step * np.array([-1, 0, 1])
    rates = np.exp(marks)
    left, floor = curve[0], np.exp(curve[0]) - 0.1 * (rates[2] - rates[0])
    for side, colour in ((0, theme.LOSS), (2, theme.GAIN)):
        # A band runs up from the log-rate axis to the curve, then across to the rate axis.
        axes.fill(
            [marks[1], marks[side], marks[side], left, left, marks[1]],
            [floor, floor, rates[side], rates[side], rates[1], rates[1]],
            color=colour,
            alpha=0.16,
            linewidth=0,
        )
        across = f"{marks[side] - marks[1]:+.2f}".replace("-", "−")
        up = f"{rates[side] - rates[1]:+.3f}".replace("-", "−")
        style: dict[str, Any] = {"color": colour, "weight": "bold", "ha": "center", "va": "center"}
        axes.annotate(
            across, (marks[[1, side]].mean(), floor), (0, 14), textcoords="offset points", **style
        )
        axes.annotate(up, (left + step / 2, (rates[side] + rates[1]) / 2), **style)
    axes.plot(curve, np.exp(curve), color=theme.INK)
    axes.plot(marks, rates, "o", color=theme.INK)
    axes.set_xticks(marks, [f"{mark:.2f}".replace("-", "−") for mark in marks])
    axes.set_yticks(rates, [f"{rate:.3f}" for rate in rates])
    axes.set(xlim=(left, curve[-1]), ylim=(floor, None), xlabel="Log rate", ylabel="Goal rate")
    return figure

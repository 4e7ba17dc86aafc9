"""Whether things happened as often as they were forecast to."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from scoregrid.base.errors import InputError
from scoregrid.plots import theme
from scoregrid.plots.style import new_chart, styled
from scoregrid.scores import Z_95, CalibrationBin


@styled
def calibration_chart(bins: Sequence[CalibrationBin]) -> Figure:
    """How often each bin's outcomes happened, with a 95% Wilson interval, against their chance."""
    if not bins:
        raise InputError("a calibration chart needs at least one bin")
    given, seen, count = np.transpose([(each.forecast, each.observed, each.count) for each in bins])
    # Unlike the usual interval, Wilson's does not vanish where a small bin's outcomes all agree.
    pull = Z_95**2 / count
    centre = (seen + pull / 2) / (1 + pull)
    reach = np.sqrt(pull * seen * (1 - seen) + pull**2 / 4) / (1 + pull)

    figure, axes = new_chart(4.4)
    axes.plot([0, 1], [0, 1], "--", color=theme.MUTED, linewidth=1, label="Perfect calibration")
    axes.plot(given, seen, "o", color=theme.INK, markersize=5, zorder=3)
    axes.vlines(
        given,
        centre - reach,
        centre + reach,
        color=theme.DRAW,
        alpha=theme.DEEPEST_SHADE,
        linewidth=6,
        label="95% interval",
    )
    axes.legend(ncols=2, loc="lower right", bbox_to_anchor=(1, 1), handlelength=1.2, borderpad=0)
    axes.set(xlabel="Chance given", ylabel="How often it happened")
    axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_ticks(np.linspace(0, 1, 6))
        axis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.grid()
    return figure

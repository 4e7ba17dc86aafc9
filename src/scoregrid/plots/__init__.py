"""Charts. Each function returns a Matplotlib figure in the shared style of `theme`."""

from scoregrid.plots.goals import goal_bars
from scoregrid.plots.heatmaps import difference_heatmap, grid_heatmap
from scoregrid.plots.style import club_label, new_chart, save_figure, styled
from scoregrid.plots.uncertainty import nodes_chart, skew_chart

__all__ = [
    "club_label",
    "difference_heatmap",
    "goal_bars",
    "grid_heatmap",
    "new_chart",
    "nodes_chart",
    "save_figure",
    "skew_chart",
    "styled",
]

"""The colours and chart settings of the whole project. The site reads this file by its path.

Each colour is (on a light page, on a dark page). Charts are drawn in the light colours and
recoloured for the dark page, so they use only these, with alpha for shades.
"""

from typing import Any

COLOURS = {
    "home": ("#b05400", "#f7b24a"),
    "draw": ("#646a75", "#b4b9c4"),
    "away": ("#1560c4", "#74b6ff"),
    "gain": ("#1b7340", "#6fd39a"),
    "loss": ("#8a2f9e", "#d9a0f0"),
    "ink": ("#1f2430", "#eceef3"),
    "muted": ("#565d6b", "#aab0bd"),
    "rule": ("#d5d9e0", "#454b59"),
    "paper": ("#ffffff", "#1e2129"),
}
HOME, DRAW, AWAY, GAIN, LOSS, INK, MUTED, RULE, PAPER = (light for light, _ in COLOURS.values())
OUTCOME_COLOURS = (HOME, DRAW, AWAY)

DEEPEST_SHADE = 0.45
"""The largest alpha of a fill on which ink stays readable, light or dark."""
WIDTH = 4.8
"""Inches. On a 375 px phone a point is then about a pixel, so keep text at 10 points or more."""

CHART_STYLE: dict[Any, Any] = {
    "figure.figsize": (WIDTH, 3.2),
    "figure.constrained_layout.use": True,
    "figure.facecolor": PAPER,
    "font.family": "DejaVu Sans",
    "font.size": 12,
    "text.color": INK,
    "text.parse_math": False,
    "axes.facecolor": "none",
    "axes.edgecolor": RULE,
    "axes.labelcolor": INK,
    "axes.prop_cycle": f"cycler(color={[HOME, AWAY, DRAW, GAIN, LOSS]})",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.titlesize": 12,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "grid.color": RULE,
    "grid.linewidth": 0.6,
    "xtick.color": RULE,
    "ytick.color": RULE,
    "xtick.labelcolor": MUTED,
    "ytick.labelcolor": MUTED,
    "lines.linewidth": 2,
    "patch.edgecolor": INK,
    "legend.frameon": False,
    "legend.fontsize": 11.5,
    "savefig.dpi": 200,
    "svg.hashsalt": "scoregrid",
}

"""Redraw the README's heatmap of the worked match. A test fails when it is out of date."""

from pathlib import Path

import scoregrid as sg
from scoregrid import plots
from scoregrid.worked_match import WorkedMatch

PICTURE = Path(__file__).parents[1] / "docs" / "assets" / "worked-match.svg"


def draw(path: Path) -> None:
    match = WorkedMatch()
    grid = sg.score_grid(match.log_rates(), match.rho)
    plots.save_figure(plots.grid_heatmap(grid, match.home, match.away), path)


if __name__ == "__main__":
    draw(PICTURE)

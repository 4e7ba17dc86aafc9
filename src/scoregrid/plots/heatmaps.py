"""Score grids as heatmaps: home goals down the side, away goals across the top."""

from collections.abc import Callable, Iterable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from scoregrid.base.arrays import Floats, Values, checked, whole_number
from scoregrid.base.errors import InputError
from scoregrid.grid import ScoreGrid, Settlement
from scoregrid.plots import theme
from scoregrid.plots.style import club_label, new_chart, styled

_USUAL_GOALS_SHOWN = 5
_MOST_GOALS_SHOWN = 10
_SHARE_SHOWN = 0.98
_ROOM_FOR_NAMES = 16
_MOST_SIGNED_CELLS = 8
_ENDINGS = {
    "win": ("Wins", theme.GAIN),
    "half_win": ("Half wins", theme.GAIN),
    "push": ("Returned", theme.DRAW),
    "half_lose": ("Half loses", theme.LOSS),
    "lose": ("Loses", theme.LOSS),
}


@styled
def grid_heatmap(
    grid: ScoreGrid | Floats,
    home: str = "Home",
    away: str = "Away",
    *,
    regions: bool = True,
    margins: bool = False,
    max_goals: int | None = None,
) -> Figure:
    """The chance of each score, in per cent.

    Args:
        grid: One fixture's grid, or its cells.
        home: The home side's name.
        away: The away side's name.
        regions: Colour and outline the home wins, draws and away wins, and give their totals.
        margins: Add each side's own chance of each number of goals along the edges.
        max_goals: The most goals shown. By default 5, and up to 10 if the match needs them.
    """
    cells = _cells(grid)
    size = _size(cells, max_goals)
    shown = cells[:size, :size]
    figure, axes = _board(size, home, away, height=4.7 if regions else 4.3)
    outcome = 1 + np.sign(np.arange(len(cells)) - np.arange(len(cells))[:, None])
    colours = np.take(theme.OUTCOME_COLOURS, outcome[:size, :size]) if regions else theme.DRAW
    _show_chances(axes, shown, colours)
    if regions:
        _outline_regions(axes, size)
        # Two long names, cut short, could read the same.
        fit = not club_label(home + away, _ROOM_FOR_NAMES).endswith("…")
        sides = (home, away) if fit else ("Home", "Away")
        names = f"{club_label(sides[0])} win", "Draw", f"{club_label(sides[1])} win"
        totals = [cells[outcome == i].sum() for i in range(3)]
        _add_totals(axes, names, totals, theme.OUTCOME_COLOURS)
    if margins:
        _add_margins(axes, cells, size)
    return figure


@styled
def market_heatmap(
    grid: ScoreGrid,
    bet: Callable[[ScoreGrid], Settlement | Values],
    home: str = "Home",
    away: str = "Away",
) -> Figure:
    """The scores on which a bet wins, is returned and loses, with a line between them.

    Args:
        grid: One fixture's grid.
        bet: Reads the market from a grid, as `lambda grid: grid.over(2.5)` does.
        home: The home side's name.
        away: The away side's name.
    """
    cells = _cells(grid)
    size = _size(cells, None)
    # Asking the market about grids that are each sure of one score shows how that score settles.
    certain = ScoreGrid(np.eye(size * size).reshape(size, size, size, size))
    ending = _ending_chances(bet(certain)).argmax(axis=0)
    names, colours = np.transpose(list(_ENDINGS.values()))
    figure, axes = _board(size, home, away, height=4.7)
    _show_chances(axes, cells[:size, :size], colours[ending])
    rows, columns = np.nonzero(np.diff(ending, axis=0))
    axes.hlines(rows + 0.5, columns - 0.5, columns + 0.5, theme.INK, capstyle="projecting")
    rows, columns = np.nonzero(np.diff(ending, axis=1))
    axes.vlines(columns + 0.5, rows - 0.5, rows + 0.5, theme.INK, capstyle="projecting")
    totals = _ending_chances(bet(grid))
    _add_totals(axes, names[totals > 0], totals[totals > 0], colours[totals > 0])
    return figure


@styled
def difference_heatmap(
    before: ScoreGrid | Floats,
    after: ScoreGrid | Floats,
    home: str = "Home",
    away: str = "Away",
    *,
    max_goals: int | None = None,
) -> Figure:
    """How the chance of each score changes from one grid to another, in percentage points.

    Signed labels are wide, so it shows at most 7 goals a side.
    """
    grids = _cells(before), _cells(after)
    old, new = (np.pad(cells, (0, max(map(len, grids)) - len(cells))) for cells in grids)
    size = min(_size(new, max_goals), _MOST_SIGNED_CELLS)
    decimals = 2 if size <= 6 else 1
    change = 100 * (new - old)[:size, :size]
    # What rounds to nothing is not painted, or noise would be stretched to full colour.
    change[np.round(change, decimals) == 0] = 0
    figure, axes = _board(size, home, away, height=4.5 if size > 4 else 3.7)
    _paint(axes, np.abs(change), np.where(change >= 0, theme.GAIN, theme.LOSS))
    for (row, column), points in np.ndenumerate(change):
        text = f"{points:+.{decimals}f}".replace("-", "−") if points else "·"
        _label(axes, column, row, text, size)
    keys = [Patch(color=colour) for colour in (theme.GAIN, theme.LOSS)]
    labels = ["More likely", "Less likely"]
    axes.legend(
        keys, labels, ncols=2, loc="upper center", bbox_to_anchor=(0.5, 0), handlelength=0.7
    )
    return figure


def _cells(grid: ScoreGrid | Floats) -> Floats:
    cells: Floats = grid.cells if isinstance(grid, ScoreGrid) else checked("cells", grid, 0, 1)
    if np.ndim(cells) != 2 or cells.shape[0] != cells.shape[1] or not cells.size:
        raise InputError(f"a heatmap shows one square grid, not shape {np.shape(cells)}")
    return cells


def _ending_chances(market: Settlement | Values) -> Floats:
    if not isinstance(market, Settlement):
        never = np.zeros_like(market)
        market = Settlement(market, never, never, never, 1 - market)
    return np.array([getattr(market, ending) for ending in _ENDINGS])


def _size(cells: Floats, max_goals: int | None) -> int:
    if max_goals is None:
        sizes = range(_USUAL_GOALS_SHOWN, _MOST_GOALS_SHOWN)
        enough = (n for n in sizes if cells[: n + 1, : n + 1].sum() >= _SHARE_SHOWN)
        max_goals = next(enough, _MOST_GOALS_SHOWN)
    return min(whole_number("max_goals", max_goals, 1, _MOST_GOALS_SHOWN) + 1, len(cells))


def _board(size: int, home: str, away: str, height: float) -> tuple[Figure, Axes]:
    figure, axes = new_chart(height)
    axes.set(xticks=range(size), yticks=range(size))
    axes.set(xlim=(-0.55, size - 0.45), ylim=(size - 0.45, -0.55))
    axes.xaxis.tick_top()
    axes.xaxis.set_label_position("top")
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    axes.set_xlabel(f"{club_label(away)} goals", color=theme.AWAY, weight="bold", labelpad=7)
    axes.set_ylabel(f"{club_label(home)} goals", color=theme.HOME, weight="bold", labelpad=7)
    return figure, axes


def _show_chances(axes: Axes, shown: Floats, colours: object) -> None:
    _paint(axes, shown, colours)
    for (row, column), chance in np.ndenumerate(shown):
        digits = f"{100 * chance:.{1 if len(shown) <= 8 else 0}f}"
        _label(axes, column, row, digits if float(digits) else "·", len(shown))


def _add_totals(
    axes: Axes, names: Iterable[str], totals: Iterable[float], colours: Iterable[str]
) -> None:
    axes.legend(
        [Patch(color=colour) for colour in colours],
        [f"{name}\n{total:.2%}" for name, total in zip(names, totals, strict=True)],
        ncols=3,
        loc="upper center",
        bbox_to_anchor=(0.48, 0),
        handlelength=0.7,
        handletextpad=0.5,
        columnspacing=1.2,
    )


def _paint(axes: Axes, strength: Floats, colours: object) -> None:
    names = np.broadcast_to(np.asarray(colours), strength.shape).ravel().tolist()
    paint = to_rgba_array(names).reshape(*strength.shape, 4)
    paint[..., 3] = 0.03 + (theme.DEEPEST_SHADE - 0.03) * strength / (strength.max() or 1)
    edges = np.arange(len(strength) + 1) - 0.5
    axes.pcolormesh(edges, edges, paint, edgecolors=theme.PAPER, linewidth=1.5)


def _label(axes: Axes, x: float, y: float, text: str, size: int, colour: str = theme.INK) -> None:
    points = 12 if size <= 6 else 11 if size <= 8 else 10
    axes.text(x, y, text, ha="center", va="center", size=points, color=colour, in_layout=False)


def _outline_regions(axes: Axes, size: int) -> None:
    """A staircase on each side of the draws, so that the regions do not rely on colour."""
    steps = np.repeat(np.arange(size), 2) - 0.5
    across, down = steps[1:], steps[:-1] + 1
    axes.plot(across, down, color=theme.HOME, linewidth=1.5)
    axes.plot(down, across, color=theme.AWAY, linewidth=1.5)


def _add_margins(axes: Axes, cells: Floats, size: int) -> None:
    edge = size + 0.05
    for goals in range(size):
        _label(axes, edge, goals, f"{100 * cells[goals].sum():.1f}", size, theme.HOME)
        _label(axes, goals, edge, f"{100 * cells[:, goals].sum():.1f}", size, theme.AWAY)
    ticks, labels = [*range(size), edge], [*map(str, range(size)), "any"]
    axes.set_xticks(ticks, labels)
    axes.set_yticks(ticks, labels)
    axes.set(xlim=(-0.55, edge + 0.45), ylim=(edge + 0.35, -0.55))

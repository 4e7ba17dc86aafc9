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
_MOST_GOALS_SHOWN = 15
_SHARE_SHOWN = 0.98
_ROOM_FOR_NAMES = 16
_MOST_DECIMAL_COLUMNS = 8
_ROW_INCHES = 0.22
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
        max_goals: The most goals shown. By default 5, and up to 15 for a side that needs them.
    """
    cells = _cells(grid)
    rows, columns = _extent(cells, max_goals)
    shown = cells[:rows, :columns]
    figure, axes = _board(shown, home, away, height=4.7 if regions else 4.3)
    outcome = 1 + np.sign(np.arange(len(cells)) - np.arange(len(cells))[:, None])
    colours = np.take(theme.OUTCOME_COLOURS, outcome[:rows, :columns]) if regions else theme.DRAW
    _show_chances(axes, shown, colours)
    if regions:
        _outline_regions(axes, rows, columns)
        # Two long names, cut short, could read the same.
        fit = not club_label(home + away, _ROOM_FOR_NAMES).endswith("…")
        sides = (home, away) if fit else ("Home", "Away")
        names = f"{club_label(sides[0])} win", "Draw", f"{club_label(sides[1])} win"
        totals = [cells[outcome == i].sum() for i in range(3)]
        _add_totals(axes, names, totals, theme.OUTCOME_COLOURS)
    if margins:
        _add_margins(axes, cells, rows, columns)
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
    size = max(_extent(cells, None))
    shown = cells[:size, :size]
    # Asking the market about grids that are each sure of one score shows how that score settles.
    certain = ScoreGrid(np.eye(size * size).reshape(size, size, size, size))
    ending = _ending_chances(bet(certain)).argmax(axis=0)
    names, colours = np.transpose(list(_ENDINGS.values()))
    figure, axes = _board(shown, home, away, height=4.7)
    _show_chances(axes, shown, colours[ending])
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

    Signed labels are wide, so it shows at most 7 away goals.
    """
    grids = _cells(before), _cells(after)
    old, new = (np.pad(cells, (0, max(map(len, grids)) - len(cells))) for cells in grids)
    rows, columns = _extent(new, max_goals)
    columns = min(columns, _MOST_DECIMAL_COLUMNS)
    decimals = 2 if columns <= 6 else 1
    change = 100 * (new - old)[:rows, :columns]
    # What rounds to nothing is not painted, or noise would be stretched to full colour.
    change[np.round(change, decimals) == 0] = 0
    figure, axes = _board(change, home, away, height=4.5 if rows > 4 else 3.7)
    _paint(axes, np.abs(change), np.where(change >= 0, theme.GAIN, theme.LOSS))
    for (row, column), points in np.ndenumerate(change):
        text = f"{points:+.{decimals}f}".replace("-", "−") if points else "·"
        _label(axes, column, row, text, columns)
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


def _extent(cells: Floats, max_goals: int | None) -> tuple[int, int]:
    """How many rows and columns to show. Beyond the usual square, each side gets what it needs."""
    usual = _USUAL_GOALS_SHOWN + 1
    if max_goals is not None:
        wanted = np.full(2, whole_number("max_goals", max_goals, 1, _MOST_GOALS_SHOWN) + 1)
    elif cells[:usual, :usual].sum() >= _SHARE_SHOWN:
        wanted = np.full(2, usual)
    else:
        sides = np.cumsum([cells.sum(axis=1), cells.sum(axis=0)], axis=1)
        wanted = np.clip((sides < _SHARE_SHOWN**0.5).sum(axis=1) + 1, usual, _MOST_GOALS_SHOWN + 1)
    rows, columns = np.minimum(wanted, len(cells)).tolist()
    return rows, columns


def _board(shown: Floats, home: str, away: str, height: float) -> tuple[Figure, Axes]:
    rows, columns = shown.shape
    figure, axes = new_chart(height + _ROW_INCHES * np.clip(rows - columns, -4, 6))
    axes.set(xticks=range(columns), yticks=range(rows))
    axes.set(xlim=(-0.55, columns - 0.45), ylim=(rows - 0.45, -0.55))
    axes.tick_params(labelsize=_points(columns))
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
        _label(axes, column, row, _per_cent(chance, shown.shape[1]), shown.shape[1])


def _per_cent(chance: float, columns: int) -> str:
    digits = f"{100 * chance:.{1 if columns <= _MOST_DECIMAL_COLUMNS else 0}f}"
    return digits if float(digits) else "·"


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
    down, across = (np.arange(count + 1) - 0.5 for count in strength.shape)
    axes.pcolormesh(across, down, paint, edgecolors=theme.PAPER, linewidth=1.5)


def _points(columns: int) -> int:
    return 12 if columns <= 6 else 11 if columns <= _MOST_DECIMAL_COLUMNS else 10


def _label(axes: Axes, x: float, y: float, text: str, columns: int, tone: str = theme.INK) -> None:
    size = _points(columns)
    axes.text(x, y, text, ha="center", va="center", size=size, color=tone, in_layout=False)


def _outline_regions(axes: Axes, rows: int, columns: int) -> None:
    """A staircase on each side of the draws, so that the regions do not rely on colour."""
    steps = np.repeat(np.arange(max(rows, columns)), 2) - 0.5
    stairs = np.array([steps[1:], steps[:-1] + 1])
    for (across, down), colour in ((stairs, theme.HOME), (stairs[::-1], theme.AWAY)):
        inside = (across < columns) & (down < rows)
        axes.plot(across[inside], down[inside], color=colour, linewidth=1.5)


def _add_margins(axes: Axes, cells: Floats, rows: int, columns: int) -> None:
    # Narrow columns leave the last one too little room for its heading.
    right, foot = columns + (0.05 if columns <= _MOST_DECIMAL_COLUMNS else 0.4), rows + 0.05
    for goals in range(max(rows, columns)):
        if goals < rows:
            _label(axes, right, goals, _per_cent(cells[goals].sum(), columns), columns, theme.HOME)
        if goals < columns:
            chance = cells[:, goals].sum()
            _label(axes, goals, foot, _per_cent(chance, columns), columns, theme.AWAY)
    axes.set_xticks([*range(columns), right], [*map(str, range(columns)), "any"])
    axes.set_yticks([*range(rows), foot], [*map(str, range(rows)), "any"])
    axes.set(xlim=(-0.55, right + 0.45), ylim=(foot + 0.35, -0.55))

from xml.etree import ElementTree

import matplotlib as mpl
import numpy as np
import pytest
from scipy import stats

import scoregrid as sg
from scoregrid import plots
from scoregrid.plots import theme
from scoregrid.scores import CalibrationBin

AWKWARD = ["<b>A&B $5 100%", r"$\frac$"]
PARTS = {
    "even_sides": [0.36, 0.28, 0.36],
    "home_advantage": [0.07, -0.02, -0.05],
    "home_attack": [0.0, 0.0, 0.0],
    "away_attack": [-0.03, -0.01, 0.04],
}
BREAKDOWN = sg.Breakdown({name: np.array(part) for name, part in PARTS.items()})


def rated(names):
    """Club n has attack n / 10 and defence 0.1, and their sum has a standard deviation of 0.2."""
    mean = np.full(2 + 2 * len(names), 0.1)
    mean[2::2] = np.arange(len(names)) / 10
    return sg.Ratings(tuple(names), mean, np.kron(np.eye(len(names) + 1), np.full((2, 2), 0.01)))


def simulated(clubs, rounds_left=2, rules=None):
    league = sg.invent_league(clubs, 1, rounds_left=rounds_left)
    return sg.fit(league.matches, rules=rules).simulate(paths=500)


def row_names(axes):
    return [label.get_text() for label in axes.get_yticklabels()]


def cell_labels(axes):
    return [text for text in axes.texts if text.get_text().lstrip(">").isdigit()]


def test_ratings_run_best_first_with_90_per_cent_intervals():
    axes = plots.ratings_chart(rated(["Blue", "Amber"])).axes[0]
    assert row_names(axes) == ["Amber", "Blue"]
    assert axes.yaxis_inverted()
    assert axes.lines[0].get_xydata() == pytest.approx(np.array([[0.2, 0], [0.1, 1]]))
    assert axes.collections[0].get_segments()[0][:, 0] == pytest.approx(
        stats.norm.interval(0.9, 0.2, 0.2)
    )
    assert not axes.get_title("left")


def test_a_long_list_of_ratings_is_cut_and_says_so():
    axes = plots.ratings_chart(rated([f"Club {n}" for n in range(337)])).axes[0]
    assert row_names(axes) == [f"Club {n}" for n in range(336, 300, -1)]
    assert axes.get_title("left") == "Best 36 of 337"


def test_calibration_has_wilson_intervals():
    bins = [CalibrationBin(0.2, 0.3, 200, 0.26, 0.3), CalibrationBin(0.9, 1.0, 3, 0.92, 1.0)]
    axes = plots.calibration_chart(bins).axes[0]
    assert axes.lines[1].get_xydata().tolist() == [[0.26, 0.3], [0.92, 1.0]]
    for bar, counts in zip(axes.collections[0].get_segments(), [(60, 200), (3, 3)], strict=True):
        wilson = stats.binomtest(*counts).proportion_ci(method="wilson")
        assert bar[:, 1] == pytest.approx([wilson.low, wilson.high], abs=1e-6)


@pytest.mark.parametrize(
    ("outcome", "bars", "figures"),
    [
        ("home_win", [0.36, 0.07, 0.43, -0.03], ["36.00%", "+7.00", "−3.00", "40.00%"]),
        ("draw", [0.28, -0.02, 0.26, -0.01], ["28.00%", "−2.00", "−1.00", "25.00%"]),
    ],
)
def test_each_step_of_the_waterfall_starts_where_the_last_ended(outcome, bars, figures):
    axes = plots.breakdown_chart(BREAKDOWN, "Amber", "Blue", outcome).axes[0]
    assert [x for bar in axes.patches for x in (bar.get_x(), bar.get_width())] == pytest.approx(
        bars
    )
    assert [text.get_text() for text in axes.texts] == figures
    assert row_names(axes)[2:-1] == ["Home advantage", "Blue attack v", "Amber defence"]


def test_a_waterfall_of_even_sides_has_no_steps():
    even = sg.Breakdown({"even_sides": np.array(PARTS["even_sides"])})
    assert [text.get_text() for text in plots.breakdown_chart(even).axes[0].texts] == ["36.00%"] * 2


def test_places_are_labelled_in_the_right_row_and_column():
    simulation = simulated(4, rounds_left=4)
    axes = plots.places_heatmap(simulation).axes[0]
    shown = np.zeros((4, 4))
    for text in cell_labels(axes):
        place, row = text.get_position()
        club = simulation.season.clubs.index(row_names(axes)[int(row)])
        shown[club, place - 1] = float(text.get_text().lstrip(">")) / 100
    assert shown == pytest.approx(simulation.places, abs=0.0051)


def test_zones_are_named_beside_their_places():
    zones = [{"name": "up", "first": 1, "last": 2}, {"name": "$down$", "first": -1, "last": -1}]
    axes = plots.places_heatmap(simulated(6, rules={"table": {"zones": zones}})).axes[0]
    marks = {text.get_text(): (text.xy[0], text.get_color()) for text in axes.texts[:2]}
    assert marks == {"up": (2.5, theme.GAIN), "$down$": (5.5, theme.LOSS)}


@pytest.mark.parametrize("clubs", [20, 24, 64])
def test_a_place_has_room_for_two_digits(clubs):
    figure = plots.places_heatmap(simulated([f"Long United {n}" for n in range(clubs)]))
    figure.get_layout_engine().execute(figure)
    axes = figure.axes[0]
    assert (figure.get_figwidth() == theme.WIDTH) == (clubs <= 24)
    widest = max(label.get_window_extent().width for label in axes.get_xticklabels())
    assert axes.bbox.width / clubs > widest
    assert min(text.get_size() for text in cell_labels(axes)) >= 9


@pytest.mark.parametrize(
    "draw",
    [
        lambda: plots.ratings_chart(rated(AWKWARD)),
        lambda: plots.breakdown_chart(BREAKDOWN, *AWKWARD),
        lambda: plots.places_heatmap(simulated([*AWKWARD, "C", "D"])),
    ],
    ids=["ratings", "breakdown", "places"],
)
def test_awkward_names_are_drawn_as_written(tmp_path, draw):
    with mpl.rc_context({"svg.fonttype": "none"}):
        plots.save_figure(draw(), tmp_path / "chart.svg")
    written = "".join(ElementTree.parse(tmp_path / "chart.svg").getroot().itertext())
    assert [name for name in AWKWARD if name in written] == AWKWARD


def test_what_cannot_be_drawn_is_refused():
    with pytest.raises(sg.InputError, match="at least one bin"):
        plots.calibration_chart([])
    with pytest.raises(sg.InputError, match="home_win, draw, away_win"):
        plots.breakdown_chart(BREAKDOWN, outcome="win")

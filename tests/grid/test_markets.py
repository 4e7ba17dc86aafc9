import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import scoregrid as sg

HOME, AWAY = 1.7, 0.9
GRID = sg.score_grid(sg.LogRates(math.log(HOME), math.log(AWAY)), max_goals=30)


def certain(home_goals, away_goals):
    cells = np.zeros((6, 6))
    cells[home_goals, away_goals] = 1
    return sg.ScoreGrid(cells)


def test_markets_equal_their_closed_forms():
    margin, total = stats.skellam(HOME, AWAY), stats.poisson(HOME + AWAY)
    blank_home, blank_away = math.exp(-HOME), math.exp(-AWAY)
    pairs = [
        (GRID.outcomes(), [margin.sf(0), margin.pmf(0), margin.cdf(-1)]),
        (GRID.exact_score(2, 1), stats.poisson.pmf(2, HOME) * stats.poisson.pmf(1, AWAY)),
        (GRID.exact_score(31, 0), 0),
        (GRID.margin_distribution()[-2], margin.pmf(-2)),
        (GRID.total_distribution()[:8], total.pmf(range(8))),
        (GRID.goal_distribution("away")[:8], stats.poisson.pmf(range(8), AWAY)),
        (GRID.over(2.5).win, total.sf(2)),
        (GRID.under(3).push, total.pmf(3)),
        (GRID.asian_handicap("away", 1.5).win, margin.cdf(1)),
        (GRID.both_teams_to_score(), (1 - blank_home) * (1 - blank_away)),
        (GRID.double_chance("away_or_draw"), margin.cdf(0)),
        (GRID.draw_no_bet("home").fair_odds, (1 - margin.pmf(0)) / margin.sf(0)),
        (GRID.clean_sheet("home"), blank_away),
        (GRID.win_to_nil("away"), blank_home * (1 - blank_away)),
        (GRID.expected_points("home"), 3 * margin.sf(0) + margin.pmf(0)),
        (sg.fair_odds([0.25, 0]), [4, math.inf]),
    ]
    for ours, exact in pairs:
        np.testing.assert_allclose(ours, exact, atol=1e-12)
    assert [score[:2] for score in GRID.likeliest_scores(2)] == [(1, 0), (1, 1)]


@pytest.mark.parametrize(
    ("bet", "ends"),
    [
        (certain(1, 1).over(2.25), "half_lose"),
        (certain(1, 1).asian_handicap("home", -0.25), "half_lose"),
        (certain(1, 1).under(2.25), "half_win"),
        (certain(2, 1).asian_handicap("home", -0.75), "half_win"),
        (certain(2, 1).asian_handicap("away", 1), "push"),
        (certain(3, 1).asian_handicap("home", -1.25), "win"),
        (certain(3, 1).asian_handicap("away", 1.5), "lose"),
    ],
)
def test_lines_settle_as_bookmakers_settle_them(bet, ends):
    assert getattr(bet, ends) == 1
    assert bet.stake_returned == {"push": 1, "half_win": 0.5, "half_lose": 0.5}.get(ends, 0)


@given(st.integers(-16, 16))
def test_a_quarter_line_is_half_of_each_neighbour_and_fair_odds_break_even(quarters):
    bet = GRID.asian_handicap("home", quarters / 4)
    assert bet.stake_won * bet.fair_odds + bet.stake_returned == pytest.approx(1)
    assert bet.stake_won == pytest.approx(GRID.asian_handicap("away", -quarters / 4).stake_lost)
    if quarters % 2:
        halves = [GRID.asian_handicap("home", (quarters + step) / 4).stake_won for step in (-1, 1)]
        assert bet.stake_won == pytest.approx(np.mean(halves))


def test_markets_of_a_batch_have_one_value_a_fixture():
    grids = sg.score_grid(sg.LogRates([0.1, 1.7], [0.4, -0.5]), -0.1)
    for index in range(2):
        assert grids.over(2.75).fair_odds[index] == pytest.approx(grids[index].over(2.75).fair_odds)
        assert (
            grids.likeliest_scores(1)[0].home_goals[index] == grids[index].likeliest_scores(1)[0][0]
        )


@pytest.mark.parametrize(
    "call",
    [
        lambda: GRID.over(2.3),
        lambda: GRID.over(math.nan),
        lambda: GRID.clean_sheet("left"),
        lambda: GRID.double_chance("any"),
        lambda: GRID.exact_score(-1, 0),
        lambda: sg.fair_odds(1.5),
        lambda: sg.ScoreGrid(np.ones((3, 3))),
    ],
)
def test_bad_market_arguments_are_refused(call):
    with pytest.raises(sg.InputError):
        call()

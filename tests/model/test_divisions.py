"""Promotion, relegation and cups."""

import datetime as dt

import numpy as np
import pytest

import scoregrid as sg

pytestmark = pytest.mark.filterwarnings("ignore::scoregrid.DataWarning")


def rows_of(clubs, division, seed):
    return [
        row | {"division": division}
        for row in sg.invent_league(clubs, 2, seed=seed).matches.records()
    ]


def pyramid(upper, lower):
    """Two seasons, between which the best lower club and the worst upper one change places.

    The lower division is smaller, so it finishes first.
    """
    rows = rows_of(list("ABCDEFGHIJKL"), upper, 1) + rows_of(list("QRSTUVWXYZ"), lower, 2)
    first = sg.fit([row for row in rows if row["season"] == 2021])
    up, down = (
        first.season(name).table.records()[at]["team"] for name, at in ((lower, 0), (upper, -1))
    )
    for row in (row for row in rows if row["season"] == 2022):
        row |= {side: {up: down, down: up}.get(row[side], row[side]) for side in ("home", "away")}
    return rows, up, down


@pytest.mark.parametrize("names", [("E0", "E1"), ("Upper", "Lower")])
def test_the_first_club_promoted_is_no_contender(names):
    rows, up, down = pyramid(*names)
    model = sg.fit(rows, as_of="2022-08-01")
    for division, club, above_half in ((names[0], up, False), (names[1], down, True)):
        teams = [
            record["team"] for record in model.simulate(division=division, paths=2000).records()
        ]
        assert (teams.index(club) < len(teams) / 2) == above_half


@pytest.mark.parametrize("names", [("E0", "E1"), ("Upper", "Lower")])
def test_one_pass_equals_refitting_as_clubs_move_and_meet_in_a_cup(names):
    rows, up, down = pyramid(*names)
    tie = {"home": down, "away": up, "home_goals": 2, "away_goals": 0, "season": 2022}
    rows.append(tie | {"date": dt.date(2022, 8, 24), "division": "League Cup"})
    test = sg.backtest(rows, "2022-07-01")
    for date in np.unique(test.matches.date)[:5]:
        today = test.matches.date == date
        refitted = sg.fit(rows, as_of=date).forecast(*test.matches.names[:, today], date=date)
        np.testing.assert_allclose(test.forecast.outcomes[today], refitted.outcomes, atol=1e-12)


def test_next_seasons_relegation_does_not_reach_this_seasons_forecasts():
    rows, _, down = pyramid("E0", "E1")
    first = [row for row in rows if row["season"] == 2021]
    last_day = max(row["date"] for row in first)
    with_later, without = (
        sg.fit(r, as_of=last_day).forecast(down, "A", date=last_day) for r in (rows, first)
    )
    np.testing.assert_allclose(with_later.outcomes, without.outcomes, atol=1e-12)


@pytest.mark.parametrize("name", ["Community Shield", "Zodiac Invitational"])
def test_a_cup_tie_before_the_season_moves_no_club_out_of_its_league(name):
    rows = rows_of(list("ABCDEFGH"), "E0", 1)
    tie = {
        "home": "A",
        "away": "B",
        "home_goals": 1,
        "away_goals": 1,
        "season": 2022,
        "division": name,
    }
    early, late = (
        sg.fit([*rows, tie | {"date": day}], as_of="2022-08-12")
        for day in ("2022-08-01", "2022-08-10")
    )
    np.testing.assert_allclose(early.ratings().mean, late.ratings().mean, atol=0.015)


def test_a_cup_fixture_changes_no_league_forecast():
    rows, up, _ = pyramid("E0", "E1")
    rows = [row for row in rows if row["division"] == "E0"]
    fixture = {"date": dt.date(2022, 8, 24), "home": "Minnows", "away": up, "season": 2022}
    plain, with_cup = (
        sg.fit(r, as_of="2022-08-01") for r in (rows, [*rows, fixture | {"division": "League Cup"}])
    )
    assert with_cup.ratings().clubs == plain.ratings().clubs
    np.testing.assert_allclose(
        with_cup.forecast(up, "A").outcomes, plain.forecast(up, "A").outcomes
    )

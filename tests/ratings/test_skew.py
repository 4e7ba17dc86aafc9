from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import scoregrid as sg
from scoregrid.matches import NO_SEASON


def read_with(matches, skew, clubs=None):
    """Strengths and opennesses, with the covariance."""
    ratings = sg.fit(matches, settings=sg.Settings(strength_skew=skew)).ratings()
    if clubs:
        ratings = ratings.of([ratings.clubs.index(club) for club in clubs])
    attack, defence = ratings.attack, ratings.defence
    return (attack + defence) / 2, (attack - defence) / 2, ratings.covariance


def stretches(plain, skewed):
    """How much each gap between neighbours grew: below the average, above it, and far from it."""
    order = plain.argsort()
    lead = plain[order] - plain.mean()
    ratio, low, high = np.diff(skewed[order]) / np.diff(lead), lead[:-1], lead[1:]
    return (
        ratio[(low > -0.25) & (high < -0.04)],
        ratio[(low > 0.04) & (high < 0.25)],
        ratio[(low > 0.34) | (high < -0.34)],
    )


def test_gaps_grow_above_the_average_and_shrink_below_it():
    matches = sg.invent_league(40, 2, seed=3, settings=sg.Settings(stature_spread=0.3)).matches
    (plain, *rest), (skewed, *same) = (read_with(matches, skew) for skew in (0, 0.25))
    for found, wanted in zip(stretches(plain, skewed), (0.75, 1.25, 1), strict=True):
        assert len(found) > 2
        assert found == pytest.approx(wanted)
    for one, other in zip(rest, same, strict=True):
        np.testing.assert_allclose(one, other, atol=1e-12)


@pytest.mark.filterwarnings("ignore:.*never been linked")
@pytest.mark.parametrize("division", ["E0", "E1"])
def test_each_division_is_skewed_about_its_own_average(division):
    clubs = {name: [f"{name} {n}" for n in range(20)] for name in ("E0", "E1")}
    rows = [
        row | {"division": name}
        for seed, name in enumerate(clubs)
        for row in sg.invent_league(clubs[name], 2, seed=seed).matches.records()
    ]
    below, above, _ = stretches(*(read_with(rows, k, clubs[division])[0] for k in (0, 0.25)))
    assert (below.mean(), above.mean()) == pytest.approx((0.75, 1.25))


@given(st.floats(-0.5, 0.5))
def test_no_club_overtakes_another(small_league, skew):
    plain, skewed = (read_with(small_league, each)[0] for each in (0, skew))
    assert skewed.argsort().tolist() == plain.argsort().tolist()


def test_sides_without_seasons_are_not_skewed(small_league):
    matches = replace(small_league, season=np.full(len(small_league), NO_SEASON))
    np.testing.assert_array_equal(*(read_with(matches, skew)[0] for skew in (0, 0.4)))

import tomllib

import pytest

from scoregrid.base.errors import DataWarning
from scoregrid.matches.spellings import likely_spellings, warn_of_spellings


@pytest.fixture
def two_seasons(season, table):
    others = ["Amber", "Blue", "Cyan"]
    return lambda old, new: table(
        season("2023-08-05", [old, *others]) + season("2024-08-03", [new, *others])
    )


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Villareal", "Villarreal"),
        ("Man City", "Manchester City FC"),
        ("Nott'm Forest", "Nottingham Forest"),
        ("Koln", "Köln"),
        ("Leeds", 'Leeds "United"'),
    ],
)
def test_the_warning_holds_the_lines_to_paste(two_seasons, old, new):
    matches = two_seasons(old, new)
    with pytest.warns(DataWarning) as caught:
        warn_of_spellings(matches)
    aliases = tomllib.loads(str(caught[0].message).partition("\n")[2])["aliases"]
    assert aliases == {new: [old]}
    assert (len(matches.clubs), len(matches.renamed(aliases).clubs)) == (5, 4)


@pytest.mark.parametrize(
    "names", [("Bristol City", "Bristol Rovers"), ("Club 11", "Club 12"), ("Porto", "Porto B")]
)
def test_other_clubs_are_left_alone(two_seasons, names):
    assert likely_spellings(two_seasons(*names)) == []


def test_clubs_that_meet_or_play_at_once_are_two(table):
    first = ("2024-08-03", "Reggina", "Amber", 1, 0)
    assert likely_spellings(table([first, ("2024-08-10", "Reggiana", "Blue", 2, 2)]))
    assert not likely_spellings(table([first, ("2024-08-03", "Reggiana", "Blue", 2, 2)]))
    assert not likely_spellings(table([first, ("2024-08-10", "Reggiana", "Reggina", 2, 2)]))

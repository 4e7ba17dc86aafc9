"""A folder of football-data.co.uk files, named like E0_2425.csv, as the scripts read it."""

from collections.abc import Iterable
from pathlib import Path

import scoregrid as sg

TOP_FLIGHTS = ("E0", "D1", "SP1", "I1", "F1")
LEAGUES = (*TOP_FLIGHTS, "E1")
ALIASES = {"Villarreal": ["Villareal"], "Fortuna Dusseldorf": ["Dusseldorf"]}


def season_file(folder: Path, league: str, year: int) -> Path:
    """The file of the season that starts in `year`."""
    return folder / f"{league}_{year % 100:02}{(year + 1) % 100:02}.csv"


def read_seasons(folder: Path, leagues: Iterable[str], first: int, last: int) -> sg.Matches:
    """The seasons that start in the years `first` to `last`."""
    years = range(first, last + 1)
    files = [season_file(folder, league, year) for league in leagues for year in years]
    return sg.read_matches(files, aliases=ALIASES)

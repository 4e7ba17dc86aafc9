"""League tables, and the rest of a season played out many times."""

from scoregrid.season.current import current_season
from scoregrid.season.formats import ZonePlaces
from scoregrid.season.league import LeagueSeason, Season
from scoregrid.season.sampling import sample_scores
from scoregrid.season.simulating import simulate_season
from scoregrid.season.simulation import Simulation
from scoregrid.season.table import Table, league_table

__all__ = [
    "LeagueSeason",
    "Season",
    "Simulation",
    "Table",
    "ZonePlaces",
    "current_season",
    "league_table",
    "sample_scores",
    "simulate_season",
]

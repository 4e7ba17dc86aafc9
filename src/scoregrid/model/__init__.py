"""Matches, ratings, policies, grids and seasons, joined into a model that can be asked things."""

from scoregrid.model.matchup import Breakdown, Matchup
from scoregrid.model.model import Model, fit, load

__all__ = ["Breakdown", "Matchup", "Model", "fit", "load"]

"""Ratings with their uncertainty, learned from matches by one joint Gaussian filter."""

from scoregrid.ratings.belief import Drift, Ratings
from scoregrid.ratings.settings import Settings
from scoregrid.ratings.update import updated_rate

__all__ = ["Drift", "Ratings", "Settings", "updated_rate"]

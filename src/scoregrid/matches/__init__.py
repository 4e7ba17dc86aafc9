from scoregrid.matches.table import NO_SEASON, UNPLAYED, Matches

__all__ = ["NO_SEASON", "UNPLAYED", "Matches"]

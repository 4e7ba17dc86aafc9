"""Limits of size, each set well above real use. Input past one is refused before any work."""

MAX_FILE_BYTES = 100_000_000
MAX_RULES_BYTES = 1_000_000
MAX_MATCHES = 500_000
MAX_MATCHES_PER_DATE = 1_000
MAX_CLUBS = 1_000
MAX_DIVISIONS = 100
MAX_NAME_LENGTH = 200
MAX_GOALS = 200
"""For one side in one result, and for one side of a score grid."""
MAX_SHOTS = 300
FIRST_YEAR = 1850
LAST_YEAR = 2200

MAX_RATE = 100.0
MAX_VARIANCE = 4.0
MAX_NODES = 41
MAX_GRID_CELLS = 100_000_000
"""Over all the fixtures of one `score_grid` call."""

MAX_PATHS = 10_000_000
MAX_LEAGUE_CLUBS = 64
MAX_SEASON_FIXTURES = 5_000

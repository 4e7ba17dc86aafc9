"""What a competition's results do not say: spellings, policies and how its table is ordered."""

from scoregrid.rules.loading import RulesLike, read_rules
from scoregrid.rules.schema import (
    Deduction,
    Derby,
    Motivation,
    Relocation,
    RelocationPeriod,
    Rules,
    TableRules,
    Zone,
)

__all__ = [
    "Deduction",
    "Derby",
    "Motivation",
    "Relocation",
    "RelocationPeriod",
    "Rules",
    "RulesLike",
    "TableRules",
    "Zone",
    "read_rules",
]

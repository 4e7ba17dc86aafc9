from scoregrid.rules.schema import Deduction, Rules, TableRules, Zone

__all__ = ["Deduction", "Rules", "TableRules", "Zone"]

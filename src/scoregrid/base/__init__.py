"""What every stage shares: errors, limits, array checks and safe output."""

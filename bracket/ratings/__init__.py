"""Team ratings: plain Massey, and snapshots of a season as of any day."""

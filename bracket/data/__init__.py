"""Files to validated games, and names to teams."""

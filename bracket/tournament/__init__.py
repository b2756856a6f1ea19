"""Fields, the odds of their games, and the chances that follow."""

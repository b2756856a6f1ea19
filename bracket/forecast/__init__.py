"""Settings to a Field and Odds, and the plain questions that those answer."""

"""From ratings to margins and win chances."""

"""Pools: their rules and crowds, the best picks, and the standings."""

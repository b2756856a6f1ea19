"""Training, the backtest and the experiments."""

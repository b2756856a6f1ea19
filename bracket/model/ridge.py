"""Weighted ridge regression through the origin, safe on any columns."""

import numpy as np


def ridge(values: np.ndarray, target: np.ndarray, weight: np.ndarray, penalty: float) -> np.ndarray:
    """Minimise sum(weight * (target - b @ values)^2) + penalty * |b * scale|^2.

    `values` has shape (features, games), and `scale` is each feature's root mean square. So the
    penalty counts in games, units do not matter, and the equations' condition number is at most
    1 + features * sum(weight) / penalty, however many columns repeat each other.
    """
    size = np.abs(values).max(axis=1, initial=0)
    size[size == 0] = 1
    root = np.sqrt(weight)
    rows = values / size[:, None] * root  # the first division keeps the squares from overflowing
    gram = rows @ rows.T
    mean_square = np.diag(gram) / max(weight.sum(), 1)
    scale = np.sqrt(np.where(mean_square > 0, mean_square, 1))
    standard = gram / np.outer(scale, scale) + penalty * np.eye(len(values))
    return np.linalg.solve(standard, rows @ (target * root) / scale) / scale / size

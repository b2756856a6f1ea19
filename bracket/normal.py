"""The standard normal distribution on arrays, without scipy's 0.3 s import."""

import math
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike


def cdf(z: ArrayLike) -> np.ndarray:
    scaled = np.asarray(z, float) / -math.sqrt(2)
    tails = np.fromiter(map(math.erfc, scaled.ravel().tolist()), float, scaled.size)
    return tails.reshape(scaled.shape) / 2


def quantile(chance: ArrayLike) -> np.ndarray:
    """The inverse of `cdf`: minus infinity at 0 and infinity at 1."""
    chances = np.asarray(chance, float)
    z = np.where(chances > 0.5, np.inf, -np.inf)
    inside = (chances > 0) & (chances < 1)
    z[inside] = list(map(NormalDist().inv_cdf, chances[inside].tolist()))
    return z

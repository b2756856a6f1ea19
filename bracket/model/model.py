"""A trained model of one gender's games. Predicting needs numpy alone."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bracket import normal
from bracket.model.features import Matchups
from bracket.ratings.frozen import Snapshot


class Prediction(NamedTuple):
    margin: np.ndarray
    win: np.ndarray
    total: np.ndarray


@dataclass(frozen=True, eq=False)
class Model:
    weights: Mapping[str, float]
    points: float
    form: float
    label: str

    def predict(
        self,
        snapshot: Snapshot,
        team_ids: ArrayLike,
        opponent_ids: ArrayLike,
        site: ArrayLike,
        round: int | None = None,
    ) -> Prediction:
        teams, opponents, sites = np.broadcast_arrays(np.atleast_1d(team_ids), opponent_ids, site)
        games = Matchups(snapshot.side(teams), snapshot.side(opponents), sites.astype(float))
        margin = np.array([*self.weights.values()]) @ games.values([*self.weights])
        total = games.team["scoring"] + games.opponent["scoring"]
        return Prediction(margin, normal.cdf(margin / self.points), total)

    def ratings(self, snapshot: Snapshot) -> np.ndarray:
        return snapshot.columns["rating"]

    def spread(self, round: int | None = None) -> float:
        return self.points

"""What the model sees of a game: numbers worked out from two teams' ratings and the site."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from bracket.errors import BracketError

Side = Mapping[str, np.ndarray]  # a snapshot's columns, with one entry per game
Feature = Callable[[Side, Side, np.ndarray], np.ndarray]
F = TypeVar("F", bound=Feature)

FEATURES: dict[str, Feature] = {}


def feature(function: F) -> F:
    """Make `function(team, opponent, site)` a feature under its own name.

    It describes the team alone: the model uses its value less the opponent's, which is why
    swapping the teams negates every forecast. NaN counts as no difference.
    """
    FEATURES[function.__name__] = function
    return function


@dataclass(frozen=True, eq=False)
class Matchups:
    team: Side
    opponent: Side
    site: np.ndarray  # the team's: 1 at home, 0 on a neutral court, -1 away

    def values(self, names: Sequence[str]) -> np.ndarray:
        """Shape (features, games). A name is a feature, or else a snapshot column."""
        rows = np.empty((len(names), len(self.site)))
        for row, name in zip(rows, names, strict=True):
            if name in FEATURES:
                row[:] = FEATURES[name](self.team, self.opponent, self.site)
                row -= FEATURES[name](self.opponent, self.team, -self.site)
            elif name in self.team:
                row[:] = self.team[name] - self.opponent[name]
            else:
                raise BracketError(
                    f"There is no feature {name!r}. Define it with @bracket.feature first, "
                    f"or choose from {', '.join([*FEATURES, *self.team])}."
                )
        rows[~np.isfinite(rows)] = 0
        return rows


@feature
def home_court(team: Side, opponent: Side, site: np.ndarray) -> np.ndarray:
    return np.maximum(site, 0) * team["home_edge"]

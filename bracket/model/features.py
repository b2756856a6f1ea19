"""What the model sees of a game: numbers worked out from two teams' ratings and the site."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Self, TypeVar

import numpy as np

from bracket.errors import BracketError

Side = Mapping[str, np.ndarray]  # a snapshot's columns, with one entry per game
Feature = Callable[[Side, Side, np.ndarray], np.ndarray]
F = TypeVar("F", bound=Feature)

FEATURES: dict[str, Feature] = {}
BOX_FADE_GAMES = 45


def feature(function: F) -> F:
    """Make `function(team, opponent, site)` a feature under its own name.

    It describes the team alone: the model uses its value less the opponent's, which is why
    swapping the teams negates every forecast. It may be NaN where box scores are missing.
    """
    FEATURES[function.__name__] = function
    return function


@dataclass(frozen=True, eq=False)
class Matchups:
    team: Side
    opponent: Side
    site: np.ndarray  # the team's: 1 at home, 0 on a neutral court, -1 away

    def __getitem__(self, rows: np.ndarray) -> Self:
        team, opponent = ({k: v[rows] for k, v in s.items()} for s in (self.team, self.opponent))
        return type(self)(team, opponent, self.site[rows])

    def value(self, name: str) -> np.ndarray:
        """The team's less the opponent's. A name is a feature, or else a snapshot column."""
        if name in FEATURES:
            own = np.asarray(FEATURES[name](self.team, self.opponent, self.site), float)
            return own - FEATURES[name](self.opponent, self.team, -self.site)
        if name in self.team:
            return self.team[name] - self.opponent[name]
        raise BracketError(
            f"There is no feature {name!r}. Define it with @bracket.feature first, "
            f"or choose from {', '.join([*FEATURES, *self.team])}."
        )

    def mean(self, column: str) -> np.ndarray:
        return (self.team[column] + self.opponent[column]) / 2

    @property
    def total(self) -> np.ndarray:
        """Expected points by both teams. `scoring` is the total against an average opponent."""
        return self.mean("scoring") + self.mean("pace")

    @property
    def box_weight(self) -> np.ndarray:
        """The lesser of the teams' shares of games with a box score. It fades as results pile up,
        since they then tell more of the same."""
        share = np.minimum(self.team["box_share"], self.opponent["box_share"])
        return share / (1 + (self.mean("wins") + self.mean("losses")) / BOX_FADE_GAMES)

    @property
    def non_conference(self) -> np.ndarray:
        return _strangers(self.team, self.opponent)


def _strangers(team: Side, opponent: Side) -> np.ndarray:
    return team["conference"] != opponent["conference"]


def _pace(team: Side, opponent: Side) -> np.ndarray:
    """Points by which the game's total should exceed the league's average."""
    return team["pace"] + opponent["pace"]


@feature
def home_court(team: Side, opponent: Side, site: np.ndarray) -> np.ndarray:
    return (site > 0) * team["league_home"]


@feature
def home_host(team: Side, opponent: Side, site: np.ndarray) -> np.ndarray:
    """Some teams gain more than others at home,"""
    return (site > 0) * team["home_edge"]


@feature
def home_visitor(team: Side, opponent: Side, site: np.ndarray) -> np.ndarray:
    """and some lose more on the road."""
    return (site < 0) * -team["home_edge"]


@feature
def home_level(team: Side, opponent: Side, site: np.ndarray) -> np.ndarray:
    """Better teams draw louder crowds."""
    return (site > 0) * (team["rating"] + opponent["rating"])


@feature
def home_non_conference(team: Side, opponent: Side, site: np.ndarray) -> np.ndarray:
    return (site > 0) & _strangers(team, opponent)


@feature
def home_pace(team: Side, opponent: Side, site: np.ndarray) -> np.ndarray:
    return (site > 0) * _pace(team, opponent)


@feature
def rating_pace(team: Side, opponent: Side, site: np.ndarray) -> np.ndarray:
    """A longer game gives the better team more room."""
    return team["rating"] * _pace(team, opponent)


@feature
def rating_non_conference(team: Side, opponent: Side, site: np.ndarray) -> np.ndarray:
    """Teams that know each other play closer games."""
    return team["rating"] * _strangers(team, opponent)


@feature
def mismatch(team: Side, opponent: Side, site: np.ndarray) -> np.ndarray:
    return team["rating"] * np.abs(team["rating"] - opponent["rating"])


@feature
def games_played(team: Side, opponent: Side, site: np.ndarray) -> np.ndarray:
    """Good teams last longer in November's events and in conference tournaments."""
    more = team["wins"] + team["losses"] - opponent["wins"] - opponent["losses"]
    return np.clip(more, 0, 4)

"""Each pair's chance in the one round where it can meet. Nothing downstream knows the source."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

import numpy as np

from bracket import normal
from bracket.errors import check_range

if TYPE_CHECKING:
    from bracket.model.model import Model
    from bracket.ratings.season import Snapshot
    from bracket.tournament.field import Field

MAX_FORM = 0.6  # at 0.707, form would be all there is to a game


@dataclass(frozen=True, eq=False)
class Odds:
    """Square arrays are (team, opponent), in the order of `team_ids`."""

    team_ids: np.ndarray
    win: np.ndarray  # win + win.T == 1
    spread: np.ndarray  # points per standard deviation: win = Phi(margin / spread)
    form: float = 0.0  # the standard deviation of a team's form, as a share of the spread
    total: np.ndarray | None = None  # points by both teams

    def __post_init__(self) -> None:
        check_range("Form", self.form, 0, MAX_FORM)

    @classmethod
    def from_margins(cls, team_ids: np.ndarray, margin: np.ndarray, spread: np.ndarray) -> Self:
        return cls(team_ids, _chances(margin / spread), spread)

    @property
    def margin(self) -> np.ndarray:
        return normal.quantile(self.win) * self.spread

    def without_form(self) -> Self:
        return replace(self, form=0.0)

    def shifted(self, points: np.ndarray) -> Self:
        """With each team better by so many points."""
        shift = points[:, None] - points
        moved = _chances((self.margin + shift) / self.spread)
        return replace(self, win=np.where(shift == 0, self.win, moved))

    def with_chance(self, team: int, other: int, chance: float) -> Self:
        win = self.win.copy()
        win[team, other], win[other, team] = chance, 1 - chance
        return replace(self, win=win)


def _chances(z: np.ndarray) -> np.ndarray:
    pairs = np.triu_indices(len(z), 1)
    return mirrored(len(z), pairs, normal.cdf(z[pairs]))


def mirrored(size: int, pairs: tuple[np.ndarray, ...], chance: np.ndarray) -> np.ndarray:
    """A square of chances, from each pair's in one direction."""
    win = np.full((size, size), 0.5)
    win[pairs], win[pairs[::-1]] = chance, 1 - chance
    return win


def pair_settings(field: Field | None, team_ids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each pair's round and site: -1 and neutral unless both are in the field."""
    rounds, sites = np.full((2, len(team_ids), len(team_ids)), [[[-1]], [[0]]])
    if field:
        rows = np.flatnonzero(np.isin(team_ids, field.ids))
        within = [field.index[team_id] for team_id in team_ids[rows].tolist()]
        rounds[np.ix_(rows, rows)] = field.rounds[np.ix_(within, within)]
        sites[np.ix_(rows, rows)] = field.sites[np.ix_(within, within)]
    return rounds, sites


def spreads(model: Model, rounds: np.ndarray) -> np.ndarray:
    return np.array([model.spread(None), *map(model.spread, range(7))])[rounds + 1]


def model_odds(
    field: Field | None, model: Model, snapshot: Snapshot, team_ids: np.ndarray | None = None
) -> Odds:
    """Pairs in the field are priced by their round's model, and any others by the base."""
    if team_ids is None:
        team_ids = field.ids if field else snapshot.team_ids
    rounds, sites = pair_settings(field, team_ids)
    pairs = np.triu_indices(len(team_ids), 1)
    chance, total = np.empty(len(pairs[0])), np.zeros(rounds.shape)
    for number in np.flatnonzero(np.bincount(rounds[pairs] + 1)).tolist():
        chosen = rounds[pairs] + 1 == number
        a, b = pairs[0][chosen], pairs[1][chosen]
        priced = model.predict(
            snapshot, team_ids[a], team_ids[b], sites[a, b], number - 1 if number else None
        )
        chance[chosen] = priced.win
        total[a, b] = total[b, a] = priced.total
    win = mirrored(len(team_ids), pairs, chance)
    return Odds(team_ids, win, spreads(model, rounds), model.form, total)

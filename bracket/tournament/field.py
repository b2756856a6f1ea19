"""A tournament's teams, its tree of games, and the results so far."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np

from bracket.data.dataset import Dataset, Gender
from bracket.data.seeds import REGION_LETTERS, SEED_ORDER, line_of, meeting_round, slot_name
from bracket.data.sheets import header_key
from bracket.data.teams import Teams
from bracket.errors import BracketError, raise_all

FINAL = 6
LINES = 2**FINAL
MAIN_GAMES = LINES - 1
# By round, 0 to 6, then the title: what a team reaches.
STAGES = (
    "opening_round", "round_of_64", "round_of_32", "sweet_16", "elite_8", "final_4", "final",
    "champion",
)  # fmt: skip
ROUND_TITLES = (
    "Opening round", "Round of 64", "Round of 32", "Sweet 16", "Elite 8", "Final Four", "Final",
)  # fmt: skip
OTHER_STAGE_NAMES = {
    "opening_round": ["opening", "firstfour", "playin"],
    "round_of_64": ["r64", "round64", "firstround"],
    "round_of_32": ["r32", "round32", "secondround"],
    "sweet_16": ["s16", "sweetsixteen"],
    "elite_8": ["e8", "eliteeight"],
    "final_4": ["f4", "finalfour", "semifinal", "semifinals"],
    "final": ["finals", "championship", "titlegame", "ncg"],
    "champion": ["title", "champ", "winner"],
}
HOSTED_ROUNDS = (1, 2)

Kind = Literal["real", "example", "projection"]


@dataclass(frozen=True)
class Team:
    id: int
    name: str
    line: int  # 0 to 63, down the page; the two teams of an opening game share one
    region: str

    @property
    def seed(self) -> int:
        return SEED_ORDER[self.line % len(SEED_ORDER)]


@dataclass(frozen=True)
class Slot:
    """One game. Teams are numbered down the page, so each side is a run of them."""

    name: str  # Kaggle's: X16 for an opening game, R1W1 to R6CH
    round: int
    top: range
    bottom: range
    feeders: tuple[int | None, int | None]  # each side's slot; None for a team with no game yet

    @property
    def teams(self) -> range:
        return range(self.top.start, self.bottom.stop)


@dataclass(frozen=True, eq=False)
class Field:
    """The same type before, during and after the tournament. A team is its index in `teams`."""

    season: int
    gender: Gender
    regions: tuple[str, ...]  # W, X, Y, Z
    teams: tuple[Team, ...]
    hosts: frozenset[int]  # ids of the teams at home in the first two rounds
    kind: Kind = "real"
    winners: Mapping[int, int] = field(default_factory=dict)  # by index in `slots`

    @classmethod
    def build(
        cls,
        season: int,
        gender: Gender,
        regions: Sequence[str],
        lines: Mapping[int, int],
        teams: Teams,
        hosts: Iterable[int] | None = None,
        kind: Kind = "real",
    ) -> Self:
        """`lines` gives each team id's line. Without `hosts`, the usual rule applies."""
        per_region = len(SEED_ORDER)
        filled = Counter(lines.values())
        raise_all(
            f"{regions[line // per_region]} has {filled[line]} teams seeded "
            f"{SEED_ORDER[line % per_region]}; it needs one, or two for an opening game."
            for line in range(LINES)
            if filled[line] not in (1, 2)
        )
        entrants = tuple(
            Team(team_id, teams.name(team_id), line, regions[line // per_region])
            for team_id, line in sorted(lines.items(), key=lambda item: (item[1], item[0]))
        )
        if hosts is None:
            top_seeds_host = gender == "women" and season >= 2015 and season != 2021
            hosts = (team.id for team in entrants if top_seeds_host and team.seed <= 4)
        return cls(season, gender, tuple(regions), entrants, frozenset(hosts), kind)

    @property
    def title(self) -> str:
        mark = "" if self.kind == "real" else f" {self.kind.upper()}"
        return f"{self.season} {self.gender}'s{mark} field, {len(self.teams)} teams"

    @cached_property
    def ids(self) -> np.ndarray:
        return np.array([team.id for team in self.teams])

    @cached_property
    def seeds(self) -> np.ndarray:
        return np.array([team.seed for team in self.teams])

    @cached_property
    def lines(self) -> np.ndarray:
        return np.array([team.line for team in self.teams])

    @cached_property
    def index(self) -> dict[int, int]:
        """By team id."""
        return {team.id: index for index, team in enumerate(self.teams)}

    @cached_property
    def lookup(self) -> Teams:
        return Teams(self.gender, {team.id: team.name for team in self.teams})

    @cached_property
    def rounds(self) -> np.ndarray:
        """The one round in which each pair can meet; -1 for a team and itself."""
        by_difference = np.array([meeting_round(0, line) for line in range(LINES)])
        rounds = by_difference[self.lines[:, None] ^ self.lines]
        np.fill_diagonal(rounds, -1)
        return rounds

    @cached_property
    def sites(self) -> np.ndarray:
        """1 where the row team would be at home, -1 away, 0 on a neutral court."""
        hosting = np.array([team.id in self.hosts for team in self.teams], int)
        return (hosting[:, None] - hosting) * np.isin(self.rounds, HOSTED_ROUNDS)

    @cached_property
    def slots(self) -> tuple[Slot, ...]:
        """Round by round, each down the page: the last 63 are the main draw."""
        starts = np.searchsorted(self.lines, range(LINES + 1)).tolist()
        slots: list[Slot] = []
        sides: list[tuple[range, int | None]] = []
        for line in range(LINES):
            on_line = range(starts[line], starts[line + 1])
            if len(on_line) == 2:
                slots.append(Slot(slot_name(0, line), 0, on_line[:1], on_line[1:], (None, None)))
            sides.append((on_line, len(slots) - 1 if len(on_line) == 2 else None))
        for number in range(1, FINAL + 1):
            games, sides = zip(sides[::2], sides[1::2], strict=True), []
            for (top, top_slot), (bottom, bottom_slot) in games:
                both = range(top.start, bottom.stop)
                sides.append((both, len(slots)))
                name = slot_name(number, self.teams[both.start].line)
                slots.append(Slot(name, number, top, bottom, (top_slot, bottom_slot)))
        return tuple(slots)

    def path(self, team: int) -> list[int]:
        """The slots that a team must win to take the title."""
        return [index for index, slot in enumerate(self.slots) if team in slot.teams]

    def slot_of(self, team: int, other: int) -> int:
        return next(index for index in self.path(team) if other in self.slots[index].teams)

    def can_win(self, index: int) -> list[int]:
        """The teams that can still win a slot."""
        if index in self.winners:
            return [self.winners[index]]
        return [team for side in self.contenders(index) for team in side]

    def contenders(self, index: int) -> tuple[list[int], list[int]]:
        """The teams that can be, or were, on each side of a game."""
        slot = self.slots[index]
        top, bottom = (
            list(side) if feeder is None else self.can_win(feeder)
            for side, feeder in zip((slot.top, slot.bottom), slot.feeders, strict=True)
        )
        return top, bottom

    def loser(self, index: int) -> int:
        """Of a played game."""
        top, bottom = self.contenders(index)
        return bottom[0] if self.winners[index] in top else top[0]

    def settled(self, team: int) -> list[bool]:
        """For the round of 64 to the title: whether it is already known if the team reaches it."""
        known, out = [True] * (FINAL + 1), False
        for index in self.path(team):
            out = out or self.winners.get(index, team) != team
            known[self.slots[index].round] = out or index in self.winners
        return known

    @property
    def unplayed(self) -> list[int]:
        return [index for index in range(len(self.slots)) if index not in self.winners]

    @property
    def current_round(self) -> int:
        """The earliest with a game left, or the final."""
        return min((self.slots[index].round for index in self.unplayed), default=FINAL)

    @property
    def coming(self) -> list[int]:
        """The unplayed games whose two teams are known."""
        return [index for index in self.unplayed if len(self.can_win(index)) == 2]

    def with_winners(self, winners: Mapping[int, int]) -> Self:
        return replace(self, winners=dict(winners))

    def find(self, text: str) -> int:
        return self.index[self.lookup.find(text, place="in this field")]

    def matches(self, text: str) -> list[int]:
        """Every team of the field that the text can mean; an error if there is none."""
        found = sorted(self.index[i] for i in self.lookup.matches(text) if i in self.index)
        return found or [self.find(text)]

    def either(self, teams: Iterable[int], joint: str = " or ") -> str:
        return joint.join(self.teams[team].name for team in teams)


def parse_round(text: str | int) -> int:
    """0 to 6, from a number or a name such as `sweet_16`."""
    return parse_stage(text, FINAL)


def parse_stage(text: str | int, last: int = FINAL + 1) -> int:
    """An index into STAGES."""
    key = header_key(str(text))
    for number, stage in enumerate(STAGES[: last + 1]):
        if key in (str(number), header_key(stage), *OTHER_STAGE_NAMES[stage]):
            return number
    raise BracketError(f'"{text}" is not a round; use {", ".join(STAGES[: last + 1])}.')


def field_from_seeds(data: Dataset, season: int) -> Field:
    """The field that the data holds for a season, without results."""
    if season not in data.seeds:
        raise BracketError(f"The data has no {season} {data.gender}'s field. Run `bracket field`.")
    lines = {team_id: line_of(seed) for team_id, seed in data.seeds[season].items()}
    regions = data.regions.get(season, tuple(REGION_LETTERS))
    return Field.build(season, data.gender, regions, lines, Teams(data.gender, data.names))

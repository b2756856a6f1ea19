"""Field files: TOML that a person can type."""

import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self, get_args

from bracket.data.calendar import FIRST_SEASON, LAST_SEASON
from bracket.data.dataset import Gender
from bracket.data.files import read_toml
from bracket.data.schools import name_key
from bracket.data.seeds import REGION_LETTERS, SEED_ORDER, kaggle_order, line_of
from bracket.data.teams import Teams
from bracket.errors import BracketError, raise_all
from bracket.tournament.field import Field, Kind

VERSION = 1
KEYS = ("version", "season", "gender", "kind", "semifinals", "hosts", "regions")
_SEED_FIRST = re.compile(r"(?:no\.? ?|[#(])?(\d\d?)[.)]? ", re.IGNORECASE)
_GENDERS: dict[str, Gender] = {
    **dict.fromkeys(("men", "mens", "m"), "men"),
    **dict.fromkeys(("women", "womens", "w"), "women"),
}


@dataclass(frozen=True)
class Draw:
    """A field with its teams as they were written."""

    source: str
    season: int
    gender: Gender
    regions: Mapping[str, Sequence[Sequence[str]]]  # for seeds 1 to 16, one name or two
    semifinals: Sequence[Sequence[str]]
    hosts: Sequence[str] | None = None
    kind: Kind = "real"

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls.from_toml(read_toml(path), str(path))

    @classmethod
    def from_toml(cls, document: dict[str, Any], source: str) -> Self:
        given = {key.casefold(): value for key, value in document.items()}

        def entry(key: str, valid: Callable[[Any], object], example: str, *default: Any) -> Any:
            if key not in given and default:
                return default[0]
            if key not in given or not valid(given[key]):
                raise BracketError(f"{source}: `{key}` is missing or wrong. Write {example}.")
            return given[key]

        if str(given.get("version", VERSION)) != str(VERSION):
            raise BracketError(f"{source} is from a newer release of bracket. Upgrade to open it.")
        if unknown := given.keys() - set(KEYS):
            raise BracketError(f"{source}: unknown key `{min(unknown)}`; use {', '.join(KEYS)}.")
        regions = entry("regions", lambda value: isinstance(value, dict), "a [regions] table")
        # TOML puts whatever follows [regions] into it.
        given |= {
            key.casefold(): regions.pop(key) for key in list(regions) if key.casefold() in KEYS
        }
        raise_all(
            f"{source}: {region} must be a list of names, with a pair for an opening game."
            for region, lines in regions.items()
            if not isinstance(lines, list) or not all(_is_name(x) or _are_names(x) for x in lines)
        )
        seasons = [str(season) for season in range(FIRST_SEASON, LAST_SEASON)]
        return cls(
            source,
            int(entry("season", lambda value: str(value) in seasons, "season = 2027")),
            _GENDERS[
                name_key(entry("gender", lambda v: name_key(str(v)) in _GENDERS, 'gender = "men"'))
            ],
            {region: [_names(line) for line in lines] for region, lines in regions.items()},
            entry(
                "semifinals",
                lambda value: isinstance(value, list) and all(map(_are_names, value)),
                'semifinals = [["East", "South"], ["Midwest", "West"]]',
            ),
            entry("hosts", _are_names, 'hosts = ["UConn", "UCLA"]', None),
            entry("kind", get_args(Kind).__contains__, '"real", "example" or "projection"', "real"),
        )

    def field(self, teams: Teams) -> Field:
        """Every mistake is listed at once."""
        order = self._region_order()
        raise_all(f"{self.source}: {problem}" for problem in self._shape_problems())
        entries = [
            (f"{region} seed {seed}", line_of(f"{letter}{seed:02}"), name)
            for letter, region in zip(REGION_LETTERS, order, strict=True)
            for seed, names in enumerate(self.regions[region], 1)
            for name in names
        ]
        meanings = teams.find_each((name for *_, name in entries), self.season)
        lines: dict[int, int] = {}
        places: dict[int, str] = {}
        problems = []
        for place, line, name in entries:
            try:
                team_id = teams.find(name, meanings[name] or None)
            except BracketError as error:
                problems.append(f"{place}: {error}")
                continue
            if team_id in places:
                problems.append(f"{teams.name(team_id)} is both {places[team_id]} and {place}.")
            lines[team_id], places[team_id] = line, place
        raise_all(f"{self.source}: {problem}" for problem in problems)
        try:
            hosts = [teams.find(str(host), lines, "in this field") for host in self.hosts or ()]
        except BracketError as error:
            raise BracketError(f"{self.source}: hosts: {error}") from None
        stated = None if self.hosts is None else hosts
        return Field.build(self.season, self.gender, order, lines, teams, stated, self.kind)

    def _region_order(self) -> tuple[str, ...]:
        by_key = {name_key(region): region for region in self.regions}
        if len(by_key) != len(self.regions) or len(by_key) != len(REGION_LETTERS):
            listed = ", ".join(self.regions)
            raise BracketError(f"{self.source} needs four regions; it has {listed or 'none'}.")
        pairs = [[by_key.get(name_key(str(r)), "") for r in pair] for pair in self.semifinals]
        if list(map(len, pairs)) != [2, 2] or {*pairs[0], *pairs[1]} != set(self.regions):
            raise BracketError(
                f"{self.source}: the semifinals must be two pairs that name each of "
                f"{', '.join(self.regions)} once."
            )
        return kaggle_order(pairs)

    def _shape_problems(self) -> Iterable[str]:
        for region, lines in self.regions.items():
            if len(lines) != len(SEED_ORDER):
                yield f"{region} has {len(lines)} lines; it needs seeds 1 to 16, in order."
            for seed, names in enumerate(lines, 1):
                if len(names) not in (1, 2):
                    yield f"{region} seed {seed} needs one team, or two for an opening game."
                for name in names:
                    if (stated := _SEED_FIRST.match(name)) and int(stated[1]) != seed:
                        yield f'{region} has "{name}" as seed {seed}; list seeds 1 to 16, in order.'


def field_text(field: Field) -> str:
    """The field as a file."""

    def quoted(value: object) -> str:
        return json.dumps(value, ensure_ascii=False)

    hosts = [team.name for team in field.teams if team.id in field.hosts]
    rows = [
        f"version = {VERSION}",
        f"season = {field.season}",
        f"gender = {quoted(field.gender)}",
        *([f"kind = {quoted(field.kind)}  # not a real draw"] if field.kind != "real" else []),
        f"semifinals = {quoted([field.regions[:2], field.regions[2:]])}",
        *([f"hosts = {quoted(hosts)}"] if hosts or field.gender == "women" else []),
        "",
        "[regions]  # seeds 1 to 16; a pair is an opening-round game",
    ]
    for region in field.regions:
        rows.append(f"{quoted(region)} = [")
        for seed in sorted(SEED_ORDER):
            names = [t.name for t in field.teams if (t.region, t.seed) == (region, seed)]
            rows.append(f"    {quoted(names if len(names) > 1 else names[0])},  # {seed}")
        rows.append("]")
    return "\n".join(rows) + "\n"


def _is_name(value: object) -> bool:
    return isinstance(value, str | int)


def _are_names(value: object) -> bool:
    return isinstance(value, list) and all(map(_is_name, value))


def _names(line: str | int | list[str | int]) -> list[str]:
    names = line if isinstance(line, list) else str(line).split("/")
    return [str(name).strip() for name in names]

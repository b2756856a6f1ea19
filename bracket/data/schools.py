"""The table of schools, and the keys under which their spellings are compared."""

import csv
import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from itertools import islice, product
from pathlib import Path

from bracket.data.dataset import Gender

# Kaggle numbers a school's men 1xxx and its women 3xxx.
FIRST_ID: dict[Gender, int] = {"men": 1000, "women": 3000}
# Teams without a Kaggle id are numbered from here.
OWN_IDS = 1_000_000

_SAME_WORDS = {"state": "st", "saint": "st", "mount": "mt", "univ": "university", "and": ""}
# As newspapers shorten words: `N. Iowa`, `Mich. St.`
_IN_FULL = {
    short: words.split()
    for shorts, words in {
        "n no": "north northern", "s so": "south southern", "e": "east eastern",
        "w": "west western", "c cent": "central", "ala": "alabama", "ariz": "arizona",
        "ark": "arkansas", "calif": "california ca", "caro": "carolina", "chi": "chicago",
        "colo": "colorado", "conn": "connecticut", "dak": "dakota", "fla": "florida",
        "ga": "georgia", "ill": "illinois", "ind": "indiana", "kan": "kansas", "ky": "kentucky",
        "la": "louisiana", "mich": "michigan", "minn": "minnesota", "miss": "mississippi",
        "mo": "missouri", "neb": "nebraska", "okla": "oklahoma", "ore": "oregon",
        "tenn": "tennessee", "tex": "texas", "va": "virginia", "wash": "washington",
        "wis wisc": "wisconsin",
    }.items()
    for short in shorts.split()
}  # fmt: skip


@dataclass(frozen=True)
class School:
    number: int  # Kaggle's id, less FIRST_ID
    name: str
    mascot: str
    espn_id: int | None
    last_season: int | None  # in Division I, for a school that has left
    spellings: tuple[str, ...]  # these mean this school and no other
    short_forms: tuple[str, ...]  # these may mean others too

    def plays_in(self, season: int) -> bool:
        return self.last_season is None or season <= self.last_season


@cache
def schools(gender: Gender) -> dict[int, School]:
    """By Kaggle id."""
    with Path(__file__).with_name("schools.csv").open(encoding="utf-8", newline="") as file:
        return {
            FIRST_ID[gender] + int(row["number"]): School(
                int(row["number"]),
                row["name"],
                row["mascot"],
                int(row["espn_id"]) if row["espn_id"] else None,
                int(row["last_season"]) if row["last_season"] else None,
                (row["name"], *filter(None, row["spellings"].split("|"))),
                tuple(filter(None, row["short_forms"].split("|"))),
            )
            for row in csv.DictReader(file)
        }


def school_names(gender: Gender) -> dict[int, str]:
    return {team_id: school.name for team_id, school in schools(gender).items()}


def gender_of(team_id: int) -> Gender | None:
    return next((gender for gender, first in FIRST_ID.items() if 0 < team_id - first < 1000), None)


def words(name: str) -> list[str]:
    plain = re.sub(r"[\u0300-\u036f'’‘ʻ`&]", "", unicodedata.normalize("NFKD", name).casefold())
    return [_SAME_WORDS.get(word, word) for word in re.findall(r"[^\W_]+", plain)]


def name_key(name: str) -> str:
    """Equal for `St. John's`, `Saint Johns` and `st john’s`."""
    return "".join(words(name))


def keys_in_full(name: str) -> list[str]:
    """The keys that a name with shortened words can stand for."""
    choices = product(*(_IN_FULL.get(word, [word]) for word in words(name)))
    return ["".join(choice) for choice in islice(choices, 8)]


@cache
def spelling_index(gender: Gender) -> dict[str, int]:
    """Each key that can mean only one school, with and without its mascot."""
    index = {}
    for team_id, school in schools(gender).items():
        mascot = name_key(school.mascot)
        for key in map(name_key, school.spellings):
            index[key] = index[key + mascot] = team_id
    return index


@cache
def short_form_index(gender: Gender) -> dict[str, set[int]]:
    """Abbreviations and shared names. Initials count, so `MSU` is never just Michigan State."""
    index = defaultdict(set)
    for team_id, school in schools(gender).items():
        for key in map(name_key, school.short_forms):
            index[key].add(team_id)
            index[key + name_key(school.mascot)].add(team_id)
    for team_id, school in schools(gender).items():
        initials = "".join(word[:1] for word in words(school.name))
        if school.name.endswith(" State") or initials + "u" in index:
            index[initials + "u"].add(team_id)
        if "u" + initials in index and not school.name.endswith(" State"):
            index["u" + initials].add(team_id)
    return dict(index)

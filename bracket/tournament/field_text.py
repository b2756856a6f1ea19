"""A field as it is pasted from a web page: region headings, then lines such as `1 Duke`."""

import re
from collections import defaultdict

from bracket.data.schools import name_key
from bracket.data.seeds import SEED_ORDER
from bracket.data.teams import Teams
from bracket.errors import BracketError, raise_all

LONGEST_LINE = 300
_SEEDED = re.compile(r"(?:no\.? ?|#|[(\[]#?)?(\d{1,2})[ab]?(?:[)\].:]|\b) ?(?:[-–] )?(\D.*)", re.I)
_SEED_LAST = re.compile(r"(\D+) \((\d{1,2})\)")
_VERSUS = re.compile(r" (?:vs?\.?|versus|at|@) ", re.I)
_EITHER = re.compile(r"/| or ", re.I)
# What follows the teams on a schedule: a time, a channel, a city.
_AFTERTHOUGHT = re.compile(r"(?:[,|;]| [-–—]+ | \(?\d{1,2}:\d\d).*")
_REGION = re.compile(r"\b(?:region(?:al)?|east|west|south|midwest)\b", re.I)
_OPENING = re.compile(r"first four|opening round|play-?in", re.I)
_SEMIFINALS = re.compile(r"(?:final four|(?:national )?semifinals?) ?:?(.*)", re.I)

Regions = dict[str, list[list[str]]]


def parse_field_text(text: str, source: str, teams: Teams) -> tuple[Regions, list[str] | None]:
    """Each region's names by seed, and two regions that meet in a semifinal if the text says."""
    regions: dict[str, dict[int, list[str]]] = {}
    current: dict[int, list[str]] | None = None
    headings: list[str] = []  # since the last team
    semifinal, problems = None, []
    for number, raw in enumerate(text.splitlines(), 1):
        line = " ".join(raw[:LONGEST_LINE].split()).strip("-*•=_ ").replace("**", "")
        entries = _entries(line)
        if stated := _SEMIFINALS.match(line):
            pair = _VERSUS.split(re.split(r"[,;]", stated[1].strip())[0])
            semifinal = pair if len(pair) == 2 else semifinal
        elif not entries:
            unfinished = current and len(current) < len(SEED_ORDER)
            if unfinished and teams.matches(line) and not _REGION.search(line):
                problems.append(f"{source}, line {number}: {line} has no seed before it.")
            headings += [line] if name_key(line) else []
        else:
            named = [heading for heading in headings if _REGION.search(heading)]
            if headings and _OPENING.search(headings[-1]) and not named:
                current = defaultdict(list)  # these games stand in their regions too
            elif named or (headings and (not current or len(current) >= len(SEED_ORDER))):
                current = regions.setdefault(
                    _region_name((named or headings)[-1]), defaultdict(list)
                )
            if current is None:
                raise BracketError(
                    f"{source}, line {number}: put the region's name above its teams."
                )
            headings = []
            for seed, name in entries:
                if seed not in SEED_ORDER:
                    problems.append(f"{source}, line {number}: seeds go from 1 to 16, not {seed}.")
                elif name_key(name) not in map(name_key, current[seed]):
                    current[seed].append(name)
    if not regions:
        problems.append(
            f"{source} has no field. Give each region's name, then lines like `1 Duke`."
        )
    raise_all(problems)
    by_seed = {
        name: [lines[seed] for seed in sorted(SEED_ORDER)] for name, lines in regions.items()
    }
    return by_seed, semifinal


def _entries(line: str) -> list[tuple[int, str]]:
    """A team with no seed of its own has that of the team before it."""
    found: list[tuple[int, str]] = []
    for side in _VERSUS.split(line):
        for index, part in enumerate(_EITHER.split(side)):
            part = part.strip()
            if first := _SEEDED.fullmatch(part):
                seed, name = int(first[1]), first[2]
            elif last := _SEED_LAST.fullmatch(part):
                seed, name = int(last[2]), last[1]
            elif found and (index or len(found) == 1):
                seed, name = found[-1][0], part
            else:
                return found
            short = _AFTERTHOUGHT.sub("", name.lstrip(",;| "))
            found.append((seed, re.sub(r"^winner of | winner$", "", short.strip(), flags=re.I)))
            if short != name.lstrip(",;| "):
                return found
    return found


def _region_name(heading: str) -> str:
    """`EAST REGION (Newark):` is East, and `Regional 2 in Sacramento` is Sacramento 2."""
    name = re.sub(r"(?i)^region(?:al)? (\d) (?:in|[-–]) (.+)", r"\2 \1", heading.strip("#: "))
    short = re.sub(r"(?i) region(?:al)?\b| ?[(:].*| [-–—] .*", "", name).strip() or name
    return short.title() if short.isupper() or short.islower() else short

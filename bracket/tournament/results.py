"""Results: read from a file or the data, and entered into a field."""

import re
from collections.abc import Iterable, Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bracket.data import game_rows, values
from bracket.data.calendar import SELECTION_SUNDAY
from bracket.data.dataset import Dataset
from bracket.data.games import FORFEIT_POINTS
from bracket.data.sheets import Layout, read_sheet
from bracket.errors import BracketError, check_range, raise_all
from bracket.messages import note
from bracket.tournament.field import ROUND_TITLES, Field

MAX_RESULTS = 2_000
LAYOUT = Layout(
    {**game_rows.COLUMNS, "scores": ["score", "final score", "result"]},
    [("winner", "loser"), ("home", "away", "home_score", "away_score")],
)
_BEATS = re.compile(r"\s*>\s*|\s+(?:beats?|over|def\.?)\s+", re.IGNORECASE)

Score = tuple[int, int]  # the winner's points, then the loser's


class Report(NamedTuple):
    """A result as someone gave it, with the teams by name or id."""

    winner: str
    loser: str
    where: str
    score: Score | None = None

    @property
    def forfeit(self) -> bool:
        return self.score is not None and sum(self.score) <= FORFEIT_POINTS


def parse_report(text: str, where: str, score: str = "") -> Report:
    """From `Duke>Siena`."""
    sides = _BEATS.split(text.strip()[:1_000])
    if len(sides) != 2 or not all(sides):
        raise BracketError(f'{where}: write "WINNER>LOSER", in quotes, not "{text[:60]}".')
    try:
        return Report(sides[0], sides[1], where, parse_score(score))
    except ValueError as error:
        raise BracketError(f'{where}: the score "{score[:60]}" {error}.') from None


def parse_score(text: str) -> Score | None:
    if values.is_blank(text):
        return None
    found = re.fullmatch(r"(\d{1,3})\s*[-–:]\s*(\d{1,3})\s*(\(?\d?OT\)?)?", text, re.IGNORECASE)
    if not found or int(found[1]) == int(found[2]):
        raise ValueError("is not a final score such as 75-60")
    low, high = sorted((int(found[1]), int(found[2])))
    return high, low


def read_results(path: Path, season: int) -> list[Report]:
    sheet = read_sheet(path, LAYOUT)
    if "season" in sheet and len(sheet):
        sheet = sheet.only(sheet.integers("season") == season)
        if not len(sheet):
            raise BracketError(f"{path} has no results of the {season} season.")
    check_range(f"The number of results in {path}", len(sheet), 0, MAX_RESULTS)
    by_winner = "winner" in sheet and "loser" in sheet
    pair = ("winner", "loser") if by_winner else ("home", "away")
    if not by_winner:
        sheet = game_rows.played_rows(sheet, [])
    first, second = (sheet.wholes(f"{side}_score") for side in pair)
    scored = first + second > 0
    sheet.refuse(scored & (first == second), "the score is tied; give the final score.")
    sheet.refuse(np.fmin(first, second) < 0, "a score is negative.")
    sheet.refuse(first + second > 2 * game_rows.MAX_SCORE, "the score is far too high.")
    sheet.refuse((first < second) & by_winner, "the winner has the lower score.")
    scores = sheet.parse("scores", parse_score, object)
    reports = []
    for row, teams in enumerate(zip(*map(sheet.texts, pair), strict=True)):
        if scored[row]:
            scores[row] = int(max(first[row], second[row])), int(min(first[row], second[row]))
        winner, loser = teams[::-1] if first[row] < second[row] else teams
        if winner or loser:
            reports.append(Report(winner, loser, sheet.where(row), scores[row]))
    return reports


def results_in(data: Dataset, field: Field, before_day: float = np.inf) -> list[Report]:
    """The games that two teams of the field played after Selection Sunday."""
    games = data.games[(data.games.season == field.season) & (data.games.day > SELECTION_SUNDAY)]
    scores = np.sort([games.home_score, games.away_score], axis=0)[::-1]
    rows = np.stack([games.season, games.day, games.winner, games.loser, *scores], axis=1).tolist()
    return [
        Report(data.names[winner], data.names[loser], "The data", (high, low))
        for season, day, winner, loser, high, low in [*rows, *((*f, 1, 0) for f in data.forfeits)]
        if season == field.season and SELECTION_SUNDAY < day < before_day
        if winner in field.index and loser in field.index
    ]


def enter(field: Field, reports: Iterable[Report]) -> tuple[Field, dict[int, Report]]:
    """The field with these results, given in any order, and the reports by slot.

    A team can only be in a game by winning the one before. So a result stands in for a missing
    one directly before it (a no-contest, an opening game), but for nothing further back.
    """
    waiting = [(report, pairs_meant(field, report)) for report in _checked(field, reports)]
    entered: dict[int, Report] = {}
    gaps = 0
    while waiting:
        left = []
        for report, pairs in waiting:
            fitting = [pair for pair in pairs if fits(field, *pair, gaps)]
            if len(fitting) != 1:
                left.append((report, pairs))
                continue
            for team in fitting[0] if gaps else ():
                if _missing_wins(field, team, field.slot_of(*fitting[0])):
                    note(f"{report.where}: {field.teams[team].name} must have won its game before.")
            field, gaps = _advance(field, *fitting[0]), 0
            if report.score or field.slot_of(*fitting[0]) not in entered:
                entered[field.slot_of(*fitting[0])] = report
        if len(left) == len(waiting):
            if gaps:
                raise_all(f"{r.where}: {_why_not(field, pairs)}" for r, pairs in left)
            gaps = 1
            left.sort(key=lambda item: min(field.rounds[pair] for pair in item[1]))
        waiting = left
    return field, entered


def suppose(field: Field, report: Report) -> Field:
    """The field if these two meet, however far off that is, and the first wins."""
    pairs = pairs_meant(field, _checked(field, [report])[0])
    fitting = [pair for pair in pairs if fits(field, *pair, len(ROUND_TITLES))]
    if len(fitting) != 1:
        raise BracketError(f"{report.where}: {_why_not(field, fitting or pairs)}")
    return _advance(field, *fitting[0])


def _checked(field: Field, reports: Iterable[Report]) -> Sequence[Report]:
    reports, problems = list(reports), []
    for report in reports:
        try:
            if not pairs_meant(field, report):
                raise BracketError(f"{report.winner} cannot play itself.")
        except BracketError as error:
            problems.append(f"{report.where}: {error}")
    raise_all(problems)
    return reports


def pairs_meant(field: Field, report: Report) -> list[tuple[int, int]]:
    pairs = product(field.matches(report.winner), field.matches(report.loser))
    return [(winner, loser) for winner, loser in pairs if winner != loser]


def _earlier(field: Field, team: int, slot: int) -> list[int]:
    return [index for index in field.path(team) if index < slot]


def _missing_wins(field: Field, team: int, slot: int) -> list[int]:
    return [index for index in _earlier(field, team, slot) if index not in field.winners]


def fits(field: Field, winner: int, loser: int, gaps: int = 0) -> bool:
    """Whether the result agrees with the field's, if each team may have `gaps` wins unreported."""
    slot = field.slot_of(winner, loser)
    return field.winners.get(slot, winner) == winner and all(
        len(_missing_wins(field, team, slot)) <= gaps
        and all(field.winners.get(index, team) == team for index in _earlier(field, team, slot))
        for team in (winner, loser)
    )


def _advance(field: Field, winner: int, loser: int) -> Field:
    slot = field.slot_of(winner, loser)
    on_the_way = {index: team for team in (winner, loser) for index in _earlier(field, team, slot)}
    return field.with_winners({**field.winners, **on_the_way, slot: winner})


def _why_not(field: Field, pairs: list[tuple[int, int]]) -> str:
    if len(pairs) > 1:
        games = " or ".join(field.either(pair, " over ") for pair in pairs)
        return f"this could be {games}; write which."
    slot = field.slot_of(*pairs[0])
    game = f"{field.either(pairs[0], ' and ')} cannot have met"
    for team in pairs[0]:
        for index in _earlier(field, team, slot):
            if (winner := field.winners.get(index, team)) != team:
                stage = ROUND_TITLES[field.slots[index].round]
                name, other = field.teams[team].name, field.teams[winner].name
                return f"{game}: {name} went out, as {other} won in the {stage}."
    if slot in field.winners:
        opposite = field.either(pairs[0][::-1], " beat ")
        return f"this conflicts with another result, in which {opposite}."
    stage = ROUND_TITLES[field.slots[slot].round]
    return f"{game} yet: that is in the {stage}. Add the games before it, or use --what-if."

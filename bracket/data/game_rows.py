"""A sheet of games in any layout to checked Games, given each row's teams."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from bracket.data import calendar, values
from bracket.data.games import BOX_STATS, Games
from bracket.data.sheets import Layout, Sheet, header_key
from bracket.errors import raise_all
from bracket.messages import count

MAX_SCORE = 1_000
OFF_SEASON_DAYS = 90  # in another league, a break this long starts a new season
SIDES = (("home", "away"), ("winner", "loser"), ("team", "opponent"))


def _side(*names: str, score: tuple[str, ...] = ()) -> dict[str, list[str]]:
    def each(*endings: str) -> list[str]:
        return [f"{name} {ending}" for ending in endings for name in names]

    return {
        names[0]: [*each("team name", "team", "name", "", "location", "team id", "id")],
        f"{names[0]}_score": [*each("score", "team score", "points", "pts"), *score],
        **{f"{names[0]}_{stat}": each(stat) for stat in BOX_STATS},
    }


COLUMNS = {
    **_side("home", "home neutral"),
    **_side("away", "visitor", "road", "visitor neutral"),
    **_side("winner", "winning", "w"),
    **_side("loser", "losing", "l"),
    **_side("team", "team 1", score=("score 1", "score", "points", "pts", "points for", "tm")),
    **_side("opponent", "opp", "team 2", score=("score 2", "points against")),
    "date": ["game date", "start date", "date time", "match date", "day"],
    "season": [],
    "day_number": ["DayNum"],
    "neutral": ["neutral site", "neutral court", "is neutral"],
    "site": ["WLoc", "location", "loc", "home away", "team home away", "H/A", "H/A/N", "venue"],
    "overtimes": ["NumOT"],
    "status": ["game status"],
}
# ESPN's `team_name` is the mascot.
COLUMNS["team"] = ["team location", "school", *COLUMNS["team"]]
COLUMNS["opponent"] = ["opponent team location", *COLUMNS["opponent"]]
LAYOUT = Layout(COLUMNS, [(a, b, f"{a}_score", f"{b}_score") for a, b in SIDES])

_SITES = {"h": 1, "home": 1, "vs": 1, "a": -1, "away": -1, "at": -1, "road": -1}
_UNPLAYED = re.compile(r"postponed|ppd|canc|scheduled|suspended|tb[ad]|progress|live|half", re.I)
_SITE_BEFORE_NAME = re.compile(r"@|at\b|vs\b|", re.I)  # `at Duke`


def sides(sheet: Sheet) -> tuple[str, str]:
    return next(p for p in SIDES if all(s in sheet and f"{s}_score" in sheet for s in p))


def played_rows(sheet: Sheet, notes: list[str]) -> Sheet:
    """Without the games that were postponed, cancelled or are still to come."""
    first, second = (sheet.parse(f"{side}_score", score, float) for side in sides(sheet))
    unplayed = np.isnan(first + second) | ((first == 0) & (second == 0))
    unplayed |= sheet.parse("status", says_unplayed, bool)
    if unplayed.any():
        notes.append(f"{sheet.source}: left out {count(unplayed.sum(), 'unplayed game')}.")
    return sheet.only(~unplayed)


@dataclass(frozen=True)
class GameRows:
    games: Games  # in the sheet's order
    dated: np.ndarray
    sheet: Sheet

    def distinct(self, notes: list[str]) -> Games:
        """Each game once: the same teams on one date are one game. Undated rows are separate."""
        games = self.games
        low, high = np.minimum(games.home, games.away), np.maximum(games.home, games.away)
        order = np.lexsort((np.isnan(games.box[:, 0, 0]), high, low, games.day, games.season))
        order = order[self.dated[order]]
        keys = np.stack([games.season, games.day, low, high])[:, order]
        again = np.flatnonzero((keys[:, 1:] == keys[:, :-1]).all(axis=0))
        kept, dropped = order[again], order[again + 1]
        result = np.stack([games.winner, abs(games.margin), games.home_score + games.away_score])
        clash = (result[:, kept] != result[:, dropped]).any(axis=0)
        raise_all(
            f"{self.sheet.where(min(pair))} and line {self.sheet.lines[max(pair)]} give the same "
            "game different scores. Delete the wrong one."
            for pair in zip(kept[clash], dropped[clash], strict=True)
        )
        keep = ~self._undated_mirror_images()
        keep[dropped] = False
        if not keep.all():
            repeats = count((~keep).sum(), "repeated game")
            notes.append(f"{self.sheet.source}: counted {repeats} once.")
        return games[keep]

    def _undated_mirror_images(self) -> np.ndarray:
        """With a row per team and game, the row that gives an earlier one from the other side."""
        mirrors = np.zeros(len(self.games), bool)
        if sides(self.sheet)[0] == "team":
            games, team = self.games, self.sheet.coded("team")[1]
            seen: Counter[tuple[int, ...]] = Counter()
            most: Counter[tuple[int, ...]] = Counter()
            results = np.stack([games.winner, games.loser, games.home_score + games.away_score])
            for row in np.flatnonzero(~self.dated):
                margin = abs(games.home_score[row] - games.away_score[row])
                game = (*results[:, row], margin, games.season[row])
                seen[(*game, team[row])] += 1
                mirrors[row] = seen[(*game, team[row])] <= most[game]
                most[game] += not mirrors[row]
        return mirrors


def read_rows(sheet: Sheet, ids: np.ndarray, season: int, college: bool = True) -> GameRows:
    """`ids` is (2, rows), in the order of `sides`. `season` serves if the rows have no dates."""
    pair = sides(sheet)
    scores = np.array([sheet.parse(f"{side}_score", score, int) for side in pair])
    sheet.refuse(ids[0] == ids[1], "a team plays itself.")
    sheet.refuse((scores < 0).any(axis=0), "a score is negative.")
    sheet.refuse((scores > MAX_SCORE).any(axis=0), f"a score is over the limit of {MAX_SCORE:,}.")
    sheet.refuse(scores[0] == scores[1], "the score is tied; give the final score.")
    if pair[0] == "winner":
        sheet.refuse(scores[0] < scores[1], "the winner has the lower score.")

    site = _sites(sheet, pair[0])
    seasons, days, dated = _calendar(sheet, season, college)
    box = np.full((2, len(BOX_STATS), len(sheet)), np.nan, np.float32)
    if all(f"{side}_{stat}" in sheet for side in pair for stat in BOX_STATS):
        box[:] = [[sheet.wholes(f"{side}_{stat}") for stat in BOX_STATS] for side in pair]
        box[:, :, np.isnan(box).any(axis=(0, 1))] = np.nan
    ids, scores, box = (np.where(site < 0, both[::-1], both) for both in (ids, scores, box))
    games = Games.unsorted(
        season=seasons,
        day=days,
        home=ids[0],
        away=ids[1],
        home_score=scores[0],
        away_score=scores[1],
        neutral=site == 0,
        overtimes=np.nan_to_num(sheet.wholes("overtimes")),
        box=box.transpose(2, 0, 1),
    )
    return GameRows(games, dated, sheet)


def says_unplayed(text: str) -> bool:
    return bool(_UNPLAYED.search(text)) and "final" not in text.casefold()


def score(text: str) -> float:
    """`65` or `65 (OT)`; NaN where there is none."""
    if says_unplayed(text) or header_key(text) == "nocontest":
        return np.nan
    return values.whole(re.sub(r" ?\(\d?OT\)$| \d?OT$", "", text))


def _sites(sheet: Sheet, first_side: str) -> np.ndarray:
    """1 where the first side was at home, -1 away, 0 on a neutral court."""

    def site(text: str) -> int:
        key = "at" if text == "@" else re.sub("(site|court)$", "", header_key(text))
        if first_side == "home":  # the column may well name the arena
            return int(key not in ("n", "neutral"))
        if key not in (*_SITES, "n", "neutral", ""):
            raise ValueError("should be H, A or N")
        # Schedules that mark away games with @ leave home games blank.
        return _SITES.get(key, int(not key and bool(site_marks & {"@", "at"})))

    def neutral(text: str) -> bool:
        flag = text.casefold().removesuffix(".0")
        if flag == "n":
            return not n_means_no
        if flag not in (*values.YES, *values.NO, "neutral", "h", "a", "home", *values.BLANKS):
            raise ValueError("should be TRUE or FALSE")
        return flag in (*values.YES, "neutral")

    def mark(text: str) -> str:
        return text if column == "site" else _SITE_BEFORE_NAME.findall(text)[0].lower()

    column = "opponent" if first_side == "team" and "site" not in sheet else "site"
    site_marks = set(map(mark, sheet.coded(column)[0]))
    sites = sheet.parse(column, lambda text: site(mark(text)), int)
    neutral_marks = {text.casefold() for text in sheet.coded("neutral")[0]}
    n_means_no = bool(neutral_marks & {"y", "yes"})
    return np.where(sheet.parse("neutral", neutral, bool), 0, sites)


def _calendar(sheet: Sheet, season: int, college: bool) -> tuple[np.ndarray, ...]:
    """Each row's season and day, and whether it gave them. Undated rows count as the latest."""
    if "season" in sheet and "day_number" in sheet:
        seasons, days = sheet.integers("season"), sheet.integers("day_number")
        known = (seasons > calendar.FIRST_SEASON) & (seasons < calendar.LAST_SEASON)
        sheet.refuse(~known | (abs(days) > 366), "no such season and day.")
        return seasons, days, np.ones(len(sheet), bool)
    texts, codes = sheet.coded("date")
    parse = values.date_parser(texts)
    sheet.parse("date", parse, object)
    dates = [parse(text) for text in texts]
    known_dates = sorted(set(filter(None, dates)))
    if not known_dates:
        stated = sheet.seasons() if college else np.full(len(sheet), np.nan)
        known = (stated > calendar.FIRST_SEASON) & (stated < calendar.LAST_SEASON)
        sheet.refuse(~known & ~np.isnan(stated), "write the season as 2027.")
        return np.where(known, stated, season), np.zeros(len(sheet)), np.zeros(len(sheet), bool)
    place, later = {}, None
    for when in reversed(known_dates):
        if college or not later or (later - when).days > OFF_SEASON_DAYS:
            season = calendar.season_of(when) if college else when.year
        place[when], later = (season, calendar.day_of(season, when)), when
    seasons, days = np.array([place[when or known_dates[-1]] for when in dates]).T
    return seasons[codes], days[codes], np.array([when is not None for when in dates])[codes]

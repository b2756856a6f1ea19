"""Everyone's brackets, from a sheet or a folder, with every mistake listed at once."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from bracket.data import values
from bracket.data.files import reading
from bracket.data.sheets import Layout, Sheet, header_key, read_sheet
from bracket.errors import BracketError, check_range, raise_all
from bracket.messages import count, note
from bracket.pool.board import BLANK, WHOLE_LINE, Board
from bracket.pool.names import line_of_pair
from bracket.tournament.field import FINAL, ROUND_TITLES, parse_round, parse_stage

MAX_ENTRIES = 50_000
LAYOUT = Layout(
    {
        "entry": ["entry name", "name", "player", "person", "participant", "bracket", "who"],
        "slot": ["game"],
        "round": [],
        "team": ["pick", "winner"],
        "team_id": [],
        "tiebreaker": ["tiebreak", "total", "total points", "final total", "final score"],
    },
    [("entry",), *((place, who) for place in ("slot", "round") for who in ("team", "team_id"))],
)
FILE_ENDINGS = (".csv", ".tsv", ".txt", ".json", ".xlsx")

Options = list[tuple[int, int]]  # each (slot, pick) that a cell can mean


@dataclass(frozen=True, eq=False)
class Entries:
    names: list[str]
    brackets: np.ndarray  # (entries, slots); see `board`
    guesses: np.ndarray  # of the final's total points; NaN for none


@dataclass(frozen=True, eq=False)
class _Cells:
    """A sheet's picks, one to an index, whichever way the sheet is laid out."""

    sheet: Sheet
    names: list[str]
    entry_of_row: np.ndarray
    row: np.ndarray
    places: list[tuple[int, int | None]]  # distinct: a round, and a slot if the sheet gives one
    place: np.ndarray
    texts: list[str]
    text: np.ndarray


def read_entries(path: Path, board: Board) -> Entries:
    with reading(path):
        files = sorted(path.iterdir()) if path.is_dir() else [path]
    if path.is_dir():
        files = [f for f in files if f.suffix.lower() in FILE_ENDINGS and f.name[0] not in ".~"]
    problems: list[str] = []
    parts = []
    for file in files:
        try:
            parts.append(_read_file(file, board, problems, in_folder=path.is_dir()))
        except BracketError as error:
            problems.append(str(error))
    names = [name for part in parts for name in part.names]
    repeated = (name for name, times in Counter(names).items() if times > 1)
    raise_all([*problems, *(f'{path}: two entries are called "{name}".' for name in repeated)])
    if not names:
        raise BracketError(f"{path} has no entries.")
    check_range("The number of entries", len(names), 1, MAX_ENTRIES)
    brackets = np.vstack([part.brackets for part in parts])
    if blanks := int((brackets[:, board.picked_slots] == BLANK).sum()):
        note(f"{path}: {count(blanks, 'blank pick')}; a blank scores nothing.")
    return Entries(names, brackets, np.concatenate([part.guesses for part in parts]))


def _read_file(file: Path, board: Board, problems: list[str], in_folder: bool) -> Entries:
    sheet = read_sheet(file, LAYOUT)
    by_pick = ("slot" in sheet or "round" in sheet) and ("team" in sheet or "team_id" in sheet)
    cells = _row_per_pick(sheet, board, file.stem) if by_pick else _row_per_person(sheet, board)
    check_range(f"The number of entries in {file}", len(cells.names), 0, MAX_ENTRIES)
    names = cells.names
    if in_folder and all(name.isdecimal() for name in names):  # as `bracket pick` numbers them
        names = [file.stem if len(names) == 1 else f"{file.stem} {name}" for name in names]
    found: list[tuple[int, str]] = []
    brackets = _brackets(cells, board, found)
    for row, why in sorted(found, key=lambda problem: problem[0]):
        problems.append(f"{sheet.where(row)}, {names[cells.entry_of_row[row]]}: {why}")
    guesses = np.full(len(names), np.nan)
    np.fmax.at(guesses, cells.entry_of_row, sheet.parse("tiebreaker", _guess, float))
    return Entries(names, brackets, guesses)


def _guess(text: str) -> float:
    """The total, or a score such as 75-70."""
    score = re.fullmatch(r"(\d{1,3})\s*[-–:]\s*(\d{1,3})", text)
    return int(score[1]) + int(score[2]) if score else values.whole(text)


def _slot_named(text: str, board: Board) -> int | None:
    names = [slot.name for slot in board.field.slots]
    word = text.partition(" ")[0].upper().rstrip(":")
    return names.index(word) if word in names else None


def _row_per_pick(sheet: Sheet, board: Board, stem: str) -> _Cells:
    def place(text: str) -> tuple[int, int | None]:
        if "slot" not in sheet:
            return parse_round(text), None
        if (slot := _slot_named(text, board)) is None:
            raise ValueError("is not a game of this field, such as R1W1 or R6CH")
        return board.field.slots[slot].round, slot

    written, entry = sheet.coded("entry")
    if "entry" in sheet and "" in written:
        sheet.refuse(entry == written.index(""), "the entry has no name.")
    column = "slot" if "slot" in sheet else "round"
    sheet.parse(column, place, object)
    places, place_of_row = sheet.coded(column)
    texts, text = sheet.coded("team")
    if "team_id" in sheet and "" in texts:
        ids, id_of_row = sheet.coded("team_id")
        texts, text = texts + ids, np.where(text == texts.index(""), id_of_row + len(texts), text)
    names = [name or stem for name in written]
    rows = np.arange(len(sheet))
    return _Cells(sheet, names, entry, rows, list(map(place, places)), place_of_row, texts, text)


def _row_per_person(sheet: Sheet, board: Board) -> _Cells:
    headed = {i: _column_place(title, board) for i, title in enumerate(sheet.header)}
    columns = {
        i: place for i, place in headed.items() if place and i not in sheet.positions.values()
    }
    if not columns:
        raise BracketError(
            f"{sheet.source} has no columns of picks, such as R1W1 or Champion. "
            "`bracket pool --template` writes a sheet to fill in."
        )
    if ignored := [
        t
        for i, t in enumerate(sheet.header)
        if t and i not in {*columns, *sheet.positions.values()}
    ]:
        note(f"{sheet.source}: not read as picks: {', '.join(ignored[:10])}.")
    names = sheet.texts("entry")
    sheet.refuse(np.array([not name for name in names], bool), "the entry has no name.")
    texts: list[str] = []
    codes = []
    for column in columns:
        own, code = sheet.coded(column)
        codes.append(code + len(texts))
        texts += own
    place, row = np.indices((len(columns), len(sheet))).reshape(2, -1)
    rows = np.arange(len(sheet))
    return _Cells(
        sheet, names, rows, row, list(columns.values()), place, texts, np.concatenate(codes)
    )


def _column_place(title: str, board: Board) -> tuple[int, int | None] | None:
    """`R2W1` is a slot; `Round 2` has that round's winners; `Sweet 16` the teams that reach it."""
    if (slot := _slot_named(title, board)) is not None:
        return board.field.slots[slot].round, slot
    if numbered := re.match(rf"(?:round|rd|r) ?([0-{FINAL}])(?!\d)", title, re.IGNORECASE):
        return int(numbered[1]), None
    words = title.split()
    for length in range(len(words), 0, -1):
        key = header_key("".join(words[:length]))
        try:
            if not key.isdecimal() and (stage := parse_stage(key)):
                return stage - 1, None
        except BracketError:
            continue
    return None


def _options(text: str, number: int, slot: int | None, board: Board) -> Options:
    field = board.field
    if values.is_blank(text):
        return []
    if "/" in text and not field.lookup.matches(text):
        line = line_of_pair(field, text)
        teams = {int(np.searchsorted(field.lines, line)): WHOLE_LINE + line}
        if number == 0:
            raise BracketError(f"pick one team of {text} for the opening game.")
    else:
        teams = {team: team for team in field.matches(text)}
    found = [(board.paths[team, number], pick) for team, pick in teams.items()]
    fitting = [(at, pick) for at, pick in found if at >= 0 and slot in (None, at)]
    if not fitting:
        game = ROUND_TITLES[number] if slot is None else field.slots[slot].name
        raise BracketError(f"{field.either(teams)} cannot play in {game}.")
    return fitting


def _brackets(cells: _Cells, board: Board, problems: list[tuple[int, str]]) -> np.ndarray:
    """Round by round, so that an entry's earlier picks can settle what `Miami` means."""
    brackets = np.full((len(cells.names), len(board.field.slots)), BLANK, np.uint8)
    entry = cells.entry_of_row[cells.row]
    keys = cells.place * len(cells.texts) + cells.text
    order = np.argsort(keys, kind="stable")
    groups = np.split(order, np.flatnonzero(np.diff(keys[order])) + 1) if len(keys) else []
    for group in sorted(groups, key=lambda group: cells.places[cells.place[group[0]]][0]):
        number, slot = cells.places[cells.place[group[0]]]
        text, rows = cells.texts[cells.text[group[0]]], cells.row[group]
        try:
            options = _options(text, number, slot, board)
        except BracketError as error:
            problems += [(row, str(error)) for row in rows.tolist()]
            continue
        if options:
            for wrong, why in _enter(brackets, entry[group], text, options, board):
                problems += [(row, why) for row in rows[wrong].tolist()]
    return brackets


def _enter(
    brackets: np.ndarray, entries: np.ndarray, text: str, options: Options, board: Board
) -> Iterator[tuple[Any, str]]:
    """Write one cell's pick into these entries. Yield where it does not fit, and why."""
    alive = np.array([_still_in(brackets[entries], *option, board) for option in options])
    stage = ROUND_TITLES[board.rounds[options[0][0]]]
    yield ~alive.any(axis=0), f"{text} is picked to win in the {stage}, but to lose before it."
    either = " or ".join(board.label(pick, slot) for slot, pick in options)
    yield alive.sum(axis=0) > 1, f'"{text}" could be {either}; write which.'
    for (slot, pick), fits in zip(options, alive & (alive.sum(axis=0) == 1), strict=True):
        held, game = brackets[entries, slot], board.field.slots[slot].name
        for other in set(held[fits].tolist()) - {BLANK, pick}:
            both = f"{text} and {board.label(other, slot)}"
            yield fits & (held == other), f"{both} are both picked to win {game}."
        brackets[entries[fits & (held == BLANK)], slot] = pick


def _still_in(brackets: np.ndarray, slot: int, pick: int, board: Board) -> np.ndarray:
    """Whether each bracket has left the pick unbeaten before that slot."""
    team = int(board.covers[pick].argmax())
    by_line = board.rules.opening_pick == "line"
    wanted = board.field.lines == board.field.lines[team] if by_line else board.covers[pick]
    agrees = (board.covers & wanted).any(axis=1) | (np.arange(256) == BLANK)
    earlier = [at for at in board.paths[team, : board.rounds[slot]] if at >= 0]
    return agrees[brackets[:, earlier]].all(axis=1)

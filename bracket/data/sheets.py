"""The one reader of tables: CSV in any dialect, a workbook, or a JSON list of records."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bracket.data import values
from bracket.data.files import File, read_text, worksheets_as_csv
from bracket.errors import BracketError, raise_all

DELIMITERS = ",;\t|"
HEADER_WITHIN_LINES = 30
MAX_COLUMNS = 20_000
SPARE_COLUMNS = 3  # rows may run this far past the header, if only with empty cells


@dataclass(frozen=True)
class Layout:
    """The tables that a reader accepts."""

    # Each column with its other headers. Case, spaces and punctuation do not matter.
    columns: Mapping[str, Sequence[str]]
    # The header is the first row that has every column of one of these sets.
    needs: Sequence[Sequence[str]]

    def locate(self, header: Sequence[str]) -> dict[str, int] | None:
        keys = [header_key(cell) for cell in header]
        found = {}
        for name, others in self.columns.items():
            present = [key for key in map(header_key, (name, *others)) if key in keys]
            if present:
                found[name] = keys.index(present[0])
        return found if any(set(need) <= set(found) for need in self.needs) else None


@dataclass(frozen=True, eq=False)
class Sheet:
    """The rows below the header. A column is kept as its distinct texts and a code per row."""

    source: str
    header: list[str]
    positions: dict[str, int]  # of the layout's columns that are present
    lines: np.ndarray
    cells: list[tuple[list[str], np.ndarray]]

    def __len__(self) -> int:
        return len(self.lines)

    def __contains__(self, column: str) -> bool:
        return column in self.positions

    def where(self, row: int) -> str:
        return f"{self.source}, line {self.lines[row]}"

    def only(self, rows: np.ndarray) -> Sheet:
        cells = [(texts, codes[rows]) for texts, codes in self.cells]
        return Sheet(self.source, self.header, self.positions, self.lines[rows], cells)

    def coded(self, column: str | int) -> tuple[list[str], np.ndarray]:
        """The texts that occur, and each row's index among them. An absent column is blank."""
        position = column if isinstance(column, int) else self.positions.get(column)
        if position is None:
            return [""], np.zeros(len(self), np.intp)
        texts, codes = self.cells[position]
        used = np.bincount(codes, minlength=len(texts)) > 0
        return [texts[i] for i in np.flatnonzero(used).tolist()], (np.cumsum(used) - 1)[codes]

    def texts(self, column: str | int) -> list[str]:
        return self.parse(column, str, object).tolist()

    def parse(self, column: str | int, parser: Callable[[str], Any], dtype: type) -> np.ndarray:
        """Parse each distinct text once. All that fail are listed, each at its first line."""
        texts, codes = self.coded(column)
        parsed, failures = [], {}
        for code, text in enumerate(texts):
            try:
                parsed.append(parser(text))
            except BracketError as error:
                failures[code] = str(error)
            except ValueError as error:
                failures[code] = f'{self.title(column)} "{text[:60]}" {error}.'
        if failures:
            first_rows = np.unique(codes, return_index=True)[1]
            in_order = sorted((first_rows[code], why) for code, why in failures.items())
            raise_all(f"{self.where(row)}: {why}" for row, why in in_order)
        return np.fromiter(parsed, dtype, len(parsed))[codes]

    def numbers(self, column: str | int) -> np.ndarray:
        return self.parse(column, values.number, float)

    def wholes(self, column: str | int) -> np.ndarray:
        """Whole numbers as floats, NaN where blank."""
        return self.parse(column, values.whole, float)

    def integers(self, column: str | int) -> np.ndarray:
        found = self.wholes(column)
        self.refuse(np.isnan(found), f"{self.title(column)} is blank.")
        return found.astype(np.int64)

    def title(self, column: str | int) -> str:
        position = column if isinstance(column, int) else self.positions.get(column)
        return str(column) if position is None else self.header[position] or "the cell"

    def refuse(self, bad: ArrayLike, why: str) -> None:
        raise_all(f"{self.where(row)}: {why}" for row in np.flatnonzero(bad).tolist())


def header_key(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())


def read_sheet(file: File | str, layout: Layout, header_only: bool = False) -> Sheet:
    """Find the header below any titles; drop blank rows, comments and repeats of the header."""
    file = Path(file) if isinstance(file, str) else file
    for text in _tables(file):
        top = text[:1_000_000].splitlines(keepends=True)[:HEADER_WITHIN_LINES]
        for index, line in enumerate(top):
            for delimiter in DELIMITERS:
                header = [_tidy(cell) for cell in _split(line, delimiter)]
                if positions := layout.locate(header):
                    body = "" if header_only else text[sum(map(len, top[: index + 1])) :]
                    return _read_body(str(file), body, delimiter, header, positions, index + 2)
    wanted = " or ".join(f"`{','.join(need)}`" for need in layout.needs)
    raise BracketError(f"{file} has no header row with the columns {wanted}.")


def _tables(file: File) -> Iterable[str]:
    if file.suffix.lower() in (".xlsx", ".xlsm") and isinstance(file, Path):
        return worksheets_as_csv(file)
    text = read_text(file)
    if not re.match(r"\s*\[\s*\{", text):
        return [text]
    import pandas as pd

    try:
        return [pd.DataFrame.from_records(json.loads(text)).to_csv(index=False)]
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise BracketError(f"{file} is not a JSON list of records: {error}.") from error


def _split(line: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))[:MAX_COLUMNS]
    except csv.Error:
        return []


def _tidy(cell: str) -> str:
    """Even out spaces, and drop the apostrophe that keeps a cell from being a formula."""
    text = " ".join(cell.replace("\u200b", "").replace("\ufeff", "").split())
    return text[1:] if text[:2] in ("'=", "'+", "'-", "'@") else text


def _read_body(
    source: str, body: str, delimiter: str, header: list[str], positions: dict[str, int], start: int
) -> Sheet:
    import pandas as pd

    width = len(header) + SPARE_COLUMNS
    try:
        frame = pd.read_csv(
            io.BytesIO((delimiter * (width - 1) + "\n" + body).encode()),
            sep=delimiter,
            header=None,
            dtype=object,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )[1:]
    except pd.errors.ParserError as error:
        place = re.search(r"(line|row) (\d+)", str(error))
        line = f", line {int(place[2]) + start - 1 - (place[1] == 'line')}" if place else ""
        raise BracketError(f"{source}{line}: a quote is left open, or too many cells.") from error

    factorized = (pd.factorize(frame[position].to_numpy()) for position in range(width))
    cells = [([_tidy(text) for text in texts], codes) for codes, texts in factorized]

    def where_cell(position: int, test: Callable[[str], bool]) -> np.ndarray:
        texts, codes = cells[position]
        return np.fromiter(map(test, texts), bool, len(texts))[codes]

    filled = np.array([where_cell(position, bool) for position in range(width)])
    comment = where_cell(0, lambda text: text.startswith("#")) & ~filled[1:].any(axis=0)
    repeat = np.ones(len(frame), bool)
    for position in positions.values():
        repeat &= where_cell(position, header[position].__eq__)
    sheet = Sheet(source, header, positions, np.arange(len(frame)) + start, cells[: len(header)])
    sheet.refuse(
        filled[len(header) :].any(axis=0),
        f'more cells than the header has. Put quotes around a value that holds "{delimiter}".',
    )
    return sheet.only(filled.any(axis=0) & ~comment & ~repeat)

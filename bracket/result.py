"""What every public function returns."""

from __future__ import annotations

import csv
import io
import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

FORMULA_STARTS = ("=", "+", "-", "@")
ROWS_AT_ONCE = 100_000


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """Rows, and the heading that says how they came about.

    The rows are kept as plain columns, so the terminal does not wait for pandas to import.
    """

    columns: Mapping[str, Any]  # name to a list or a one-dimensional array
    heading: tuple[str, ...]

    @cached_property
    def table(self) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame(dict(self.columns))

    def records(self) -> list[dict[str, Any]]:
        """The rows as plain Python values, with None for a missing one."""
        rows = zip(*map(_plain, self.columns.values()), strict=True)
        return [dict(zip(self.columns, row, strict=True)) for row in rows]

    def to_json(self) -> str:
        return json.dumps(self.records(), ensure_ascii=False, indent=1) + "\n"

    def to_csv(self) -> str:
        """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(_inert(list(self.columns)))
        for start in range(0, max(map(len, self.columns.values())), ROWS_AT_ONCE):
            parts = (_plain(c[start : start + ROWS_AT_ONCE]) for c in self.columns.values())
            writer.writerows(zip(*map(_inert, parts), strict=True))
        return text.getvalue()

    def __repr__(self) -> str:
        return "\n".join([*self.heading, repr(self.table)])


def _plain(column: Any) -> list[Any]:
    if hasattr(column, "tolist"):
        column = column.tolist()
    else:
        column = [value.item() if hasattr(value, "item") else value for value in column]
    return [value if value == value else None for value in column]


def _inert(cells: list[Any]) -> list[Any]:
    return [f"'{c}" if type(c) is str and c.startswith(FORMULA_STARTS) else c for c in cells]


def columns_of(rows: list[dict[str, Any]], names: tuple[str, ...]) -> dict[str, list[Any]]:
    """Rows to columns; the names are given so that no rows still make a table."""
    return {name: [row[name] for row in rows] for name in names}

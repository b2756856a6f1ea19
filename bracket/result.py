"""What every public function returns."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd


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
        columns = (c.tolist() if hasattr(c, "tolist") else c for c in self.columns.values())
        return [
            {name: v if v == v else None for name, v in zip(self.columns, row, strict=True)}
            for row in zip(*columns, strict=True)
        ]

    def __repr__(self) -> str:
        return "\n".join([*self.heading, repr(self.table)])


def columns_of(rows: list[dict[str, Any]], names: tuple[str, ...]) -> dict[str, list[Any]]:
    """Rows to columns; the names are given so that no rows still make a table."""
    return {name: [row[name] for row in rows] for name in names}

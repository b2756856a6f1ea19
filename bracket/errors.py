"""The one exception that users are meant to read."""

from collections.abc import Iterable

MOST_LISTED = 200


class BracketError(ValueError):
    """Bad input or an impossible request. The message gives the place and the remedy."""


def raise_all(problems: Iterable[str]) -> None:
    """Raise one error that lists every problem, if there are any."""
    found = list(problems)
    if len(found) == 1:
        raise BracketError(found[0])
    if found:
        rest = [f"... and {len(found) - MOST_LISTED:,} more"] if len(found) > MOST_LISTED else []
        lines = [f"{len(found):,} problems:", *found[:MOST_LISTED], *rest]
        raise BracketError("\n  ".join(lines))


def check_range(what: str, value: float, lowest: float, highest: float) -> None:
    """Refuse a value outside its limits, NaN included."""
    if not lowest <= value <= highest:
        raise BracketError(f"{what} must be from {lowest:,} to {highest:,}, not {value:,}.")

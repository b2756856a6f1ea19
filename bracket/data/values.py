"""Numbers, flags and dates as people type them. Each parser raises ValueError with the remedy."""

import math
import re
from collections.abc import Callable, Iterable
from datetime import date, datetime, timedelta

from bracket.data.calendar import FIRST_SEASON, LAST_SEASON
from bracket.messages import note

BLANKS = frozenset({"", "-", "--", "–", "—", "na", "n/a", "#n/a", "nan", "none", "null", "\\n"})
YES = frozenset({"1", "true", "t", "yes", "y", "x"})
NO = frozenset({"0", "false", "f", "no"})
LARGEST_WHOLE = 2**31 - 1
SPREADSHEET_DAY_ZERO = date(1899, 12, 30)
_NUMERIC_DATE = re.compile(r"(\d{1,2})([/.-])\s?(\d{1,2})\2\s?\d{2,4}\b")


def is_blank(text: str) -> bool:
    return text.strip().casefold() in BLANKS


def number(text: str) -> float:
    """`0.43`, `0,43`, `43%` or `−3`; NaN for a blank."""
    if is_blank(text):
        return math.nan
    plain = text.strip("' ").replace("−", "-").replace("–", "-").replace(",", ".")
    if plain.startswith("(") and plain.endswith(")"):  # a spreadsheet's negative
        plain = "-" + plain[1:-1]
    try:
        value = float(plain.removesuffix("%"))
    except ValueError:
        value = math.nan
    if not math.isfinite(value) or "_" in plain:
        raise ValueError("is not a number")
    return value / 100 if plain.endswith("%") else value


def whole(text: str) -> float:
    """`1181`, `1,181` or `1181.0`; NaN for a blank."""
    grouped = re.fullmatch(r"[1-9]\d{0,2}([,.' ]\d{3})+", text)
    value = number(re.sub(r"\D", "", text) if grouped else text)
    if value % 1 > 0 or abs(value) > LARGEST_WHOLE or "%" in text:
        raise ValueError("is not a whole number of a sensible size")
    return value


def season(text: str) -> float:
    """`2027` or `2026-27`; NaN for a blank."""
    span = re.fullmatch(r"(\d{4}) ?[-–/] ?(?:\d\d)?(\d\d)", text)
    if span and (int(span[1]) + 1) % 100 == int(span[2]):
        return int(span[1]) + 1
    return whole(text)


def date_parser(texts: Iterable[str]) -> Callable[[str], date | None]:
    """A parser for one column, whose other entries settle whether 3/4 is in March or April."""
    from dateutil import parser

    day_first = _day_comes_first([m for text in texts if (m := _NUMERIC_DATE.match(text))])

    def parse(text: str) -> date | None:
        if is_blank(text):
            return None
        if serial := re.fullmatch(r"(\d{5})([.,]\d+)?", text):
            return SPREADSHEET_DAY_ZERO + timedelta(int(serial[1]))
        numeric = _NUMERIC_DATE.match(text)
        try:
            # Two different defaults show up a date that lacks its year, month or day.
            found, again = (
                parser.parse(text, default=at, dayfirst=day_first and bool(numeric), ignoretz=True)
                for at in (datetime(2000, 1, 1), datetime(2004, 3, 2))
            )
        except (ValueError, ArithmeticError):
            raise ValueError("is not a date; write it as 2027-03-14") from None
        if found != again or not FIRST_SEASON < found.year < LAST_SEASON:
            raise ValueError("is not a full date; write it as 2027-03-14")
        if numeric and found.day != int(numeric[1 if day_first else 3]):
            raise ValueError("has its day and month in another order than the other dates")
        return found.date()

    return parse


def _day_comes_first(dates: list[re.Match[str]]) -> bool:
    firsts, seconds = ({int(match[group]) for match in dates} for group in (1, 3))
    if not dates or max(seconds) > 12:
        return False
    if max(firsts) > 12 or dates[0][2] == ".":
        return True
    in_season = {11, 12, 1, 2, 3, 4}
    if (firsts <= in_season) != (seconds <= in_season):
        return seconds <= in_season
    if any(int(match[1]) != int(match[3]) for match in dates):
        note(f"Dates such as {dates[0][0]} are read month first; write 2027-03-14 to be sure.")
    return False

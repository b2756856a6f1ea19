"""A pick written as an opening game, such as `AMCC/SMO`."""

from collections import Counter

from bracket.errors import BracketError
from bracket.tournament.field import Field


def line_of_pair(field: Field, text: str) -> int:
    """The line that most of the names fit. A field may list only that game's winner."""
    votes: Counter[int] = Counter()
    unknown = None
    for name in text.split("/", 2):
        try:
            votes.update({field.teams[team].line for team in field.matches(name.strip())})
        except BracketError as error:
            unknown = error
    best = [line for line, count in votes.items() if count == max(votes.values())]
    pairs = [line for line in best if (field.lines == line).sum() == 2]
    if len(pairs or best) == 1:
        return (pairs or best)[0]
    raise unknown or BracketError(f'"{text[:60]}" is not an opening game of this field.')

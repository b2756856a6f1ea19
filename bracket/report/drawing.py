"""A field, and a filled bracket, drawn in the terminal."""

from collections.abc import Iterator

import numpy as np
from rich.console import RenderableType
from rich.text import Text

from bracket.data.seeds import SEED_ORDER
from bracket.report.cells import plain, seeded, shortened, table_of
from bracket.tournament.field import MAIN_GAMES, Field

WIDTHS = (23, 19, 19, 19)  # of a region's four rounds
HEADS = ("Sweet 16", "Elite 8", "Final Four")


def field_view(field: Field) -> Iterator[RenderableType]:
    for first in (0, 2):
        pair = field.regions[first : first + 2]
        table = table_of(["", *(plain(region) for region in pair)])
        for seed in sorted(SEED_ORDER):
            lines = ([t.name for t in field.teams if (t.region, t.seed) == (r, seed)] for r in pair)
            table.add_row(Text(f"{seed:>2}", "dim"), *(plain(" / ".join(names)) for names in lines))
        yield table
        yield Text(f"   {plain(pair[0])} meets {plain(pair[1])} in the Final Four.\n", "dim")


def bracket_view(field: Field, labels: list[str], seeds: np.ndarray) -> Iterator[RenderableType]:
    """Each slot's pick and its seed (0 for a blank), region by region as pool sites list them."""
    opening = len(field.slots) - MAIN_GAMES
    names = [shortened(label) if len(label) > WIDTHS[-1] - 4 else label for label in labels]

    def entry(slot: int) -> Text:
        text = seeded(seeds[slot], names[slot]) if seeds[slot] else Text("   ?", "dim")
        feeders = [f for f in field.slots[slot].feeders if f is not None]
        others = (
            seeds[feeders] if field.slots[slot].round > 1 else field.seeds[field.slots[slot].teams]
        )
        if seeds[slot] > others.min() > 0:
            text.stylize("bold yellow")
        return text

    for slot in range(opening):
        if seeds[slot]:
            game = plain(f"  ({field.either(field.slots[slot].teams, ' v ')})", "dim")
            yield Text.assemble("Opening round: ", entry(slot), game)
    for index, region in enumerate(field.regions):
        head = plain(region.upper(), "bold")
        head.truncate(WIDTHS[0], pad=True)
        yield head + Text("".join(f"   {title:16}" for title in HEADS).rstrip(), "not bold dim")
        for row in range(15):
            number = ((row + 1) & -(row + 1)).bit_length()  # rounds 1, 2, 1, 3, 1, 2, 1, 4, ...
            slot = opening + 64 - (128 >> number) + (index << (4 - number)) + (row >> number)
            yield _row(row, number, entry(slot))
        yield Text()
    for title, slot in (("Semifinal", -3), ("Semifinal", -2), ("CHAMPION ", -1)):
        beaten = [f for f in field.slots[slot].feeders if f and labels[f] != labels[slot]]
        over = plain(f"  over {labels[beaten[0]]}", "dim") if len(beaten) == 1 else ""
        yield Text.assemble((f"{title} ", "bold"), entry(slot), over)


def _row(row: int, number: int, pick: Text) -> Text:
    """A line of the tree: the pick in its round's column, and what passes through the others."""
    line = Text(no_wrap=True)
    for column, width in enumerate(WIDTHS, 1):
        place = (row + 1) % (2 << column)  # within the two games that feed the next round's
        low, middle, high = 1 << (column - 1), 1 << column, 3 << (column - 1)
        joint = {low: "┐", middle: "├", high: "┘"}.get(place, "│" if low < place < high else "")
        joint = joint if column < len(WIDTHS) else ""
        text = Text()
        if column == number:
            text = pick.copy()
            text.truncate(width - len(joint), overflow="ellipsis")
        room = width - len(joint) - text.cell_len
        filler = (" " + "─" * room)[:room] if column == number and joint else " " * room
        line.append(text).append(filler + joint, "dim")
    line.rstrip()
    return line

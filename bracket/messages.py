"""Notes and progress, both on stderr. Silence the notes through the `bracket` logger."""

import logging
import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

QUIET_SECONDS = 0.5  # quicker work shows no bar

note = logging.getLogger("bracket").warning


def track(steps: Iterable[T], label: str, total: int | None) -> Iterator[T]:
    """Yield the steps, with a progress bar on a terminal once they have taken a while."""
    remaining = iter(steps)
    bar_due = time.monotonic() + QUIET_SECONDS
    for done, step in enumerate(remaining, 1):
        yield step
        if time.monotonic() > bar_due and sys.stderr.isatty():
            from rich.console import Console
            from rich.markup import escape
            from rich.progress import Progress

            with Progress(console=Console(stderr=True), transient=True) as bar:
                yield from bar.track(remaining, total, done, description=escape(label))


def count(number: int, noun: str) -> str:
    """`1 game`, `2,000 games`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"

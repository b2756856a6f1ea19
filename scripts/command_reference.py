"""Write docs/commands.md from the command line's own help."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer

from bracket.cli import app

PAGE = Path(__file__).resolve().parents[1] / "docs" / "commands.md"
SHARED_BY = 3  # an option of this many commands is described once
TABLE = "\n| Option | Meaning |\n|---|---|"


def commands(group: Any, prefix: str = "bracket") -> Iterator[tuple[str, Any]]:
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{prefix} {name}")
        else:
            yield f"{prefix} {name}", command


def flags(option: Any) -> str:
    if not option.opts[0].startswith("-"):
        return option.metavar or option.name.upper()
    return ", ".join([*option.opts, *option.secondary_opts])


def row(option: Any) -> str:
    takes_value = option.opts[0].startswith("-") and not option.is_flag
    value = option.metavar.replace("|", r"\|") if takes_value else ""
    default = option.default if takes_value and option.default not in (None, []) else None
    notes = [option.help, "Required." * option.required, "May be repeated." * option.multiple]
    notes.append("" if default is None else f"Default: {default}.")
    return f"| `{flags(option)}{value and f' {value}'}` | {' '.join(filter(None, notes))} |"


def reference() -> str:
    found = list(commands(typer.main.get_command(app)))
    uses = Counter((flags(o), row(o)) for _, command in found for o in command.params)
    usual = dict(key for key, _ in reversed(uses.most_common()))  # each flag's commonest meaning
    shared = [text for (flag, text), n in uses.items() if n >= SHARED_BY and usual[flag] == text]
    lines = ["# Commands\n", "Written by `python scripts/command_reference.py`."]
    for name, command in found:
        lines += [f"\n## {name}\n", command.help]
        if own := [row(option) for option in command.params if row(option) not in shared]:
            lines += [TABLE, *own]
        also = (f"`{flags(o).split(',')[0]}`" for o in command.params if row(o) in shared)
        lines.append(f"\n[Shared](#shared-options): {', '.join(also)}")
    return "\n".join([*lines, "\n## Shared options", TABLE, *shared]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")

"""Options that stand in `bracket.toml` in the working folder."""

import difflib
from pathlib import Path
from typing import Any

from bracket.errors import BracketError

FILE = Path("bracket.toml")
VERSION = 1


def defaults_for(command: Any, root: Any, path: list[str]) -> dict[str, Any]:
    """Keys at the top serve every command that has the option, and `[pick]` serves just that."""
    if not FILE.is_file():
        return {}
    from bracket.data.files import read_toml

    document = read_toml(FILE)
    if str(document.pop("version", VERSION)) != str(VERSION):
        raise BracketError(f"{FILE} is from a newer release of bracket. Upgrade to use it.")
    _check(document, root, "")
    tables = [document]
    for name in path:
        table = tables[-1].get(name)
        tables.append(table if isinstance(table, dict) else {})
    options, found = _options(command), {}
    for key, value in (item for table in tables for item in table.items()):
        if not isinstance(value, dict) and (option := options.get(_flag(key))):
            found[option.name] = _as_typed(key, value, option)
    return found


def _flag(key: str) -> str:
    return key.casefold().replace("_", "-")


def _options(command: Any) -> dict[str, Any]:
    """By each way to write them, for a command or for all of a group's."""
    found: dict[str, Any] = {}
    for inner in getattr(command, "commands", {}).values():
        found |= _options(inner)
    for option in command.params:
        if option.nargs == 1:
            found |= {
                _flag(flag.lstrip("-")): option for flag in option.opts + option.secondary_opts
            }
    return found


def _check(table: dict[str, Any], command: Any, section: str) -> None:
    commands, options = getattr(command, "commands", {}), _options(command)
    for key, value in table.items():
        if isinstance(value, dict) and key in commands:
            _check(value, commands[key], f"{section}{key}.")
        elif isinstance(value, dict) and _flag(key) in options:
            raise BracketError(f'{FILE}: write `{section}{key}` as text or a list: ["Duke=-3"].')
        elif _flag(key) not in options:
            close = difflib.get_close_matches(_flag(key), [*options, *commands], 1)
            hint = f"; did you mean {close[0]}?" if close else "."
            raise BracketError(f"{FILE}: `{section}{key}` is not an option or a command{hint}")


def _as_typed(key: str, value: Any, option: Any) -> Any:
    """As it would stand on the command line, so that it is checked in the same way."""
    if getattr(option, "is_flag", False):
        if not isinstance(value, bool):
            raise BracketError(f"{FILE}: `{key}` must be true or false.")
        return value != (f"--{_flag(key)}" in option.secondary_opts)
    items = [str(item) for item in (value if isinstance(value, list) else [value])]
    if any(mark in item for item in items for mark in "\b\t\n\f\r"):
        raise BracketError(f"{FILE}: in `{key}`, write / in place of \\.")
    return items if option.multiple else ",".join(items)

"""Word a wrong call as one message, with the likely way out."""

import re
from collections.abc import Collection, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import typer

from covary.errors import OptionError

UsageError: Any = typer.BadParameter.__base__  # Typer does not export it by name.


def refuse_unknown_command(first: str, commands: Collection[str]) -> None:
    """Refuse a bare first word that names no file, since it was probably meant as a command."""
    if re.fullmatch(r"[A-Za-z][\w-]{0,30}", first) and not Path(first).exists():
        close = get_close_matches(first.lower(), commands, 1)
        way_out = f"Did you mean covary {close[0]}?" if close else "See covary --help."
        raise OptionError(f"There is no command or file {first!r}. {way_out}")


def usage_message(error: Any, name: str, commands: Mapping[str, Any]) -> str:
    """Return what the parser found wrong with a call of the named command, and what to do."""
    option = getattr(error, "option_name", None)
    owners = [
        owner
        for owner, command in commands.items()
        if any(option in (*each.opts, *each.secondary_opts) for each in command.params)
    ]
    if owners and name not in owners:
        return f"{option} goes with {' or '.join(f'covary {owner}' for owner in owners[:5])}."
    message = str(error.format_message()).replace("Value error, ", "").rstrip(".")
    if "extra argument" in message:
        return f'{message}. Put quotes round a name or values with spaces: --x "1 3 4".'
    return f"{message}. See {error.ctx.command_path if error.ctx else f'covary {name}'} --help."

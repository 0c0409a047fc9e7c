"""The list of commands, and what happens when one fails."""

import gc
import io
import os
import sys
import threading
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated, Any, NoReturn

import typer

import covary
from covary.cli.mistakes import UsageError, refuse_unknown_command, usage_message
from covary.display.characters import needs_ascii, printable
from covary.errors import DataError, OptionError

# Each command's module, which is imported only if that command or the help is asked for.
COMMANDS = {
    "analyze": "basics",
    "correlate": "basics",
    "fit": "basics",
    "compare": "basics",
    "groups": "tables",
    "matrix": "tables",
    "steps": "teaching",
    "exercise": "teaching",
    "explore": "explore",
    "critical-r": "basics",
    "demo": "basics",
}

_INTERRUPTED = 130
_HELP = """How are two columns related, and can you trust the number?

\b
  covary demo                           See an example.
  covary data.csv height weight         Short for covary analyze FILE X Y.
  covary --x "1 3 4 5" --y "4 2 1 0"    Type the values.
  covary fit data.xlsx 1 2 --predict 6  Columns by position, and a prediction.
  covary fit --help                     The options of a command.
"""


def run() -> None:
    """Be the whole process, without the cost of collecting garbage among imports and at exit."""
    gc.set_threshold(200_000)
    try:
        main()
    finally:
        gc.freeze()


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the command. Exit 0 with a result, 1 if the data is refused, 2 for a wrong call."""
    words = list(sys.argv[1:] if arguments is None else arguments) or ["--help"]
    if words[0] == "help":
        words = [*words[1:2], "--help"]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    if (threads := os.environ.get("COVARY_THREADS", "")).isdecimal() and int(threads):
        for library in ("POLARS_MAX_THREADS", "OPENBLAS_NUM_THREADS"):
            os.environ.setdefault(library, threads)
    if sys.stderr.isatty():
        _announce_compiling()
    try:
        if words[0] not in (*COMMANDS, "-h", "--help", "--version"):
            refuse_unknown_command(words[0], COMMANDS)
            words.insert(0, "analyze")
        status = _app(only=words[0])(words, prog_name="covary", standalone_mode=False)
    except UsageError as error:
        every: Any = typer.main.get_command(_app())
        _fail(usage_message(error, words[0], every.commands), 2)
    except OptionError as error:
        _fail(error.shell(), 2)
    except DataError as error:
        _fail(error.shell(), 1)
    except MemoryError:
        _fail("There is not enough memory for this data.", 1)
    except OSError as error:
        _fail(f"{error.strerror}: {error.filename!r}." if error.filename else str(error), 1)
    if status == _INTERRUPTED and threading.active_count() > 1:
        os._exit(_INTERRUPTED)  # Python would first wait for every busy thread.
    sys.exit(status or 0)


def _app(only: str = "") -> typer.Typer:
    """Build the one command that is asked for, or all of them for the help."""
    app = typer.Typer(
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback(help=_HELP)(_options)
    for name, module in COMMANDS.items():
        if name == only or only not in COMMANDS:
            app.command(name)(
                getattr(import_module(f"covary.cli.{module}"), name.replace("-", "_"))
            )
    return app


def _announce_compiling() -> None:
    """Show the first of the compiler's notices, so that a first large job never looks hung."""
    import logging

    logger = logging.getLogger("covary.compiler")

    def announce(record: logging.LogRecord) -> bool:
        logger.disabled = True
        typer.echo(record.getMessage(), err=True)
        return False

    logger.setLevel(logging.INFO)
    logger.addFilter(announce)


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"covary {covary.__version__}")
        raise typer.Exit


def _options(
    _version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    pass


def _fail(message: str, status: int) -> NoReturn:
    typer.echo(
        printable(f"covary: {message}", ascii_only=needs_ascii(sys.stderr.encoding)), err=True
    )
    sys.exit(status)

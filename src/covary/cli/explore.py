"""The command that opens the explorer."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from covary.cli.data_options import File, Reading
from covary.cli.grouping import with_option_sets

if TYPE_CHECKING:
    from covary.explorer import Start


@with_option_sets
def explore(
    *,
    file: File = None,
    x: Annotated[str | None, Argument(metavar="X", help="The x column to start with.")] = None,
    y: Annotated[str | None, Argument(metavar="Y", help="The y column to start with.")] = None,
    by: Annotated[
        str | None, Option(metavar="COLUMN", help="Colour the points by this column.")
    ] = None,
    port: Annotated[
        int, Option(metavar="N", min=0, max=65535, help="The port to use; 0 for any free one.")
    ] = 0,
    browser: Annotated[bool, Option(help="Open the page in the browser.")] = True,
    reading: Reading,
) -> None:
    """Move points and watch the line, in the browser."""
    from covary.explorer import serve

    serve(_start(file, (x, y, by), reading) if file else None, port=port, browser=browser)


def _start(file: str, names: tuple[str | None, ...], reading: Reading) -> "Start":
    """Open the file now, so that a wrong name is refused here and not on the page."""
    from covary.explorer import Start

    source = reading.open(file, names)

    def reopen(**options: Any) -> Any:
        return replace(reading, **options).open(file, names) if options else source

    title = "standard input" if file == "-" else Path(file).name
    return Start(title, reopen, *(name and source.find(name) for name in names))

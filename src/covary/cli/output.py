"""The options that say where a result goes."""

import json
import warnings
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, BinaryIO, Literal

import typer

from covary.display import saving
from covary.errors import OptionError

if TYPE_CHECKING:
    from covary.display.charts import Chart
    from covary.display.document import Document
    from covary.stats.result import Result

_STANDARD_INPUT = 0  # As in `covary - < data.csv`, it may be a file.


@dataclass(frozen=True)
class Output:
    """How to deliver a result. A file that cannot be written is refused before any work."""

    as_json: Annotated[bool, typer.Option("--json", help="Print strict JSON and nothing else.")] = (
        False
    )
    plot: Annotated[
        str | None, typer.Option(metavar="FILE", help="Save the figure: .png, .svg or .pdf.")
    ] = None
    plot_kind: Annotated[
        Literal["scatter", "residuals", "quantiles", "squares"] | None,
        typer.Option(metavar="KIND", help="Plot a fit's residuals, quantiles or squares instead."),
    ] = None
    report: Annotated[
        str | None, typer.Option(metavar="FILE", help="Save the report as one .html page.")
    ] = None
    out: Annotated[
        str | None, typer.Option(metavar="FILE", help="Save the table: .csv, .xlsx or .parquet.")
    ] = None

    def __post_init__(self) -> None:
        """Check the names of the files."""
        if self.plot_kind and self.plot is None:
            raise OptionError("--plot-kind goes with --plot FILE.")
        names = (self.plot, self.report, self.out)
        formats = (saving.FIGURE_FORMATS, saving.PAGE_FORMATS, saving.TABLE_FORMATS)
        for name, allowed in zip(names, formats, strict=True):
            if name is not None:
                saving.format_of(name, allowed)
        saving.require_writable(self._names, [_STANDARD_INPUT])

    def deliver(self, result: "Result", **extras: "Result") -> None:
        """Save the files, then show the result and any extras, which JSON holds by name."""
        self.save(result, *extras.values())
        if self.as_json:
            parts = {name: extra.to_dict() for name, extra in extras.items()}
            typer.echo(json.dumps(result.to_dict() | parts, indent=2, allow_nan=False))
        else:
            from covary.display.terminal import show

            show(_joined(result, *extras.values()))

    def save(self, result: "Result", *extras: "Result") -> None:
        """Write the files that were asked for: all of them, or none."""
        if not self._names:
            return
        writers: list[tuple[saving.Name, saving.Writer]] = []
        if plot := self.plot:
            chart = result.picture(self.plot_kind)
            writers.append((plot, lambda file: _write_figure(chart, file, plot)))
        if self.out:
            from covary.display.tables import write_table

            table, extension = result.to_frame(), saving.format_of(self.out, saving.TABLE_FORMATS)
            writers.append((self.out, lambda file: write_table(table, file, extension)))
        if self.report:
            from covary.display.html import page

            document = _joined(result, *extras, titled=True)
            writers.append((self.report, lambda file: file.write(page(document, "shell").encode())))
        saving.save(writers, result.input_paths())

    @property
    def _names(self) -> list[str]:
        return [name for name in (self.plot, self.report, self.out) if name]


def _joined(result: "Result", *extras: "Result", titled: bool = False) -> "Document":
    from covary.display.document import Heading

    document = result.document()
    nodes = list(document.nodes)
    for title, more in (extra.document() for extra in extras):
        nodes += [Heading(title), *more] if titled else more
    return document._replace(nodes=nodes)


def _write_figure(chart: "Chart", file: BinaryIO, name: str) -> None:
    from covary.display.figures import write_figure
    from covary.display.figures.looks import NO_GLYPH

    with warnings.catch_warnings(record=True) as missing:
        warnings.simplefilter("ignore")
        warnings.filterwarnings("always", NO_GLYPH)
        write_figure(chart, file, saving.format_of(name, saving.FIGURE_FORMATS), "shell")
    if missing:
        typer.echo(
            "covary: No installed font has some letters in the figure. Install Noto Sans for "
            "their script, or save it as .svg, which uses the viewer's fonts.",
            err=True,
        )

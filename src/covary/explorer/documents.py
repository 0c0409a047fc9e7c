"""The worked steps, the report and the table, for the points as they stand."""

import io
from typing import Any

import numpy as np
import polars as pl

from covary.display.document import Document, Heading, Paragraph
from covary.display.html import fragment, page
from covary.display.numbers import rounded
from covary.display.tables import write_table
from covary.explorer.questions import Fields
from covary.explorer.scatter import Edited, Rows, complete_rows
from covary.explorer.tables import Tables
from covary.inputs.column import Column
from covary.inputs.files import open_bytes
from covary.inputs.names import distinct_names
from covary.inputs.series import to_polars
from covary.stats.analysis import analyze
from covary.stats.fitting import fit
from covary.stats.steps import steps
from covary.stats.steps.points import written

POINTS_FILE = "edited-points.csv"


def worked_steps(tables: Tables, question: Fields) -> dict[str, str]:
    """Return the working of a topic as HTML."""
    topic: Any = question.get("topic", str)
    arguments, _ = _arguments(_edited(tables, question))
    document = steps(**arguments, topic=topic).document()
    return {"title": document.title, "html": fragment(document, "shell")}


def report(tables: Tables, question: Fields) -> bytes:
    """Return the page that `--report` writes, with the chosen curve after it."""
    data, model = _edited(tables, question), question.get("model", str, "line")
    arguments, group = _arguments(data)
    title, nodes = analyze(**arguments, by=group).document()
    if data.edits or data.deleted:
        warning = f"These are not the points of the original table: see {POINTS_FILE}."
        nodes = [Paragraph(f"Edited in the explorer. {warning}", "warning"), *nodes]
    if model != "line":
        curve = fit(**arguments, model=model).document()  # type: ignore[arg-type]
        nodes = [*nodes, Heading(curve.title), *curve.nodes]
    return page(Document(title, nodes), "shell").encode()


def points_csv(tables: Tables, question: Fields) -> bytes:
    """Return the points as CSV, with a column that marks any that are left out."""
    return _csv(_edited(tables, question))


def _edited(tables: Tables, question: Fields) -> Edited:
    return Edited(tables.scatter(question.part("choice")), question)


def _arguments(data: Edited) -> tuple[dict[str, Any], str | None]:
    """Name the data, and its group, such that the lines and commands of a report hold true."""
    source, names, left_out = data.base.source, data.names, data.left_out
    if data.edits or data.deleted:
        source = open_bytes(_csv(data), POINTS_FILE, decimal=".")
        names = tuple(source.names[list(dict.fromkeys(names)).index(name)] for name in names)
        left_out = np.flatnonzero(np.isin(_present(data), left_out)).tolist()
    x, y, *group = names
    return {"x": x, "y": y, "data": source, "exclude": left_out}, next(iter(group), None)


def _present(data: Edited) -> Rows:
    return np.setdiff1d(complete_rows(data.columns), np.array(data.deleted, np.intp))


def _csv(data: Edited) -> bytes:
    rows = _present(data)
    columns = {column.name: _series(column.take(rows)) for column in data.columns}
    if data.left_out:
        columns[distinct_names([*columns, "left_out"])[-1]] = np.isin(rows, data.left_out)
    write_table(pl.DataFrame(columns), file := io.BytesIO(), "csv")
    return file.getvalue()


def _series(column: Column) -> Any:
    if column.kind == "date":
        days = column.floats()
        if not np.nansum(days % 1):
            return to_polars(Column(column.name, days, "date"))
        if column.originals is None:
            return to_polars(column._replace(values=column.values + float(column.origin), origin=0))
    elif column.origin and not column.labels:  # More digits than a float holds.
        return [f"{rounded(written(column, v), 40):f}" if v == v else None for v in column.values]
    return to_polars(column)

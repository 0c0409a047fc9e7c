"""Draw a document as HTML that needs nothing from outside. Jinja escapes all of its text."""

import io
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple
from urllib.parse import quote

from jinja2 import Environment, StrictUndefined, Template

from covary.display.characters import printable
from covary.display.charts import Heatmap, Panels, Scatter
from covary.display.descriptions import describe
from covary.display.document import Detail, Document, Node
from covary.display.spelling import Voice, spell

_FIGURE_BYTES = 750_000  # For all the figures of a page.
_WIDE, _NARROW = (5.4, 3.9), (3.7, 3.1)  # Inches: small, so that text stays legible on a phone.


class Image(NamedTuple):
    """A figure, ready for an <img>, which keeps its styles and names apart from the page's."""

    source: str
    alt: str
    note: str


def page(document: Document, voice: Voice = "python") -> str:
    """Return a whole page."""
    return str(_parts().page(document.title, style_sheet(), fragment(document, voice)))


def fragment(document: Document, voice: Voice = "python") -> str:
    """Return the nodes in one <div class="covary">, for a page that has the style sheet."""
    nodes = list(_built(document.nodes))
    count = sum(len(_charts(node)) for node in nodes)

    def images(node: Node) -> list[Image]:
        charts = _charts(node)
        size = _NARROW if len(charts) > 1 else _WIDE
        return [_image(chart, voice, size, _FIGURE_BYTES // count) for chart in charts]

    return str(_parts().fragment(nodes, lambda text: spell(text, voice), images))


def notebook_view(document: Document) -> str:
    """Return the nodes with their styles, none of which reaches the notebook around them."""
    return f"<style>{style_sheet()}</style>{fragment(document)}"


@cache
def style_sheet() -> str:
    """Return the CSS of a fragment. Every rule is under .covary, and colours are inherited."""
    return _resource("report.css")


def _resource(name: str) -> str:
    return files("covary.display").joinpath(name).read_text("utf-8")


@cache
def _parts() -> Any:
    environment = Environment(
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.filters["kind"] = lambda node: type(node).__name__
    template: Template = environment.from_string(_resource("report.html.jinja"))
    return template.module


def _built(nodes: Sequence[Node]) -> Iterator[Node]:
    for node in nodes:
        yield from _built(node.build()) if isinstance(node, Detail) else [node]


def _charts(node: Node) -> Sequence[Scatter | Heatmap]:
    if isinstance(node, Panels):
        return node.charts
    return [node] if isinstance(node, Scatter | Heatmap) else []


def _image(chart: Scatter | Heatmap, voice: Voice, size: tuple[float, float], room: int) -> Image:
    """Draw an SVG that turns dark with the page, coarsening its bitmaps until it fits."""
    from covary.display.figures import write_figure
    from covary.display.figures.looks import ON_DARK

    dark = "".join(
        f'[style*="{part}: {light}"]{{{part}:{colour}!important}}'
        for light, colour in ON_DARK.items()
        for part in ("fill", "stroke")
    )
    scatter = isinstance(chart, Scatter)
    for dpi in (220, 140, 90, 50):
        file = io.BytesIO()
        write_figure(chart, file, "svg", voice, size=size if scatter else None, dpi=dpi)
        drawing = file.getvalue().decode()
        drawing = " ".join(drawing[drawing.index("<svg") :].split()).replace(
            "</svg>",
            f"<style>@media screen and (prefers-color-scheme:dark){{{dark}}}</style></svg>",
        )
        source = "data:image/svg+xml," + quote(drawing, safe="/:=;,+()!*")
        if len(source) <= room or "<image" not in drawing:
            break
    return Image(source, describe(chart, voice), chart.note if isinstance(chart, Scatter) else "")

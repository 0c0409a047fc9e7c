"""The options that say where a result goes."""

import json
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from covary.stats.result import Result


@dataclass(frozen=True)
class Output:
    """How to deliver a result."""

    as_json: Annotated[bool, typer.Option("--json", help="Print strict JSON and nothing else.")] = (
        False
    )

    def deliver(self, result: "Result", **extras: "Result") -> None:
        """Show a result, then any extras, which JSON holds under their names."""
        if self.as_json:
            parts = {name: extra.to_dict() for name, extra in extras.items()}
            typer.echo(json.dumps(result.to_dict() | parts, indent=2, allow_nan=False))
            return
        from covary.display.terminal import show

        document = result.document()
        more = [node for extra in extras.values() for node in extra.document().nodes]
        show(document._replace(nodes=[*document.nodes, *more]))

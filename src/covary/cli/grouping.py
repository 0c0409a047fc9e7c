"""Let commands share sets of options, each written once as a dataclass."""

import dataclasses
import functools
import inspect
from collections.abc import Callable
from typing import Any


def with_option_sets(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer each dataclass parameter as its fields, and hand the command the dataclass."""

    @functools.wraps(command)
    def flat(**values: Any) -> None:
        command(**_gathered(command, values))

    parameters = _flattened(command)
    flat.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    flat.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return flat


def _flattened(taker: Any) -> list[inspect.Parameter]:
    parameters = []
    for parameter in inspect.signature(taker).parameters.values():
        if dataclasses.is_dataclass(parameter.annotation):
            parameters += _flattened(parameter.annotation)
        else:
            parameters.append(parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY))
    return parameters


def _gathered(taker: Any, values: dict[str, Any]) -> dict[str, Any]:
    gathered = {}
    for name, parameter in inspect.signature(taker).parameters.items():
        kind: Any = parameter.annotation
        is_set = dataclasses.is_dataclass(parameter.annotation)
        gathered[name] = kind(**_gathered(kind, values)) if is_set else values[name]
    return gathered

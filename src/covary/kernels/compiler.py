"""Compile loops with Numba, but only once that pays.

Loading Numba takes longer than most jobs, so nothing imports it until a loop is
first called. Until then the callers run the same arithmetic on NumPy arrays.
"""

import threading
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

# Seconds spent in NumPy before a loop is compiled. It is less than loading takes,
# on the bet that a process that has done this much work will do more.
PATIENCE = 0.06

_unregistered: list[tuple[Callable[..., Any], Callable[..., Any]]] = []
_lock = threading.Lock()


def inlined(function: Function) -> Function:
    """Let compiled loops call this function on scalars; Python calls it on arrays."""
    return compiled_as(function)(function)


def compiled_as(scalar_form: Callable[..., Any]) -> Callable[[Function], Function]:
    """Give a function of arrays the form that it takes for one row in a compiled loop."""

    def record(function: Function) -> Function:
        _unregistered.append((function, scalar_form))
        return function

    return record


class Loop:
    """A plain loop over arrays, compiled on its first call and run without the GIL."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._compiled: Callable[..., Any] | None = None
        self._seconds_in_numpy = 0.0

    def pays(self, seconds_in_numpy: float) -> bool:
        """Say whether to compile for a job that would take NumPy about this long."""
        self._seconds_in_numpy += seconds_in_numpy
        return self._seconds_in_numpy > PATIENCE

    def __call__(self, *arguments: Any) -> Any:
        """Run the compiled loop."""
        if self._compiled is None:
            with _lock:
                self._compiled = self._compiled or _compile(self._function)
        return self._compiled(*arguments)


def _compile(function: Callable[..., Any]) -> Callable[..., Any]:
    import numba

    from covary.kernels.intrinsics import register

    while _unregistered:
        register(*_unregistered.pop())
    # Numba's cache misses a change to a helper in another file, but goes by this name.
    function.__qualname__ += f"_{_source_checksum():08x}"
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    with suppress(RuntimeError):  # No folder is writable: compile in each process.
        compiled.enable_caching()
    return compiled  # type: ignore[no-any-return]


@cache
def _source_checksum() -> int:
    files = sorted(Path(__file__).parent.glob("*.py"))
    return zlib.crc32(b"".join(file.read_bytes() for file in files))

"""What compiled loops need from Numba's extension API. Importing this loads Numba."""

from collections.abc import Callable
from typing import Any

from numba import types
from numba.extending import intrinsic, overload

from covary.kernels.double_double import product_error


def register(function: Callable[..., Any], scalar_form: Callable[..., Any]) -> None:
    """Make compiled calls of `function` run `scalar_form`, inlined so that loops vectorise."""
    options = {"forceinline": True, "error_model": "numpy"}
    overload(function, jit_options=options, strict=False)(lambda *_: scalar_form)


@intrinsic  # type: ignore[untyped-decorator]
def _fused_multiply_add(_context: Any, a: Any, b: Any, c: Any) -> Any:  # noqa: ARG001
    def emit(_target: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.fma(*arguments)

    return types.float64(types.float64, types.float64, types.float64), emit


register(product_error, lambda a, b, product: _fused_multiply_add(a, b, -product))

"""What compiled loops need from Numba's extension API. Importing this loads Numba."""

import logging
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils, event
from numba.extending import intrinsic, overload

from covary.kernels.double_double import product_error
from covary.kernels.lanes import prefetch


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Logs when one of covary's loops is not in Numba's cache, since that takes a while."""

    def on_start(self, compiling: Any) -> None:
        if compiling.data["dispatcher"].py_func.__module__.startswith("covary."):
            logging.getLogger("covary.compiler").info("Compiling for this machine, just once.")

    def on_end(self, compiling: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())


def register(function: Callable[..., Any], scalar_form: Callable[..., Any]) -> None:
    """Make compiled calls of `function` run `scalar_form`, inlined so that loops vectorise."""
    options = {"forceinline": True, "error_model": "numpy"}
    overload(function, jit_options=options, strict=False)(lambda *_: scalar_form)


@intrinsic  # type: ignore[untyped-decorator]
def _fused_multiply_add(_context: Any, a: Any, b: Any, c: Any) -> Any:  # noqa: ARG001
    def emit(_target: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.fma(*arguments)

    return types.float64(types.float64, types.float64, types.float64), emit


@intrinsic  # type: ignore[untyped-decorator]
def _prefetch(_context: Any, values: Any, row: Any) -> Any:  # noqa: ARG001
    def emit(target: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        array = target.make_array(values)(target, builder, arguments[0])
        address, word = builder.gep(array.data, [arguments[1]]), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [address.type, word, word, word])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, word(0), word(2), word(1)])  # To read, as data, into L2.

    return types.void(values, types.intp), emit


register(product_error, lambda a, b, product: _fused_multiply_add(a, b, -product))
register(prefetch, lambda values, row: _prefetch(values, row))

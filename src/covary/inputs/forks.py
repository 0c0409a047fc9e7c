"""Polars hangs in a forked child once its parent has used it, since its threads are not copied.

Such a child hands its Polars work to a fresh interpreter, which ends when the child does.
"""

import functools
import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from io import BufferedReader
from typing import Any, ParamSpec, TypeVar, cast

Parameters = ParamSpec("Parameters")
Answer = TypeVar("Answer")


class _Process:
    """What this process knows of Polars. A fork copies it, and the hooks below correct it."""

    polars_started = False
    stranded = False
    helper: Any = None
    lock = threading.Lock()


def stranded() -> bool:
    """Say whether Polars would hang in this process."""
    return _Process.stranded


def needs_polars(function: Callable[Parameters, Answer]) -> Callable[Parameters, Answer]:
    """Run a function where Polars works. Its arguments and its answer must pickle."""

    @functools.wraps(function)
    def routed(*arguments: Parameters.args, **options: Parameters.kwargs) -> Answer:
        if not _Process.stranded:
            return function(*arguments, **options)
        answer: Answer = _ask_helper(functools.partial(routed, *arguments, **options))
        return answer

    return routed


def _ask_helper(call: Callable[[], Any]) -> Any:
    import pickle
    from subprocess import PIPE, Popen

    request = pickle.dumps((os.getcwd(), call))  # noqa: PTH109
    with _Process.lock:
        # A pool's workers may not start processes through multiprocessing.
        command = [sys.executable, "-c", f"import {__name__} as forks; forks.serve()"]
        helper: Any = _Process.helper or Popen(command, stdin=PIPE, stdout=PIPE)
        _Process.helper = None  # If this call is interrupted, its answer must reach no other.
        helper.stdin.write(request)
        helper.stdin.flush()
        answer, error = pickle.load(helper.stdout)
        _Process.helper = helper
    if error:
        raise error
    return answer


def serve() -> None:
    """Make each call that comes in on standard input, and send back its answer or its error."""
    import pickle

    requests = cast(BufferedReader, sys.stdin.buffer)
    while requests.peek(1):
        try:
            folder, call = pickle.load(requests)
            os.chdir(folder)
            reply = pickle.dumps((call(), None))
        except Exception as error:
            reply = pickle.dumps((None, error))
        sys.stdout.buffer.write(reply)
        sys.stdout.buffer.flush()


def _before_fork() -> None:
    if "polars" in sys.modules:
        from pathlib import Path

        for name in Path("/proc/self/task").glob("*/comm"):  # Only Linux forks by default.
            with suppress(OSError):  # The thread has ended.
                _Process.polars_started |= name.read_bytes().startswith(
                    (b"polars-0", b"async-exec")
                )


def _in_child() -> None:
    _Process.stranded, _Process.helper = _Process.polars_started, None
    _Process.lock = threading.Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork, after_in_child=_in_child)

"""What the sources that stream share: reading ahead, a progress bar and a check on memory."""

import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from covary.errors import DataError

Answer = TypeVar("Answer")

QUIET_SECONDS = 1.0  # A job that ends sooner shows no bar.
_CALLS_AHEAD = 4
# Measured at the peak of a rank correlation, with its copies, keys and ranks.
_BYTES_A_CELL = 40


def read_ahead(calls: Iterable[Callable[[], Answer]]) -> Iterator[Answer]:
    """Yield the answer of each call, in order, while threads work on the next few."""
    pool = ThreadPoolExecutor(_CALLS_AHEAD)
    pending: deque[Future[Answer]] = deque()
    try:
        for call in calls:
            pending.append(pool.submit(call))
            if len(pending) > _CALLS_AHEAD:
                yield _answer(pending.popleft())
        while pending:
            yield _answer(pending.popleft())
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _answer(future: Future[Answer]) -> Answer:
    # Polars sets its signal handler to restart a wait with no time-out, hiding Ctrl-C.
    while not future.done():
        wait([future], timeout=0.2)
    return future.result()


@contextmanager
def progress(total: int | None) -> Iterator[Callable[[int], None]]:
    """Give a function that takes the rows read so far, and draws a bar if the job is long."""
    started = time.monotonic()
    bars: list[tuple[Any, Any]] = []

    def show(rows: int) -> None:
        if not bars and time.monotonic() - started >= QUIET_SECONDS and _on_a_terminal():
            from rich.console import Console
            from rich.progress import BarColumn, Progress, TimeRemainingColumn

            columns = "Reading", BarColumn(), "{task.completed:,.0f} rows", TimeRemainingColumn()
            bar = Progress(*columns, console=Console(stderr=True), transient=True)
            bars.append((bar, bar.add_task("", total=total, completed=rows)))
            stack.enter_context(bar)
        for bar, task in bars:  # The total is an estimate, and the bar has no end once past it.
            bar.update(task, completed=rows, total=total and max(total, rows + 1))

    with ExitStack() as stack:
        yield show


def _on_a_terminal() -> bool:
    return sys.stderr is not None and sys.stderr.isatty()


def free_memory() -> int:
    """Return how many bytes can be had: those of the machine, or of its container if fewer."""
    import psutil

    free = int(psutil.virtual_memory().available)
    for limit in ("memory.max", "memory/memory.limit_in_bytes"):
        with suppress(OSError, ValueError):
            allowed = int(Path("/sys/fs/cgroup", limit).read_text())
            free = min(free, allowed - psutil.Process().memory_info().rss)
    return free


def require_room(rows: int, columns: int, free: int) -> None:
    """Refuse to load columns that would not fit in memory."""
    if (needed := rows * columns * _BYTES_A_CELL) > free:
        raise DataError(
            f"This needs whole columns, and about {rows:,} rows take {needed / 1e9:,.1f} GB "
            f"of memory, but {free / 1e9:,.1f} GB is free. These work at any size: Pearson's r "
            "(correlate), least-squares fits (fit), groups and the Pearson matrix."
        )

"""Run independent pieces of work side by side."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

Piece = TypeVar("Piece")
Answer = TypeVar("Answer")


def thread_count() -> int:
    """Return how many threads to use: COVARY_THREADS if it is set, else the usable cores."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    cap = os.environ.get("COVARY_THREADS", "")
    return max(1, int(cap)) if cap.isdecimal() else cores or 1


def in_threads(
    work: Callable[[Piece], Answer], pieces: Sequence[Piece], *, worthwhile: bool = True
) -> list[Answer]:
    """Return `work` of each piece, in order.

    The pool lives for one call, so nothing is left to hang after a fork.
    """
    threads = min(thread_count(), len(pieces)) if worthwhile and len(pieces) > 1 else 1
    if threads == 1:
        return [work(piece) for piece in pieces]
    pool = ThreadPoolExecutor(threads)
    try:
        futures = [pool.submit(work, piece) for piece in pieces]
        # Polars sets its signal handler to restart a wait with no time-out, hiding Ctrl-C.
        while wait(futures, timeout=0.2).not_done:
            pass
    except KeyboardInterrupt:
        pool.shutdown(wait=False, cancel_futures=True)
        raise
    pool.shutdown()
    return [future.result() for future in futures]

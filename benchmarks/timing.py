"""Time covary and its peers side by side, after checking that they agree."""

import os
import platform
import subprocess
import sys
import time
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import numpy as np

COMMAND = str(Path(sys.executable).with_name("covary"))
TURN_SECONDS = 0.25


class Row(NamedTuple):
    """One job against one peer. The target is the least ratio of its time to covary's."""

    job: str
    seconds: float
    peer: str
    peer_seconds: float
    target: float | None = None


def best_times(calls, rounds=4, budget=6.0):
    """Return the best time of each call. They take turns, so that noise falls on all alike."""
    times = [[] for _ in calls]
    for _ in range(rounds):
        for call, taken in zip(calls, times, strict=True):
            # A turn outlasts the 0.1 s for which the last call's BLAS threads keep spinning.
            turn_ends = time.perf_counter() + TURN_SECONDS
            while sum(taken) < budget and (start := time.perf_counter()) < turn_ends:
                call()
                taken.append(time.perf_counter() - start)
    return [min(taken) for taken in times]


def race(job, ours, peers, *, rtol=1e-9, rounds=4):
    """Yield a row for each peer, given as {name: (call, target)}.

    Every call returns its answer, or None if it does another job and is only a yardstick.
    """
    answer = ours()
    for name, (call, _) in peers.items():
        if (theirs := call()) is not None:
            np.testing.assert_allclose(answer, theirs, rtol=rtol, err_msg=f"{job}: {name}")
    seconds, *others = best_times([ours, *(call for call, _ in peers.values())], rounds)
    for (name, (_, target)), peer_seconds in zip(peers.items(), others, strict=True):
        yield Row(job, seconds, name, peer_seconds, target)


def output_of(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def in_new_process(code):
    return output_of(sys.executable, "-c", code)


def duration(seconds):
    for unit, size in (("s", 1), ("ms", 1e-3), ("µs", 1e-6)):
        if seconds >= size or unit == "µs":
            return f"{float(f'{seconds / size:.3g}'):g} {unit}"
    return None


def print_table(rows):
    print("| Job | covary | Peer | Its time | Ratio | Target |\n|---|--:|---|--:|--:|---|")
    job = None
    for row in rows:
        ratio = row.peer_seconds / row.seconds
        target = (
            f"{row.target:.2g}×{'' if ratio >= row.target else ', missed'}" if row.target else ""
        )
        ours = ("", "") if row.job == job else (row.job, duration(row.seconds))
        cells = (
            *ours,
            row.peer,
            duration(row.peer_seconds),
            f"{ratio:,.{2 if ratio < 10 else 0}f}×",
        )
        print(f"| {' | '.join(cells)} | {target} |", flush=True)
        job = row.job


def machine():
    names = ("numpy", "numba", "scipy", "polars", "pandas", "statsmodels", "duckdb")
    libraries = ", ".join(f"{name} {version(name)}" for name in names)
    python = f"Python {platform.python_version()}"
    return (
        f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, {python}, {libraries}"
    )

"""Every function at four sizes, on inputs that nothing was tuned to.

`python -m benchmarks.width [WORD ...] [--most ROWS]` times the jobs whose names hold a word.
Each timing is in a child of this process, which has imported the libraries but called none.
Linux only: it forks, and reads peak memory from /proc.
"""

import argparse
import multiprocessing
import re
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import covary
from benchmarks.timing import duration, machine
from benchmarks.width_jobs import JOBS

SIZES = {"10": 10, "10³": 10**3, "10⁵": 10**5, "10⁷": 10**7}
LATER_SECONDS = 0.3


class Timing(NamedTuple):
    answer: Any
    first: float
    later: float
    megabytes: float


def _megabytes(field):
    return int(re.search(rf"{field}:\s+(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def _worth_another_call(times):
    """Go on past any call that loads the compiler, but never repeat one of several seconds."""
    return not times or (
        min(times) < 3 and (len(times) < 3 or sum(sorted(times)[:-1]) < LATER_SECONDS)
    )


def _measure(name, n, folder, side):
    call = JOBS[name][0](n, folder)[side]
    Path("/proc/self/clear_refs").write_text("5")  # Resets the peak.
    before, times = _megabytes("VmRSS"), []
    while _worth_another_call(times):
        start = time.perf_counter()
        answer = call()
        times.append(time.perf_counter() - start)
        if len(times) == 1:
            megabytes = _megabytes("VmHWM") - before
    return Timing(answer, times[0], min(times), megabytes)


def measure(*job):
    with multiprocessing.get_context("fork").Pool(1) as child:
        return child.apply(_measure, job)


def ratio(ours, theirs):
    text = (
        f"{theirs / ours:.{1 if theirs < 10 * ours else 0}f}"
        if theirs >= ours
        else f"{theirs / ours:.2f}"
    )
    return text if theirs >= ours else f"**{text}**"


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("words", nargs="*", default=[""])
    parser.add_argument("--most", type=float, default=max(SIZES.values()))
    asked = parser.parse_args()
    for name in covary.__all__:
        getattr(covary, name)
    print(f"{machine()}\n\n| Job | Peer | {' | '.join(SIZES)} | Peak MB |\n|---|---|{'--:|' * 5}")
    with tempfile.TemporaryDirectory() as folder:
        for name, (_, peer, most) in JOBS.items():
            if not any(word in name for word in asked.words):
                continue
            cells = []
            for n in (n for n in SIZES.values() if n <= min(most, asked.most)):
                ours, theirs = (measure(name, n, Path(folder), side) for side in (0, 1))
                if theirs.answer is not None:
                    np.testing.assert_allclose(ours.answer, theirs.answer, rtol=1e-4, err_msg=name)
                later, first = ratio(ours.later, theirs.later), ratio(ours.first, theirs.first)
                cells.append(f"{duration(ours.later)}: {later} / {first}")
            cells += [""] * (len(SIZES) - len(cells))
            memory = f"{ours.megabytes:,.0f} / {theirs.megabytes:,.0f}"
            print(f"| {name} | {peer} | {' | '.join(cells)} | {memory} |", flush=True)


if __name__ == "__main__":
    main()

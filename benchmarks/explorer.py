"""The time from a move of the pointer to the redrawn line and numbers, in Chromium."""

import shutil
import signal
import statistics
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.timing import COMMAND, Row

BUDGET = 0.030
MOVES = 150
PAUSE = 0.06  # Asking the page sooner would take up the thread that is being timed.

# Time each move from its event until the page has drawn the server's reply.
STOPWATCH = """() => {
  const plot = document.getElementById("plot");
  let started;
  window.times = [];
  window.addEventListener("pointermove", () => (started = performance.now()), true);
  plot.addEventListener("viewed", () => times.push((performance.now() - started) / 1000));
}"""


@contextmanager
def explorer(*arguments):
    """Run `covary explore`, and give its address."""
    command = [COMMAND, "explore", *map(str, arguments), "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.send_signal(signal.SIGINT)


def drag_times(page, address):
    """Drag a point in widening loops, out to where it is an outlier, with every switch on."""
    page.goto(address)
    page.wait_for_selector("#plot .curve")
    for switch in ("residuals", "squares", "centroid", "bands"):
        page.check(f"#show-{switch}")
    page.wait_for_timeout(500)
    box = page.locator('#plot [data-row="0"]').bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.evaluate(STOPWATCH)
    for move in range(1, MOVES + 1):
        reach = 10 + 1.5 * move
        page.mouse.move(x + reach * np.cos(move / 5), y + reach * np.sin(move / 5))
        time.sleep(PAUSE)
        while page.evaluate("times.length") < move:
            time.sleep(PAUSE)
    return page.evaluate("times")


def rows():
    rng = np.random.default_rng(2027)
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for n in (17, 200, 2000):
            x, file = rng.normal(10, 2, n), Path(folder, f"{n}.csv")
            table = np.column_stack([x, 3 + 0.5 * x + rng.normal(size=n)])
            np.savetxt(file, table, "%.3f", ",", header="x,y", comments="")
            with explorer(file) as address:
                times = drag_times(browser.new_page(), address)
            target = 1 if n <= 200 else None
            job = f"Drag update, {n:,} points"
            yield Row(f"{job}, median", statistics.median(times), "the budget", BUDGET, target)
            yield Row(f"{job}, 95th percentile", np.quantile(times, 0.95), "the budget", BUDGET)

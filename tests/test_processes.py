"""covary among threads, forks, signals and folders that it cannot write to."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import covary

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs fork and signals")

LARGE_JOB = """
import sys, numpy as np, covary
x = np.arange(3_000_000)
def job():
    return covary.correlate(x, -x, method="spearman").estimate, covary.fit(x, 2 * x).slope
"""


def python(code, **environment):
    command = [sys.executable, "-c", code]
    done = subprocess.run(
        command,
        capture_output=True,
        text=True,
        env=os.environ | environment,
        timeout=120,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def test_calls_from_several_threads():
    pairs = [np.random.default_rng(seed).normal(size=(2, 150_000)) for seed in range(6)]

    def job(pair):
        return covary.correlate(*pair, method="kendall").estimate, covary.fit(
            *pair, degree=2
        ).coefficients

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(job, pairs)) == list(map(job, pairs))


@posix_only
def test_calls_after_fork():
    code = """
import multiprocessing
from covary.inputs.examples import EXAMPLES
def on_a_file():
    path = EXAMPLES["penguins"].path
    result = covary.analyze("bill_length_mm", "bill_depth_mm", data=path, where="year > 2000")
    assert "species" in str(result) and result.to_dict()
    return result.n, len(covary.read(path))
job(), on_a_file()
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(pool.apply_async(job).get(15), pool.apply_async(on_a_file).get(15))
"""
    assert python(LARGE_JOB + code) == "(-1.0, 2.0) (342, 344)"


@posix_only
def test_a_date_in_words_is_read_after_fork():
    code = """
import multiprocessing, numpy as np, covary
def job():
    line = covary.fit(np.datetime64("2024-01-01") + np.arange(3), [0, 1, 2])
    return round(line.predict("Feb 2024").estimate)
covary.read("demo:penguins")
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(pool.apply_async(job).get(15))
"""
    assert python(code) == "31"


def test_compiles_where_no_cache_can_be_written():
    # With only a locator for notebooks, Numba finds no folder, as in a read-only install.
    code = "print(job(), 'numba' in sys.modules)"
    printed = python(LARGE_JOB + code, NUMBA_CACHE_LOCATOR_CLASSES="IPythonCacheLocator")
    assert printed == "(-1.0, 2.0) True"


@posix_only
def test_ctrl_c_does_not_wait_for_busy_threads():
    code = """
import threading, covary
from covary.cli import main
from covary.kernels.threads import in_threads
def forever(_):
    print("busy", flush=True)
    threading.Event().wait()
covary.correlate = lambda **_: in_threads(forever, [1, 2])
main(["correlate", "demo:five-points"])
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code], **pipes) as process:
        try:
            process.stdout.readline()
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == 130
        finally:
            process.kill()
        assert b"Traceback" not in process.stderr.read()

"""Run speed suites and print their tables: `python -m benchmarks [SUITE ...]`."""

import os
import sys
from importlib import import_module

# Where these pin OpenBLAS to an older kernel, NumPy would be timed unfairly.
for variable in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
    os.environ.pop(variable, None)

from benchmarks.timing import machine, print_table  # noqa: E402

SUITES = ("pairs",)

print(machine())
for suite in sys.argv[1:] or SUITES:
    print(f"\n## {suite}\n")
    print_table(import_module(f"benchmarks.{suite}").rows())

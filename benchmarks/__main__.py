"""Run speed suites and print their tables: `python -m benchmarks [SUITE ...]`."""

import sys
from importlib import import_module

from benchmarks.timing import machine, print_table

SUITES = (
    "pairs",
    "verdict",
    "groups",
    "matrix",
    "files",
    "large",
    "figures",
    "explorer",
    "commands",
)

print(machine())
for suite in sys.argv[1:] or SUITES:
    print(f"\n## {suite}\n")
    print_table(import_module(f"benchmarks.{suite}").rows())

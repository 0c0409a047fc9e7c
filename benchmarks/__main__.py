"""Run speed suites and print their tables: `python -m benchmarks [SUITE ...]`."""

import compileall
import sys
from importlib import import_module

import covary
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

compileall.compile_dir(covary.__path__[0], quiet=1)  # As pip has done for the peers.
print(machine())
for suite in sys.argv[1:] or SUITES:
    print(f"\n## {suite}\n")
    print_table(import_module(f"benchmarks.{suite}").rows())

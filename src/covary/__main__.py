"""Run the command as `python -m covary`."""

from covary.cli import run

run()

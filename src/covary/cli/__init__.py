"""The `covary` command: parse a request, call the API, show the result."""

from covary.cli.app import main, run

__all__ = ["main", "run"]

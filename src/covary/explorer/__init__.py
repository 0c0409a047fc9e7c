"""The explorer: one page on which to move points, served to this machine alone."""

from covary.explorer.server import serve
from covary.explorer.tables import Start

__all__ = ["Start", "serve"]

"""Tables in files."""

from covary.inputs.files.source import open_file

__all__ = ["open_file"]

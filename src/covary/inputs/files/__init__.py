"""Tables in files.

`formats` finds the table in a file and gives its cells. `plan` decides how each column writes its
values and reads blocks of cells so. `small` and `large` are the sources that put the two together.
"""

from covary.inputs.files.api import open_bytes, open_file, open_standard_input, read

__all__ = ["open_bytes", "open_file", "open_standard_input", "read"]

"""Tell a file's format by its first bytes, whatever its name says."""

import re
from collections.abc import Sequence

from covary.errors import DataError, Option, OptionError
from covary.inputs.files.content import Content
from covary.inputs.files.options import ReadOptions
from covary.inputs.files.table import Table

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_JSON = re.compile(
    rb'(?:\s*(?:```|//|#).*\n)*\s*(?:\{\s*["}]|\[\s*(?:[{\[]|\]\s*$|(?:"[^"]*"|[-\d.]+)\s*,))'
)
_MARKUP = re.compile(rb"(?i)\s*(?:<(?:!doctype|html|\?xml|table)|%PDF)")


def open_table(content: Content, options: ReadOptions, wanted: Sequence[str] = ()) -> Table:
    """Find the table in a file. Where there are several, `wanted` names columns of the one."""
    head = content.head(4096)
    if head.startswith(_WORKBOOKS):
        from covary.inputs.files.sheets import open_workbook

        return open_workbook(content, options, wanted)
    if options.sheet is not None:
        raise OptionError(Option("sheet", options.sheet), " applies only to a workbook.")
    if head.startswith(b"PAR1") and b"\0" in head:
        from covary.inputs.files.parquet import open_parquet

        return open_parquet(content)
    letters = head.lstrip(b"\xef\xbb\xbf\xff\xfe").replace(b"\0", b"")
    if not head.strip() and len(head) < 4096:
        raise DataError(f"{content.name!r} is empty.")
    if _MARKUP.match(letters):
        raise DataError(f"{content.name!r} is a web page, XML or PDF. Save its table as CSV.")
    if _JSON.match(letters):
        from covary.inputs.files.records import open_json

        return open_json(content, options)
    from covary.inputs.files.text import open_text

    return open_text(content, options, wanted)

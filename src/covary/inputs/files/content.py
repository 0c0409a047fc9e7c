"""The bytes of a file, a pipe or an upload."""

import io
import lzma
import math
import os
import signal
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from pathlib import Path
from typing import IO, NamedTuple

from polars.exceptions import PanicException, PolarsError

from covary.errors import DataError, Option

MAX_HELD_BYTES = 2**30  # Of a pipe, a workbook or JSON, which are read whole.
_COMPRESSIONS = {b"\x1f\x8b": "gzip", b"BZh91AY": "bz2", b"\xfd7zXZ": "lzma"}
_DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, PolarsError, PanicException)


class Content(NamedTuple):
    """Bytes that can be read again and again: those at a path, or those in hand."""

    name: str
    origin: Path | bytes

    @classmethod
    def at(cls, path: str) -> "Content":
        """Return the content of a file, or of a pipe, which can be read only once."""
        file = Path(os.path.expanduser(path))  # noqa: PTH111  Path's own raises on "~$book.xlsx".
        if not os.path.exists(file):  # noqa: PTH110  And Path's raises on a name too long.
            raise DataError(f"There is no file {path[:200]!r}.")
        if file.is_dir():
            pattern = str(Path(path) / "*.csv")
            raise DataError(f"{path!r} is a folder. Name a file, or several as {pattern!r}.")
        if file.is_file():
            return cls(path, file.resolve())
        with readable(path), file.open("rb") as pipe:
            return cls(path, read_whole(path, pipe))

    @property
    def size(self) -> int:
        """How many bytes are stored."""
        return len(self.origin) if isinstance(self.origin, bytes) else self.origin.stat().st_size

    @contextmanager
    def opened(self) -> Iterator[IO[bytes]]:
        """Open the content, decompressed."""
        with readable(self.name), ExitStack() as stack:
            origin = self.origin
            stream = io.BytesIO(origin) if isinstance(origin, bytes) else origin.open("rb")
            magic = stack.enter_context(stream).read(8)
            stream.seek(0)
            for start, module in _COMPRESSIONS.items():
                if magic.startswith(start):
                    stream = stack.enter_context(import_module(module).open(stream))
            yield stream

    def head(self, count: int) -> bytes:
        """Return the first bytes."""
        with self.opened() as stream:
            return stream.read(count)

    def whole(self) -> bytes:
        """Return all the bytes."""
        with self.opened() as stream:
            return read_whole(self.name, stream)


def read_whole(name: str, stream: IO[bytes]) -> bytes:
    """Return the rest of a stream, up to the limit."""
    if hasattr(signal, "siginterrupt"):  # Polars has a waiting read carry on through Ctrl-C.
        signal.siginterrupt(signal.SIGINT, True)
    held = io.BytesIO()
    while piece := stream.read(2**20):
        if held.write(piece) and held.tell() > MAX_HELD_BYTES:
            raise DataError(
                f"{name!r} is over {MAX_HELD_BYTES / 2**20:,.0f} MB, the limit for what must be "
                "read whole. Save it as a CSV or Parquet file, which can be of any size."
            )
    return held.getvalue()


def decode(name: str, data: bytes, encoding: str | None) -> tuple[str, str]:
    """Return the text, and the encoding that it was in."""
    if encoding is None and not data.isascii():
        from charset_normalizer import from_bytes

        usual = ["utf_8", "utf_16", "cp1252"]
        fits = from_bytes(data, cp_isolation=usual, threshold=math.inf, preemptive_behaviour=False)
        # Nearly any bytes are Windows-1252, and tables of numbers have no prose to judge by.
        best = min(fits, key=lambda fit: fit.encoding == "cp1252", default=None)
        encoding = best.encoding if best else None
    with readable(name):
        text = data.decode(encoding or "utf_8").removeprefix("\ufeff")
    if "\0" in text:
        raise _not_text(name)
    return text, encoding or "utf_8"


def _not_text(name: str) -> DataError:
    return DataError(
        f"{name!r} is binary, damaged or in another encoding. covary reads delimited text, xlsx, "
        "xls, ods, Parquet and JSON. If it is text, name its encoding, as in ",
        Option("encoding", "utf-16-le"),
        " or ",
        Option("encoding", "shift_jis"),
        ".",
    )


@contextmanager
def readable(name: str, *also: type[Exception]) -> Iterator[None]:
    """Turn a library's complaint about a file into a `DataError`."""
    damage: tuple[type[BaseException], ...] = (*_DAMAGE, *also)
    try:
        yield
    except UnicodeError:
        raise _not_text(name) from None
    except damage as error:
        if reason := getattr(error, "strerror", None):
            raise DataError(f"{name!r} cannot be read: {reason}.") from None
        reason = str(error).partition("\n")[0][:200].rstrip(".")
        raise DataError(f"{name!r} is damaged or cut short: {reason}.") from None

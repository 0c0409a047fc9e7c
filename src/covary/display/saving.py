"""Write files whole or not at all, and never over an input."""

import os
import secrets
import shutil
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import combinations
from pathlib import Path
from typing import BinaryIO

from covary.display.spelling import listing
from covary.errors import OptionError

FIGURE_FORMATS = ("png", "svg", "pdf")
PAGE_FORMATS = ("html", "htm")
TABLE_FORMATS = ("csv", "xlsx", "parquet")

Name = str | os.PathLike[str]
Writer = Callable[[BinaryIO], object]


def format_of(name: Name, formats: Collection[str]) -> str:
    """Return the format that a file's extension asks for, which must be one of these."""
    extension = Path(name).suffix.lower().removeprefix(".")
    if extension not in formats:
        allowed = listing([f".{known}" for known in formats], "or")
        raise OptionError(f"Cannot write {os.fspath(name)!r}: its name must end in {allowed}.")
    return extension


def require_writable(names: Sequence[Name], inputs: Iterable[Name | int] = ()) -> None:
    """Refuse to write where no file can go, over an input, or twice to one file."""
    inputs = list(inputs)
    for name in names:
        if obstacle := _obstacle(_real(name), inputs):
            raise OptionError(f"Cannot write {os.fspath(name)!r}: {obstacle}.")
    for one, other in combinations(names, 2):
        if _real(one) == _real(other) or _same_file(_real(one), _real(other)):
            raise OptionError(
                f"{os.fspath(one)!r} and {os.fspath(other)!r} are one file. Give each its own."
            )


def save(files: Sequence[tuple[Name, Writer]], inputs: Iterable[Name | int] = ()) -> None:
    """Write each file beside its place, and move them there once all are complete."""
    require_writable([name for name, _ in files], inputs)
    drafts: dict[Name, Path] = {}
    try:
        for name, write in files:
            path = _real(name)
            drafts[name] = path.with_name(f".covary-{secrets.token_hex(8)}")
            with drafts[name].open("xb") as file:
                if path.exists():
                    shutil.copymode(path, drafts[name])
                write(file)
        for name, draft in drafts.items():
            draft.replace(_real(name))
    except OSError as error:  # It would name the draft, or nothing.
        raise OSError(error.errno, error.strerror or str(error), os.fspath(name)) from error
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)


def _real(name: Name) -> Path:
    return Path(os.path.realpath(os.path.expanduser(name)))  # noqa: PTH111 - It allows "~a.csv".


def _obstacle(path: Path, inputs: Iterable[Name | int]) -> str:
    if any(_same_file(path, source) for source in inputs):
        return "the data is read from that file. Choose another name"
    if not path.parent.is_dir():
        return "its folder does not exist"
    if path.exists() and not path.is_file():
        return "it is not an ordinary file"
    if not all(os.access(place, os.W_OK) for place in (path.parent, path) if place.exists()):
        return "permission is denied"
    return ""


def _same_file(path: Path, other: Name | int) -> bool:
    """Compare with a path or an open descriptor, seeing through links and spellings."""
    try:
        return os.path.samestat(path.stat(), os.stat(other))  # noqa: PTH116
    except OSError:
        return False

"""What every result can do, given its document."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import Any, ClassVar

import numpy as np

from covary.display.document import Document


class Result(ABC):
    """A finished answer. It prints well, pickles and turns into plain data."""

    KEYS: ClassVar[tuple[str, ...]]  # The attributes that `to_dict` gives.

    @abstractmethod
    def document(self) -> Document:
        """Describe the result, once, for every front end to draw."""

    def to_dict(self) -> dict[str, Any]:
        """Return the result as plain data that is valid as strict JSON."""
        return self._plain(self.KEYS)

    def _plain(self, keys: Iterable[str]) -> dict[str, Any]:
        return {key: plain(getattr(self, key)) for key in keys}

    def __repr__(self) -> str:
        """Return the result as the terminal shows it."""
        from covary.display.terminal import plain_text

        return plain_text(self.document())


def plain(value: Any) -> Any:
    """Return a value as lists, dicts, strings, finite numbers and None."""
    if isinstance(value, Result):
        return value.to_dict()
    if isinstance(value, np.ndarray | np.generic):
        return plain(value.astype(str).tolist() if value.dtype.kind == "M" else value.tolist())
    if hasattr(value, "_asdict"):
        return plain(value._asdict())
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value

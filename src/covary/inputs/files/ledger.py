"""Add up the reports on a file's blocks: for the note, and for checks that need every row."""

from collections.abc import Sequence

from covary.errors import DataError
from covary.inputs.files.nines import Extremes
from covary.inputs.files.options import KEEP, ReadOptions
from covary.inputs.files.plan import Report
from covary.inputs.files.table import LineError, Remark
from covary.inputs.files.vocabulary import quoted

_NAMED = 3
_SKIPPED = {
    "total": ("a summary row", "summary rows"),
    "header": ("a repeated header", "repeated headers"),
    "note": ("a line of notes", "lines of notes"),
}


class Ledger:
    """What has been read so far, of one file or of several in turn."""

    def __init__(self, options: ReadOptions) -> None:
        self.options = options
        self.rows = 0
        self.name, self.unit, self.span = "", "line", 0
        self._files = 0
        self._remarks: dict[str, Remark] = {}
        self._words: dict[str, dict[str, None]] = {}
        self._notes: dict[str, dict[str, None]] = {}
        self._extremes: dict[str, Extremes] = {}
        self._nines_at: dict[tuple[str, float], tuple[str, str, int]] = {}

    def begin(self, name: str, unit: str) -> None:
        """Start on a file."""
        self.name, self.unit, self.span = name, unit, 0
        self._files += 1

    def add(self, report: Report) -> None:
        """Take in the next block."""
        for remark in report.remarks:
            first = self._remarks.get(remark.kind)
            first = first or remark._replace(rows=0, line=remark.line + self.span)
            self._remarks[remark.kind] = first._replace(rows=first.rows + remark.rows)
        for name, words in report.words.items():
            if len(known := self._words.setdefault(name, {})) <= _NAMED:
                known.update(dict.fromkeys(words))
        for name, notes in report.notes.items():
            for note in notes:
                self._notes.setdefault(note, {})[name] = None
        for name, extremes in report.extremes.items():
            self._extremes[name] = self._extremes.get(name, Extremes({})).merge(extremes)
            for code, line in extremes.nines.items():
                self._nines_at.setdefault((name, code), (self.name, self.unit, self.span + line))
        self.rows += report.rows
        self.span += report.span

    def located(self, error: LineError) -> DataError:
        """Return the error for trouble in the next block."""
        return error.located(self.name, self.unit, self.span)

    def refuse_nines(self) -> None:
        """Refuse a run of nines that lies far outside the rest of its column."""
        for name, extremes in self._extremes.items():
            if suspects := extremes.suspects():
                file, unit, line = self._nines_at[name, suspects[0]]
                codes = [f"{code:.15g}" for code in suspects]
                raise LineError(
                    line,
                    f"{name!r} holds {' and '.join(codes)}, far from its other values "
                    f"({extremes.low:g} to {extremes.high:g}) and probably a code for missing. "
                    "Drop it with ",
                    self.options.also_missing(*codes),
                    ", or keep it with ",
                    self.options.also_missing(KEEP),
                    ".",
                ).located(file, unit)

    def absorb(self, other: "Ledger") -> None:
        """Take in what another pass over the same rows found in its columns."""
        self._files, self._remarks, self.rows = other._files, other._remarks, other.rows
        self._words |= other._words
        for note, names in other._notes.items():
            self._notes.setdefault(note, {}).update(names)

    def notes(self, names: Sequence[str], skipped_above: Sequence[str]) -> list[str]:
        """Return what was skipped or assumed in reading these columns."""
        skipped = [*skipped_above]
        for kind, (one, many) in _SKIPPED.items():
            if remark := self._remarks.get(kind):
                rows = one if remark.rows == 1 else f"{remark.rows:,} {many}"
                skipped.append(rows + (self._where(remark) if kind == "total" else ""))
        notes = [f"Skipped {_listed(skipped)}."] if skipped else []
        if remark := self._remarks.get("kept"):
            notes.append(f"Kept what may be a total but does not add up{self._where(remark)}.")
        if remark := self._remarks.get("short"):
            rows = "a short row" if remark.rows == 1 else f"{remark.rows:,} short rows"
            notes.append(f"Took the last cells of {rows} as missing{self._where(remark)}.")
        for note, columns in self._notes.items():
            if used := [name for name in dict.fromkeys(names) if name in columns]:
                notes.append(note.format(_few(used)))
        return notes + self.losses(names)

    def losses(self, names: Sequence[str]) -> list[str]:
        """Return the notes about another table, and about words among these columns' numbers."""
        notes = []
        if remark := self._remarks.get("table"):
            notes.append(f"Stopped where another table begins{self._where(remark)}.")
        worded = [name for name in dict.fromkeys(names) if name in self._words]
        if words := list(dict.fromkeys(word for name in worded for word in self._words[name])):
            notes.append(f"Took {_few(words)} in {_few(worded)} as missing.")
        return notes

    def _where(self, remark: Remark) -> str:
        parts = [quoted(remark.label)] if remark.label else []
        if self._files == 1:
            parts.append(f"{'first on ' if remark.rows > 1 else ''}line {remark.line:,}")
        return f" ({', '.join(parts)})" if parts else ""


def _few(words: Sequence[str]) -> str:
    return _listed([*map(quoted, words[:_NAMED]), *["others"] * (len(words) > _NAMED)])


def _listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))

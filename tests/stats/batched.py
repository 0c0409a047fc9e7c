"""A source that streams a Polars dataframe in small batches, and refuses to load it whole."""

import pickle

from covary.inputs.column import Batch
from covary.inputs.memory import Memory
from covary.inputs.series import from_polars


class Batched(Memory):
    streams = True

    def __init__(self, *frames):
        super().__init__(frames[0].to_dict())
        self.frames, self.passes = frames, 0

    def load(self, names):
        raise AssertionError(f"{names} were loaded whole")

    def summarise(self, names, work, **_):
        self.passes += 1
        work, start = pickle.loads(pickle.dumps(work)), 0
        for frame in self.frames:
            columns = tuple(from_polars(name, frame[name]) for name in names)
            yield pickle.loads(pickle.dumps(work(Batch(columns, range(start, start + len(frame))))))
            start += len(frame)

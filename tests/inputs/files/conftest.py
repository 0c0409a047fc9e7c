import pytest

from covary.inputs.files import parquet, text


@pytest.fixture
def write(tmp_path):
    """Write text or bytes to a file, and return its path."""

    def write_file(content, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return str(path)

    return write_file


@pytest.fixture
def small_blocks(monkeypatch):
    """Have files of a few kilobytes read as large ones are."""
    for name, size in (("SMALL", 8_000), ("BLOCK", 3_000), ("EDGE", 2_000), ("SHARD", 9_000)):
        monkeypatch.setattr(text, f"{name}_BYTES", size)
    monkeypatch.setattr(parquet, "SMALL_CELLS", 100)
    monkeypatch.setattr(parquet, "BLOCK_CELLS", 700)
    monkeypatch.setattr(parquet, "SHARD_ROWS", 900)

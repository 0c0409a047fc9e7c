import pytest

from covary import OptionError
from covary.display.saving import save


def test_a_failure_leaves_every_file_as_it_was(tmp_path):
    (tmp_path / "old").write_text("kept")

    def fail(file):
        file.write(b"half")
        raise OSError

    with pytest.raises(OSError):  # noqa: PT011
        save([(tmp_path / "new", lambda file: file.write(b"whole")), (tmp_path / "old", fail)])
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"old": "kept"}


def test_a_replaced_file_keeps_its_links_and_stays_private(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch(0o600)
    link.symlink_to(real)
    save([(link, lambda file: file.write(b"new"))])
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (
        True,
        "new",
        0o600,
    )


def test_a_folder_is_refused(tmp_path):
    with pytest.raises(OptionError, match="not an ordinary file"):
        save([(tmp_path, print)])

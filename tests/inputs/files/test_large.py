"""Files read in blocks give the answers of files read whole."""

import gzip
import os
import pickle
import signal
import subprocess
import sys
import time

import numpy as np
import polars as pl
import pytest

import covary
from covary import DataError
from covary.inputs import streaming
from covary.inputs.files import large, open_file

pytestmark = pytest.mark.usefixtures("small_blocks")

_rng = np.random.default_rng(8)
X = (1e6 + _rng.normal(0, 10, 3000)).round(2)
Y = (X - 1e6 + _rng.normal(50, 10, 3000)).round(2)
FRAME = pl.DataFrame({"name": [f"r{k}" for k in range(3000)], "x": X, "y": Y})
LINES = FRAME.write_csv().splitlines()
R = np.corrcoef(X, Y)[0, 1]


def text(**changes):
    """The file, with lines replaced as in line_7="..."."""
    return "".join(f"{changes.get(f'line_{k}', line)}\n" for k, line in enumerate(LINES, 1))


UNTIDY = "Title\n\n" + text().replace(",", ";").replace(".", ",")
FORMS = {
    "plain": text(),
    "untidy": UNTIDY + f"Total;{X.sum():.0f};{Y.sum():.0f}\nSource: me",
    "total with no label": text() + f",{X.sum()},{Y.sum()}\n",
    "gzip": gzip.compress(text().encode()),
    "utf-16": text().encode("utf-16"),
    "carriage returns": text().replace("\n", "\r"),
    "aligned": text().replace(",", "  "),
    "late cp1252": text().replace("r2000,", "Zoë,").encode("cp1252"),
    "late thousands": text().replace(f",{X[2000]},", f',"{X[2000]:,}",'),
    "late quotes": text().replace("r2000,", '"a,\n1,2",').replace("r2500,", '5" pipe,'),
    "late header": text(line_1500=f"{LINES[1499]}\n{LINES[0]}"),
    "late notes": text(line_1500=f"{LINES[1499]}\n\n# note\n,,\nSubtotal,1e9,7e4"),
    "late second table": text() + "\nname,a,b\n" + "q,1,2\nr,3,5\n" * 900,
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_blocks_give_the_answer_of_the_whole(write, form):
    source = open_file(write(form))
    assert source.streams
    assert len(list(source.summarise(["x"], len))) > 5
    result = covary.correlate("x", "y", data=source)
    assert (result.n, result.dropped, result.estimate) == (3000, 0, pytest.approx(R, rel=1e-12))
    assert source.load(["y"]).columns[0].values.tolist() == Y.tolist()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("r,1000000,<5", "'y' holds '<5'"),
        ("r,1000000,inf", "'y' holds 'inf'"),
        ("r,1000000,-999", "'y' holds -999"),
        ("r,1000000,50%", "'y' holds '50%'"),
        ('r,1000000,"50,5"', "'y' holds '50,5'"),
        ("r,1000000,50,5", "it has 4 cells"),
        ("r,1000000,50,5\nr,1000000", "it has 4 cells"),
        ("name,a,b", "'a', 'b' stand where numbers should"),
    ],
)
def test_a_late_contradiction_is_refused_with_its_line(write, line, message):
    with pytest.raises(DataError, match=f"line 2,001: {message}"):
        covary.correlate("x", "y", data=write(text(line_2001=line)))


def test_late_points_among_decimal_commas_are_thousands(write):
    path = write(UNTIDY.replace(LINES[2000].replace(",", ";").replace(".", ","), "r;1;1.234"))
    assert covary.read(path)["y"][1999] == 1234


def test_a_cell_far_down_settles_what_the_first_leave_open(write):
    days = [f"{day:02}/02/2024,{k}\n" for day in range(1, 14) for k in range(90)]
    assert covary.read(write("d,v\n" + "".join(days)), missing="none")["d"][0].month == 2


def test_huge_integers_far_down_are_exact(write):
    path = write("x,y\n" + "1,2\n3,5\n" * 900 + f"{2**53 + 1},1\n" + "1,2\n3,5\n" * 900)
    assert open_file(path).frame(["x"])["x"][1800] == 2**53 + 1


@pytest.mark.parametrize("kept", [0, 10**6])
def test_rows_are_excluded_by_line_and_chosen_by_condition(write, run, monkeypatch, kept):
    monkeypatch.setattr(large, "_LINES_KEPT", kept)
    path = write(text(line_1000=f"\n\n{LINES[999]}"))
    words = "--exclude", "2503", "--where", "y > 40", "--json"
    result = run("correlate", path, "x", "y", *words).json
    keep = (Y > 40) & (np.arange(3000) != 2499)
    assert result["estimate"] == pytest.approx(np.corrcoef(X[keep], Y[keep])[0, 1], rel=1e-12)
    assert (result["exclude"], open_file(path).row_labels([2499])) == ([2499], ["r2499"])


def test_a_list_a_glob_parquet_and_a_lazy_frame(tmp_path):
    FRAME[:1000].write_csv(tmp_path / "part0.csv")
    FRAME[1000:1010].select("y", X="x").write_csv(tmp_path / "part1.csv", separator=";")
    FRAME[1010:].write_parquet(tmp_path / "part2.parquet")
    expected = np.polyfit(X[:-1] - 1e6, Y[:-1], 2)[0]
    for data in (sorted(tmp_path.iterdir()), tmp_path / "part*", FRAME.lazy()):
        result = covary.fit("x", "y", data=data, model="quadratic", exclude=[2999])
        assert result.coefficients[2] == pytest.approx(expected, rel=1e-9)
        assert str(pickle.loads(pickle.dumps(result))).count("2,999 pairs") == 1
    assert len(open_file(tmp_path / "part*").paths) == 3


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ("a,b\n1,2\n", "b.csv' differs from the first file"),
        ("x,y\n1,2\n2024-01-01,3\n", "b.csv', line 3"),
        ("x,y\n1000000,-999\n", "b.csv', line 2: 'y' holds -999"),
    ],
)
def test_a_bad_file_among_several_is_named(write, second, message):
    with pytest.raises(DataError, match=message):
        covary.correlate("x", "y", data=[write(text(), "a.csv"), write(second, "b.csv")])


@pytest.mark.parametrize("lazy", [False, True])
def test_whole_columns_are_refused_before_memory_runs_out(write, monkeypatch, lazy):
    monkeypatch.setattr(
        f"covary.inputs.{'lazy' if lazy else 'files.large'}.free_memory", lambda: 9999
    )
    data = FRAME.lazy() if lazy else write(text())
    with pytest.raises(DataError, match=r"needs whole columns.*Pearson's r"):
        covary.correlate("x", "y", data=data, method="spearman")
    assert covary.correlate("x", "y", data=data).n == 3000


@pytest.mark.parametrize(
    ("terminal", "seconds", "shown"), [(True, 0, True), (False, 0, False), (True, 99, False)]
)
def test_a_bar_shows_only_on_a_terminal_and_in_a_long_job(
    write, run, monkeypatch, terminal, seconds, shown
):
    monkeypatch.setattr(streaming, "QUIET_SECONDS", seconds)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    monkeypatch.setenv("TERM", "xterm")
    outcome = run("correlate", write(text()), "x", "y", "--json")
    assert outcome.json["n"] == 3000
    assert ("Reading" in outcome.err) == shown


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_ctrl_c_stops_a_wait_for_input(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    command = [sys.executable, "-m", "covary", "correlate", pipe]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process, pipe.open("wb"):
        time.sleep(0.3)
        process.send_signal(signal.SIGINT)
        try:
            assert b"Traceback" not in process.communicate(timeout=20)[1]
        finally:
            process.kill()

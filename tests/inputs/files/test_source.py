"""Lines, next steps and pickles of a file, and the command's options."""

import io
import pickle
import shlex
import sys
from pathlib import Path

import pytest

import covary
from covary import DataError
from covary.inputs.files import open_file, small

UNTIDY = """Title

name,x,y,secret
Al,1,4,hush

"B
o",3,2,hush
# no
Cy,4,1,hush
Di,5,-99.99,hush
Ed,8,0,hush
"""


def test_rows_are_known_by_their_lines(write):
    source = open_file(write(UNTIDY))
    assert source.lines(range(5)) == [4, 6, 9, 10, 11]
    assert source.positions([11, 6]) == [4, 1]
    assert source.row_labels([2]) == ["Cy"]
    with pytest.raises(DataError, match=r"Line 7 is not a row of data.*line 4 to line 11"):
        source.positions([7])


def test_the_command_excludes_by_line_and_takes_a_negative_code(write, run):
    words = "correlate", write(UNTIDY), "x", "y"
    assert "line 10: 'y' holds -99.99" in run(*words).err
    result = run(*words, "--missing", "-99.99", "--exclude", "6", "--json").json
    assert (result["n"], result["exclude"]) == (3, [1])


def test_a_next_step_runs_as_printed(write, run):
    path = write("-x;y y\n1.000;4\n3.000;-999\n4.000;1\n5.000;0\n", "my file.csv")
    source = open_file(path, decimal=",", missing=-999)
    python, shell = source.arguments(source.names)
    assert eval(f"covary.fit({python})").slope == pytest.approx(-0.001)
    assert run("fit", *shlex.split(shell), "--json").json["slope"] == pytest.approx(-0.001)


def test_standard_input(run, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"1 2\n2 4\n3 6\n")))
    assert run("fit", "-", "--json").json["slope"] == 2


def test_a_troubled_column_still_counts_as_numbers(write):
    with pytest.raises(DataError, match="line 3: 'y' holds '<1'"):
        covary.correlate(data=write("x,y\n1,2\n2,<1\n3,5\n"))


def test_a_result_outlives_its_file_and_leaks_no_other_column(write):
    path = write(UNTIDY)
    result = covary.fit("x", "y", data=path, missing=-99.99, exclude=[0])
    saved, printed = pickle.dumps(result), str(result)
    Path(path).unlink()
    assert b"hush" not in saved
    assert str(pickle.loads(saved)) == str(result) == printed
    assert "Skipped 1 line above the table" in pickle.loads(saved).note
    assert pickle.loads(saved).pair.source.row_labels([2]) == ["Cy"]


def test_a_small_file_is_parsed_once(write, monkeypatch):
    path = write(UNTIDY)
    source = open_file(path, missing=-99.99)
    Path(path).unlink()
    monkeypatch.delattr(small, "open_table")
    assert [len(column.values) for column in source.preview()] == [5] * 4
    assert source.load(["y"]).columns[0] is source.load(["x", "y"]).columns[1]


@pytest.mark.parametrize(
    "x", ["1 2 4", "1,2,4", "[1, 2, 4]", "1,0; 2,0; 4", "1,0 2,0 4,0", "$1 $2 $4", "1% 2% 4%"]
)
def test_typed_values_are_read_as_cells_are(run, x):
    assert run("fit", "--x", x, "--y", "−2 (4) -8", "--json").json["slope"] == -2


@pytest.mark.parametrize(
    ("x", "message"),
    [
        ("1 2 inf", "item 3: 'x' holds 'inf'"),
        ("1 2 -999", "--missing -999"),
        ("1,234 2,345 3,456", "--decimal ."),
        ("1,2, 3", "could split values"),
    ],
)
def test_typed_values_are_refused_as_cells_are(run, x, message):
    outcome = run("fit", "--x", x, "--y", "1 2 4")
    assert outcome.status == 1
    assert message in outcome.err

import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest

import covary

DATA = "x,y,g\n1,4,a\n3,2,a\n4,1,a\n5,0,b\n8,0,b\n9,2,b\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("data.csv").write_text(DATA)


def files():
    return sorted(path.name for path in Path().iterdir())


@pytest.mark.parametrize(
    "words",
    [["analyze"], ["correlate"], ["fit"], ["compare"], ["groups", "--by", "g"], ["matrix"]],
    ids=lambda words: words[0],
)
def test_each_command_saves_all_three_beside_pure_json(run, words):
    outcome = run(*words, "data.csv", "--json", "--plot=a.png", "--report=a.html", "--out=a.csv")

    assert outcome.json == run(*words, "data.csv", "--json").json
    assert Path("a.png").read_bytes().startswith(b"\x89PNG")
    assert Path("a.html").read_text("utf-8").startswith("<!doctype html>")
    assert pl.read_csv("a.csv").height > 0
    assert files() == ["a.csv", "a.html", "a.png", "data.csv"]


@pytest.mark.parametrize(
    ("kind", "words"),
    [("residuals", "Residual of y"), ("quantiles", "Normal quantile"), ("squares", "Sum of the")],
)
def test_the_kind_of_plot(run, kind, words):
    assert run("data.csv", "--plot", "a.SVG", "--plot-kind", kind).status == 0
    assert words in Path("a.SVG").read_text("utf-8")


def test_a_pdf_has_no_type_3_font(run):
    run("fit", "data.csv", "--plot", "a.pdf")
    pdf = Path("a.pdf").read_bytes()
    assert pdf.startswith(b"%PDF")
    assert b"/Type3" not in pdf


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--plot", "a.jpg"], ".png, .svg or .pdf"),
        (["--out", "a"], ".csv, .xlsx or .parquet"),
        (["--out", ""], ".csv, .xlsx or .parquet"),
        (["--out", "nowhere/a.csv"], "folder does not exist"),
        (["--plot-kind", "squares"], "goes with --plot"),
    ],
)
def test_a_wrong_name_is_refused_before_anything_is_written(run, words, message):
    outcome = run("fit", "data.csv", "--report", "a.html", *words)
    assert (outcome.status, outcome.out, files()) == (2, "", ["data.csv"])
    assert message in outcome.err


def test_a_result_with_no_picture_writes_nothing(run):
    outcome = run("critical-r", "8", "--report", "a.html", "--plot", "a.png")
    assert (outcome.status, files()) == (2, ["data.csv"])
    assert "no picture" in outcome.err


@pytest.mark.parametrize("name", ["data.csv", "sub/../data.csv", "soft.csv", "hard.csv"])
@pytest.mark.parametrize("command", ["fit", "matrix"])
def test_the_input_is_never_replaced(run, command, name):
    Path("sub").mkdir()
    Path("soft.csv").symlink_to("data.csv")
    Path("hard.csv").hardlink_to("data.csv")
    outcome = run(command, "data.csv", "--out", name)
    assert (outcome.status, Path(name).read_text()) == (2, DATA)
    assert "data is read from that file" in outcome.err


def test_nor_one_of_several_inputs(run):
    Path("data2.csv").write_text(DATA)
    outcome = run("fit", "data*.csv", "--out", "data2.csv")
    assert "data is read from that file" in outcome.err
    assert Path("data2.csv").read_text() == DATA


def test_nor_the_file_on_standard_input():
    with Path("data.csv").open() as file:
        command = [sys.executable, "-m", "covary", "fit", "-", "--out", "data.csv"]
        done = subprocess.run(command, stdin=file, capture_output=True, check=False)
    assert (done.returncode, Path("data.csv").read_text()) == (2, DATA)


@pytest.mark.parametrize(
    "make",
    [
        lambda: covary.analyze("x", "y", data="data.csv"),
        lambda: covary.fit("x", "y", data="data.csv", weights=[1] * 6).predict(2),
        lambda: covary.groups("x", "y", "g", data="data.csv"),
        lambda: covary.matrix("data.csv"),
        lambda: covary.steps("x", "y", data="data.csv"),
    ],
)
def test_nor_from_python_in_another_folder(make, tmp_path, monkeypatch):
    result = make()
    monkeypatch.chdir(tmp_path.parent)
    with pytest.raises(covary.OptionError, match="data is read from that file"):
        result.to_html(tmp_path / "data.csv")
    assert (tmp_path / "data.csv").read_text() == DATA


def test_two_outputs_never_share_a_file(run):
    Path("a.html").symlink_to("a.csv")
    outcome = run("fit", "data.csv", "--out", "a.csv", "--report", "a.html")
    assert (outcome.status, Path("a.csv").exists()) == (2, False)


def test_a_command_without_files_does_not_load_matplotlib():
    command = [sys.executable, "-X", "importtime", "-m", "covary", "data.csv"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "rich" in imports
    assert "matplotlib" not in imports
    assert "jinja2" not in imports


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx", "a.parquet"])
def test_a_write_that_fails_midway_is_told_and_leaves_the_old_file(name):
    resource = pytest.importorskip("resource")
    Path(name).write_text("old")
    done = subprocess.run(
        [sys.executable, "-B", "-m", "covary", "demo", "--out", name],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
        capture_output=True,
        text=True,
        check=False,
    )
    assert (done.returncode, done.stderr.count("\n")) == (1, 1), done.stderr
    assert name in done.stderr
    assert (files(), Path(name).read_text()) == ([name, "data.csv"], "old")

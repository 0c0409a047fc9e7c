import os
import subprocess
import sys

import polars as pl
import pytest

from covary.inputs.examples import EXAMPLES

PENGUINS = (EXAMPLES["penguins"].path, "bill_length_mm", "bill_depth_mm")


def in_new_process(*words, flags=(), **environment):
    command = [sys.executable, *flags, "-m", "covary", *map(str, words)]
    return subprocess.run(command, capture_output=True, env=os.environ | environment, check=False)


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_first_screen_fits_80_by_24(run, name):
    status, out, err = run("demo", name)
    lines = out.splitlines()
    assert (status, err) == (0, "")
    assert len(lines) <= 24
    assert max(len(line) for line in lines if "Next:" not in line) <= 80
    assert "\x1b" not in out
    assert all(part in out for part in ("Pearson's r", "Spearman's ρ", "R²", "└"))


def test_demo_of_the_quartet(run):
    sets = run("demo", "anscombe", "--json").json
    assert [round(result["pearson"]["estimate"], 2) for result in sets.values()] == [0.82] * 4
    assert "Anscombe (1973)" in run("demo", "anscombe").out


def test_an_ascii_locale_gets_ascii():
    done = in_new_process("demo", LC_ALL="C", PYTHONCOERCECLOCALE="0", PYTHONUTF8="0")
    assert (done.returncode, done.stderr) == (0, b"")
    assert done.stdout.isascii()
    assert b"Spearman's rho" in done.stdout


def test_the_main_job_loads_nothing_heavy():
    done = in_new_process(*PENGUINS, flags=("-X", "importtime"))
    loaded = {line.rpartition(b"|")[2].strip().decode() for line in done.stderr.splitlines()}
    assert "polars" in loaded
    assert not loaded & {"numba", "pandas", "matplotlib", "scipy.stats", "scipy.optimize"}


def test_names_are_text(run, tmp_path):
    names = ["[bold red]x[/]", "y\x1b[2J :smile:"]
    path = tmp_path / "odd.parquet"
    pl.DataFrame({names[0]: [1, 2, 3, 4], names[1]: [1, 3, 2, 5]}).write_parquet(path)
    for command in ("analyze", "fit", "correlate", "compare"):
        out = " ".join(run(command, path).out.split())
        assert names[0] in out
        assert "y\\x1b[2J :smile:" in out
    assert "\x1b" not in run(path, "nothing", "2").err


def test_columns_by_position(run):
    assert run("correlate", PENGUINS[0], 3, 4, "--json").json["y"] == "bill_depth_mm"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["nowhere.csv", "a", "b"], "nowhere.csv"),
        ([PENGUINS[0], "bill_lenght_mm", "year"], "Did you mean 'bill_length_mm'?"),
        ([PENGUINS[0], "zzz", "year"], "'species', 'island'"),
        (["correlate", PENGUINS[0], "sex", "year"], "--order"),
        (["--x", "1 1 1", "--y", "1 2 3"], "constant"),
        (["--x", "1 2 inf", "--y", "1 2 3"], "inf"),
        (["--x", "1 2", "--y", "1 2 3"], "lengths differ"),
        (["--x", "1", "--y", "1"], "Too few pairs"),
        (["critical-r", 2], "at least 3"),
        (["critical-r", 9, "--r", 1.2], "between -1 and 1"),
        (["demo", "iris"], "penguins"),
    ],
)
def test_refused_data_gets_one_message_and_exit_1(run, words, message):
    status, out, err = run(*words)
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert message in err


@pytest.mark.parametrize(
    "words",
    [
        ["fit"],
        ["--x", "1 2 3"],
        ["fit", *PENGUINS, "--model", "spline"],
        ["fit", *PENGUINS, "--degree", 11],
        ["fit", *PENGUINS, "--exclude", "four"],
        ["correlate", *PENGUINS, "--confidence-level", 95],
        ["--frobnicate"],
    ],
)
def test_a_wrong_call_exits_2(run, words):
    status, out, err = run(*words)
    assert (status, out) == (2, "")
    assert err


@pytest.mark.parametrize(
    ("words", "way_out"),
    [
        (["fitt", *PENGUINS], "Did you mean covary fit?"),
        (["regress", *PENGUINS], "covary --help"),
        ([*PENGUINS, "--predict", 3], "--predict goes with covary fit or covary steps."),
        ([*PENGUINS, "--method", "spearman"], "covary correlate"),
        (["--x", 1, 2, 3, "--y", 4, 5, 6], "quotes"),
        ([PENGUINS[0], "--x", "year", "--y", "body_mass_g"], "FILE X Y"),
        (["fit", *PENGUINS, "--model", "linear"], "'line'"),
        ([*PENGUINS, "--plot"], "covary analyze --help"),
    ],
)
def test_a_usual_mistake_gets_one_line_with_the_way_out(run, words, way_out):
    status, out, err = run(*words)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert way_out in err


def test_help_and_version(run):
    assert run("help", "fit").out == run("fit", "--help").out
    assert "..." not in run("help").out.partition("Commands:")[2]
    assert "critical-r" in run().out
    assert "--predict" in run("fit", "--help").out
    assert run("--version").out.startswith("covary 0.")

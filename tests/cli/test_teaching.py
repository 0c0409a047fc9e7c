import pytest

POINTS = ("--x", "1 3 4 5 8", "--y", "4 2 1 0 0")


@pytest.mark.parametrize(
    ("notation", "words"),
    [("text", "-77/134"), ("markdown", "## 2. Find the slope"), ("latex", r"-\frac{77}{134}")],
)
def test_steps_in_each_format(run, notation, words):
    outcome = run("steps", *POINTS, "--topic", "line", "--format", notation)
    assert outcome.status == 0
    assert words in outcome.out


def test_json_holds_fractions_as_text(run):
    figures = run("steps", "demo:three-points", "--topic", "derivation", "--json").json
    assert (figures["exact"]["slope"], figures["values"]["slope"]) == ("7/4", 1.75)


def test_a_report_is_written_beside_another_format(run, tmp_path):
    outcome = run("steps", *POINTS, "--format", "latex", "--report", tmp_path / "steps.html")
    assert outcome.out.startswith(r"\documentclass")
    assert "<mfrac>" in (tmp_path / "steps.html").read_text(encoding="utf-8")


def test_two_formats_are_a_wrong_call(run):
    assert run("steps", *POINTS, "--format", "latex", "--json").status == 2


def test_solutions_follow_the_same_exercise(run):
    problem = run("exercise", "--seed", 7).out
    solved = run("exercise", "--seed", 7, "--solutions").out
    assert solved.startswith(problem)
    assert "Σxy" in solved.removeprefix(problem)

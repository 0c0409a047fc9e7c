"""Every example in the README and the manual runs, and prints what it shows."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest

from covary.inputs.examples import EXAMPLES

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page):
    return re.findall(r"^```(\w*)\n(.*?)^```$", page.read_text(encoding="utf-8"), re.M | re.S)


def check_console(block, run):
    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
        program, *words = shlex.split(command, comments=True)
        if program == "cat":
            Path(*words).write_text(shown, encoding="utf-8")
            continue
        assert program == "covary"
        status, out, err = run(*words)
        assert (status != 0) == shown.startswith("covary:"), f"{command}\n{err}"
        matches = doctest.OutputChecker().check_output(shown or "...", out + err, FLAGS)
        assert matches, f"$ {command}\n{out}{err}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(EXAMPLES["penguins"].path, tmp_path)
    names = {}
    for language, block in blocks(page):
        assert language in ("console", "pycon", "sh", "text"), "Python examples are pycon blocks"
        if language == "console":
            check_console(block, run)
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(block, names, page.name, None, 0)
            report = []
            doctest.DocTestRunner(verbose=False, optionflags=FLAGS).run(
                test, out=report.append, clear_globs=False
            )
            assert not report, "".join(report)
            names = test.globs


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []

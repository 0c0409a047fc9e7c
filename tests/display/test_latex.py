import shutil
import subprocess

import pytest

import covary
from covary.display.document import Document
from covary.display.latex import latex
from covary.stats.steps import TOPICS

NAMES = r"50% of a_b & #1 {$x^2$} ~", r"\input{nothing} größe 身長"
DATA = dict(zip(NAMES, ([1, 3, 4, 5, 8], [4, 2, 1, 0, 0]), strict=True))


def test_names_stay_text():
    text = covary.steps(*NAMES, data=DATA).to_latex()
    assert r"50\% of a\_b \& \#1 \{\$x\textasciicircum{}2\$\} \textasciitilde{}" in text
    assert r"\textbackslash{}input\{nothing\} größe" in text


def test_every_topic_compiles(tmp_path):
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not installed")
    results = [covary.steps(*NAMES, data=DATA, topic=topic) for topic in TOPICS]
    results.append(covary.exercise(seed=1, solutions=True))
    nodes = [node for result in results for node in result.document().nodes]
    (tmp_path / "all.tex").write_text(latex(Document("All", nodes)), encoding="utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "all.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)
    assert done.returncode == 0, done.stdout[-1000:]
    assert b"Overfull" not in done.stdout

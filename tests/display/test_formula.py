from xml.etree import ElementTree

import pytest

from covary.display.formula import Formula


@pytest.mark.parametrize(
    ("notation", "text", "latex"),
    [
        ("r = [a + b]/√[c·d]", "r = (a + b) / √(c·d)", r"r &= \frac{a + b}{\sqrt{c\cdot d}}"),
        ("m = [1/2]/[-3]", "m = (1/2)/(-3)", r"m &= \frac{\frac{1}{2}}{-3}"),
        ("S_xy = (1/2)²", "Sxy = (1/2)²", r"S_{\mathrm{xy}} &= \left(\frac{1}{2}\right)^2"),
        ("x̄ ≈ 1.5e-9", "x̄ ≈ 1.5e-9", r"\bar{x} &\approx 1.5\times 10^{-9}"),
    ],
)  # fmt: skip
def test_one_notation_gives_text_and_latex(notation, text, latex):
    formula = Formula.of(notation)
    assert formula.as_text() == text
    assert formula.as_latex().splitlines()[1] == latex


def test_mathml_is_well_formed_and_escaped():
    math = ElementTree.fromstring(Formula.of("p < [x̄²]/√[S_xx]").as_mathml())
    fraction = math.find(".//mfrac")
    assert [part.tag for part in fraction] == ["msup", "msqrt"]
    assert "".join(math.itertext()) == "p<x‾2Sxx"


def test_lines_meet_at_their_relation_and_wrap_under_it():
    lines = Formula.of("x̄ = " + " + ".join(["1000"] * 9), "≈ 9").as_text(40).splitlines()
    assert [line[:6] for line in lines] == ["x̄ = 1", "      ", "  ≈ 9"]

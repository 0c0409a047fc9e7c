import pytest

import covary
from covary.stats.page_parts import apa_nodes, diagnostic_nodes, fit_apa_nodes

X, Y = [1, 3, 4, 5, 8], [4, 2, 1, 0, 0]


def sentence(nodes):
    return "*".join(nodes[-1].pieces)


# r = -0.88888, p = 0.043715 and the interval (-0.99267, -0.03066) are SciPy's.
@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (
            {},
            "There was a strong negative correlation between x and y, "
            "*r*(3) = −.89, 95% CI [−.99, −.03], *p* = .044.",
        ),
        ({"alternative": "greater"}, "no significant positive correlation"),
        ({"alternative": "less"}, "*p* = .022, one-tailed."),
        ({"null": -0.5}, "was not significantly different from −.5,"),
        ({"method": "spearman"}, "Spearman correlation between x and y, *r*ₛ(3) = −.97"),
        ({"control": [2, 1, 5, 3, 3]}, "controlling for control, *r*(2) = "),
    ],
)
def test_a_correlation_in_apa_style(options, expected):
    assert expected in sentence(apa_nodes(covary.correlate(X, Y, **options)))


def test_a_line_in_apa_style():
    # The slope is -77/134 with error 0.1709916, and t(3) reaches 3.182446.
    assert sentence(fit_apa_nodes(covary.fit(X, Y))) == (
        "In a linear regression, x was a significant predictor of y, *b* = −0.575, "
        "95% CI [−1.12, −0.0305], *t*(3) = −3.36, *p* = .044, *R*² = .79."
    )


def test_two_points_have_no_sentence_and_no_residuals():
    assert apa_nodes(covary.correlate([1, 2], [3, 5])) == []
    assert diagnostic_nodes(covary.fit([1, 2], [3, 5])) == []

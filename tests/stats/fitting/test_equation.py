import numpy as np
import pytest

import covary

MODELS = ["line", "quadratic", "quartic", "exponential", "power", "logarithmic", "robust"]
XS = {
    "small": np.linspace(0.5, 9, 14),
    "years": np.arange(2010.0, 2024),
    "seconds": 1.79e9 + np.arange(14.0) / 8,
    "tiny": np.linspace(1e-9, 3e-9, 14),
    "huge": np.linspace(1e30, 9e30, 14),
}
YS = {
    "growth": lambda t, noise: 5 * np.exp(4 * t + noise),
    "decay": lambda t, noise: 900 * np.exp(-9 * t + noise),
    "offset": lambda t, noise: 1e7 + t + noise,
}


def evaluate(equation, x):
    right = equation.split(" = ")[1].replace("^", "**")
    return eval(right, {"x": x, "ln": np.log, "exp": np.exp})


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("y_shape", YS)
@pytest.mark.parametrize("x_shape", XS)
def test_the_printed_equation_reproduces_the_fit(x_shape, y_shape, model):
    x = XS[x_shape]
    y = YS[y_shape](np.linspace(0, 1, 14), np.random.default_rng(0).normal(0, 0.1, 14))
    curve = covary.fit(x, y, model=model)
    assert np.abs(evaluate(curve.equation, x) - curve.fitted).max() <= np.ptp(y) / 1000


def test_a_centre_is_used_only_where_it_saves_digits():
    y = [31.2, 33.9, 35.1, 34.6, 36.8, 40.3, 41.0, 45.7, 39.2, 44.8, 52.6, 58.1]
    assert "(x - 2020)^4" in covary.fit(range(2012, 2024), y, model="quartic").equation
    assert "(" not in covary.fit(range(12), y, model="quartic").equation

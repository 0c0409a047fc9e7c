import pytest

from covary.kernels import compiler


@pytest.fixture(params=["numpy", "compiled"])
def driver(request, monkeypatch):
    """Run a test once without the compiler and once with it."""
    monkeypatch.setattr(compiler, "PATIENCE", 0 if request.param == "compiled" else float("inf"))

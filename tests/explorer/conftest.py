import httpx
import pytest

from benchmarks.explorer import explorer


@pytest.fixture(scope="session")
def address():
    """The address of an explorer that starts on the five points."""
    with explorer("demo:five-points") as printed:
        yield printed


@pytest.fixture
def client(address):
    with httpx.Client(base_url=address, trust_env=False, timeout=60) as opened:
        yield opened

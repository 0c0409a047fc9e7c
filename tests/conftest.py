import json
import os
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from covary.cli import main
from tests.browser import browser, visit  # noqa: F401 - Fixtures for all tests.

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture
def reference_data():
    """The folder of public reference data, which is not part of the project."""
    folder = os.environ.get("COVARY_REFERENCE_DATA")
    if not folder:
        pytest.skip("COVARY_REFERENCE_DATA does not name the folder of reference data")
    return Path(folder)


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out, parse_constant=lambda word: pytest.fail(f"{word} in JSON"))


@pytest.fixture
def run(capsys):
    """Run the command in this process."""

    def run_command(*words):
        with pytest.raises(SystemExit) as stop:
            main([str(word) for word in words])
        return Outcome(stop.value.code, *capsys.readouterr())

    return run_command


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """Where everything is meant to be installed, a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("COVARY_NO_SKIPS"):
        report.outcome = "failed"
    return report

"""Fixtures for tests in a real browser."""

import shutil
from typing import Any, NamedTuple

import pytest


class Visit(NamedTuple):
    """An open page, with the errors it has logged and the addresses it has asked for."""

    page: Any
    errors: list[str]
    requests: list[str]

    def scrolls_sideways(self):
        return self.page.evaluate("document.documentElement.scrollWidth > window.innerWidth")


# Playwright keeps an event loop running, which later modules must not inherit.
@pytest.fixture(scope="module")
def browser():
    """The Chromium on PATH."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("there is no chromium on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program)
        yield chromium
        chromium.close()


@pytest.fixture
def visit(browser):
    """Open an address in a fresh window. Options are those of Playwright's `new_context`."""
    contexts = []

    def open_page(address, width=1100, height=800, **options):
        contexts.append(browser.new_context(viewport={"width": width, "height": height}, **options))
        page, errors, requests = contexts[-1].new_page(), [], []
        page.on("console", lambda line: line.type == "error" and errors.append(line.text))
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(address)
        return Visit(page, errors, requests)

    yield open_page
    for context in contexts:
        context.close()

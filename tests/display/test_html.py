import re

import numpy as np
import pytest

import covary
from covary.display.document import Check, Checks, Document
from covary.display.html import fragment

SCRIPT = '<script>alert("x")</script>'
BRIGHTNESS = """() => {
  const image = document.images[0], canvas = document.createElement("canvas");
  const pen = canvas.getContext("2d");
  pen.drawImage(image, 0, 0);
  return pen.getImageData(1, 1, 1, 1).data[0];
}"""


@pytest.fixture
def report(run, tmp_path):
    def written(*words):
        path = tmp_path / "report.html"
        assert run(*words, "--report", path).status == 0
        return path.as_uri()

    return written


@pytest.mark.parametrize(
    "words",
    [
        ("demo",),
        ("compare", "demo:anscombe-2"),
        ("fit", "demo:five-points", "--predict", "6"),
        ("matrix", "demo:penguins"),
        ("steps", "demo:five-points"),
    ],
    ids=lambda words: words[0],
)
def test_the_page_is_whole_quiet_and_fits_a_phone(report, visit, words):
    address = report(*words)
    seen = visit(address, width=375)

    assert seen.errors == []
    assert [url for url in seen.requests if not url.startswith("data:")] == [address]
    assert not seen.scrolls_sideways()
    images = seen.page.evaluate("[...document.images].map(i => [i.naturalWidth, i.alt.length])")
    assert bool(images) == (words[0] != "steps")
    assert all(width > 100 and alt > 40 for width, alt in images)


def test_the_analysis_has_every_part(report, visit):
    page = visit(report("demo:anscombe-3")).page

    assert "Outlier at line 4" in page.inner_text(".covary-advice")
    assert page.inner_text(".covary-advice code").startswith("covary ")
    assert "No outliers" in page.inner_text("li:has(.covary-failed)")
    assert page.locator(".covary-passed").count() > 0
    assert "11 pairs" in page.inner_text("body")
    assert "(9) = " in page.inner_text("blockquote")
    assert "Ringed: line 4" in page.get_attribute("img", "alt")


def test_dark_mode_darkens_the_page_and_its_figures_but_not_the_print(report, visit):
    page = visit(report("demo:five-points"), color_scheme="dark").page
    background = "getComputedStyle(document.documentElement).backgroundColor"

    assert page.evaluate(background) == "rgb(22, 24, 28)"
    assert page.evaluate(BRIGHTNESS) == 22
    page.emulate_media(media="print")
    assert page.evaluate(background) == "rgb(255, 255, 255)"


def test_names_stay_text_and_long_ones_wrap(visit, tmp_path):
    long = '"><img src=x onerror=alert(1)>' + "W" * 200
    table = {SCRIPT: [1, 2, 3, 4, 5, 6], long: [2, 1, 4, 3, 7, 5], "g": ["</svg>", "</td>&lt;"] * 3}
    covary.analyze(SCRIPT, long, by="g", data=table).to_html(tmp_path / "page.html")
    seen = visit((tmp_path / "page.html").as_uri(), width=375)

    assert seen.page.inner_text("h1") == seen.page.title() == f"{long} against {SCRIPT}"
    assert "</td>&lt;" in seen.page.inner_text("table")
    assert seen.page.locator("script, [onerror]").count() == 0
    assert seen.page.evaluate("[...document.images].every(image => image.naturalWidth)")
    assert seen.errors == []
    assert not seen.scrolls_sideways()


def test_the_notebook_view_restyles_nothing_around_it(visit):
    page = visit("about:blank").page
    host = "<h2>a</h2><p>b<code>c</code></p><table><tr><td>d</table><dl><dt>e</dl><svg></svg>"
    page.set_content(f"<div id=host>{host}</div><div id=cell></div>")
    styles = """[document.documentElement, document.body, ...document.querySelectorAll("#host *")]
      .map(e => getComputedStyle(e))
      .map(s => [...s].filter(p => !/height|size|origin/.test(p))
      .map(p => s.getPropertyValue(p)))"""
    before = page.evaluate(styles)

    view = covary.fit([1, 3, 4, 5, 8], [4, 2, 1, 0, 0])._repr_html_()
    page.evaluate("view => cell.innerHTML = view", view)

    assert "Slope" in page.inner_text("#cell")
    assert page.evaluate(styles) == before


@pytest.mark.parametrize("n", [600, 20_000, 300_000])
def test_the_page_stays_under_a_megabyte(n):
    x, y = np.random.default_rng(n).uniform(1, 2, (2, n))
    assert len(covary.fit(x, y).to_html().encode()) < 1_000_000


def test_the_page_draws_every_row_of_a_large_analysis():
    x, y = np.random.default_rng(0).normal(size=(2, 30_000))
    assert re.search(r'alt="([^,]*,\d+) points', covary.analyze(x, y).to_html())[1].endswith(
        "30,000"
    )


def test_a_check_says_its_outcome_in_words():
    checks = Checks([Check("A", True, "a"), Check("B", False, "b"), Check("C", None, "c")])
    words = re.sub("<.*?>", "", fragment(Document("", [checks]))).split()
    assert " ".join(words) == "✓ passed A a ✗ failed B b ? not judged C c"

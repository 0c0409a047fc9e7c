import json
import re
from pathlib import Path

import numpy as np
import pytest

import covary

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=20_000)

X, Y = [1, 3, 4, 5, 8], [4, 2, 1, 0, 0]


@pytest.fixture
def opened(visit, address):
    """The page, once it shows the five points. It must log no fault and stay on its server."""
    visits = []

    def open_page(*size, **options):
        visits.append(visit(address, *size, **options))
        shows(visits[-1].page, X, Y)
        return visits[-1]

    yield open_page
    for seen in visits:
        assert [error for error in seen.errors if "status of 422" not in error] == []
        assert all(url.startswith((address, "blob:")) for url in seen.requests)


@pytest.fixture
def page(opened):
    return opened().page


def value(page, name):
    return json.loads(page.get_attribute(f"#{name}", "data-value"))


def shows(page, x, y, model="line"):
    """Wait for the page to hold the numbers that the library gives for these points."""
    fit = covary.fit(x, y, model=model)
    expect(page.locator("#n")).to_have_text(str(len(x)))
    expect(page.locator("#equation")).to_contain_text(fit.equation)
    assert value(page, "equation") == pytest.approx(fit.coefficients, rel=1e-12)
    assert value(page, "rSquared") == pytest.approx(fit.r_squared, rel=1e-12)
    assert value(page, "r") == pytest.approx(covary.correlate(x, y).estimate, rel=1e-12)


def centre(locator):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])


def point(page, row):
    return centre(page.locator(f'#plot [data-row="{row}"]'))


def selected(page):
    return [float(page.input_value(f"#selected-{name}")) for name in "xy"]


def upload(page, text, name="table.csv"):
    page.click("#choose-data")
    file = {"name": name, "mimeType": "text/csv", "buffer": text}
    page.set_input_files("#file", file)


def test_add_drag_delete_undo_and_reset(page):
    first, last = point(page, 0), point(page, 4)
    page.mouse.click(last[0], first[1])
    shows(page, [*X, 8], [*Y, 4])

    page.mouse.move(*last)
    page.mouse.down()
    page.mouse.move(point(page, 3)[0], point(page, 1)[1], steps=8)
    shows(page, [1, 3, 4, 5, 5, 8], [4, 2, 1, 0, 2, 4])  # Before the button is let go.
    page.mouse.up()
    expect(page.locator("#plot .start")).to_have_count(1)

    page.mouse.click(*point(page, 0))
    page.click("#delete")
    shows(page, [3, 4, 5, 5, 8], [2, 1, 0, 2, 4])
    page.click("#undo")
    page.click("#undo")
    shows(page, [*X, 8], [*Y, 4])
    page.click("#reset")
    shows(page, X, Y)


def test_the_keyboard_does_the_same(page):
    page.focus("#plot")
    for key in ("n", "n", "Shift+ArrowUp"):
        page.keyboard.press(key)
    x, y = selected(page)
    assert (x, y > 2) == (3, True)
    shows(page, X, [4, y, 1, 0, 0])
    page.keyboard.press("Delete")
    page.keyboard.press("Enter")
    x, y = selected(page)
    shows(page, [1, 4, 5, 8, x], [4, 1, 0, 0, y])
    for _ in range(3):
        page.keyboard.press("Control+z")
    shows(page, X, Y)


def test_a_finger_does_the_same_on_a_phone_in_the_dark(opened):
    seen = opened(375, 700, has_touch=True, is_mobile=True, color_scheme="dark")
    page = seen.page
    start, end = point(page, 0), point(page, 1)
    screen = page.context.new_cdp_session(page)
    for kind, y in (("touchStart", start[1]), ("touchMove", start[1] + 30), ("touchMove", end[1])):
        touches = [{"x": start[0], "y": y}]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    shows(page, X, [2, 2, 1, 0, 0])
    page.touchscreen.tap(point(page, 4)[0], point(page, 1)[1])
    shows(page, [*X, 8], [2, 2, 1, 0, 0, 2])
    for mode, drawn in (("steps", "math"), ("guess-line", ".squares"), ("guess-r", ".point")):
        assert not seen.scrolls_sideways()
        page.click(f'nav a[href="#{mode}"]')
        page.wait_for_selector(f'[data-mode="{mode}"] {drawn}')
    assert not seen.scrolls_sideways()


def test_a_slow_reply_never_replaces_a_newer_one(page):
    held = []
    page.route("**/api/view", lambda route: held.append(route), times=1)
    page.select_option("#model", "cubic")
    page.select_option("#model", "quadratic")
    page.wait_for_timeout(300)
    held[0].continue_()
    shows(page, X, Y, "quadratic")
    page.wait_for_timeout(300)
    shows(page, X, Y, "quadratic")


def test_the_switches_draw_their_layers(page):
    for switch, drawn in (("residuals",) * 2, ("squares",) * 2, ("bands", "prediction")):
        expect(page.locator(f"#plot .{drawn}")).to_have_count(0)
        page.check(f"#show-{switch}")
        expect(page.locator(f"#plot .{drawn}")).to_have_count(1)
    page.check("#show-centroid")
    across = (point(page, 4) - point(page, 0)) / [7, -4]
    expected = point(page, 0) + across * [4.2 - 1, 1.4 - 4]
    assert centre(page.locator("#plot .centroid")) == pytest.approx(expected, abs=1)


def test_an_outlier_is_marked_left_out_and_put_back(page):
    page.click("#choose-data")
    page.click("text=Anscombe's set 3")
    page.click("text=Leave out 1 outlier")
    expect(page.locator("#r")).to_contain_text("0.9999")
    expect(page.locator("#plot .left-out")).to_have_count(1)
    page.click("text=Put back 1 point")
    expect(page.locator("#r")).to_have_text("0.816")
    assert centre(page.locator("#plot .flagged")) == pytest.approx(point(page, 2), abs=1)


def test_a_group_that_reverses_the_story_is_chosen_until_it_is_put_away(page):
    page.click("#choose-data")
    page.click("text=Palmer penguins")
    expect(page.locator("#legend")).to_contain_text("Adelie (r = 0.391)")
    expect(page.locator("#findings")).to_contain_text("0.528")
    page.select_option("#group-name", "")
    expect(page.locator("#legend")).to_be_empty()
    expect(page.locator("#r")).to_have_text("-0.235")


def test_an_untidy_file_opens_and_its_labels_stay_text(page):
    name = "<img src=x onerror=alert(1)>"
    rows = ["Versuch 7", "", f"Größe;{name};Art", "1,5;2;<b>a</b>", "2,5;NA;<b>a</b>"]
    rows += ["3,5;5,5;b", "4,5;6;b", "6;9;<b>a</b>", "7;8;b"]
    upload(page, "\r\n".join(rows).encode("cp1252"), "<i>lab.csv")
    line = covary.fit([1.5, 3.5, 4.5, 6, 7], [2, 5.5, 6, 9, 8]).coefficients
    expect(page.locator("#equation")).to_contain_text(name)
    assert value(page, "equation") == pytest.approx(line)
    expect(page.locator("#note")).to_contain_text("Dropped 1 row")
    page.select_option("#group-name", "Art")
    expect(page.locator("#legend")).to_contain_text("<b>a</b>")
    page.click("nav >> text=Steps")
    expect(page.locator("#working")).to_contain_text(f"y is {name}")
    assert page.locator("main img, main i, #legend b, #findings b").count() == 0


def test_pasted_cells_can_be_asked_a_question_and_answered(page):
    page.click("#choose-data")
    page.fill("#cells", "day\tsold\n01/02/2020\t1\n03/02/2020\t5\n05/02/2020\t9\n07/02/2020\t13")
    page.click("#use-cells")
    page.click("text=Use dates: dmy")
    expect(page.locator("#n")).to_have_text("4")
    assert value(page, "equation")[1] == pytest.approx(2)
    expect(page.locator("#plot")).to_contain_text("2020-02-0")


def test_a_file_can_be_dropped_on_the_page(page):
    transfer = page.evaluate_handle("""() => {
        const transfer = new DataTransfer();
        transfer.items.add(new File(["x,y\\n3,1\\n5,6\\n7,8\\n"], "three.csv"));
        return transfer;
    }""")
    page.dispatch_event("main", "drop", {"dataTransfer": transfer})
    shows(page, [3, 5, 7], [1, 6, 8])


def test_a_bad_file_gives_a_message_and_loses_nothing(page):
    page.mouse.click(point(page, 4)[0], point(page, 0)[1])
    upload(page, b"PK\x03\x04 this is no workbook", "broken.xlsx")
    expect(page.locator("#refusal")).to_contain_text("broken.xlsx")
    page.click("#close-dialog")
    page.select_option("#model", "quadratic")
    shows(page, [*X, 8], [*Y, 4], "quadratic")


def test_too_few_points_and_a_vertical_stack_give_a_message_and_lose_nothing(page):
    page.click("#choose-data")
    page.click("text=Empty plot")
    expect(page.locator("#message")).to_contain_text("Add 3.")
    middle = centre(page.locator("#plot"))
    for down in (-60, 0):
        page.mouse.click(middle[0], middle[1] + down)
    expect(page.locator("#message")).to_contain_text("Add 1 more.")
    page.mouse.click(middle[0], middle[1] + 60)
    expect(page.locator("#message")).to_contain_text("'x' is constant")
    expect(page.locator("#plot .point")).to_have_count(3)
    page.fill("#selected-x", "9")
    page.press("#selected-x", "Enter")
    expect(page.locator("#r")).to_contain_text("-0.8")
    for _ in range(5):
        page.click("#undo")
    shows(page, X, Y)


def test_the_steps_and_downloads_are_of_the_edited_points(page):
    page.mouse.click(point(page, 4)[0], point(page, 0)[1])
    saved = {}
    for name in ("points", "report"):
        with page.expect_download() as download:
            page.click(f"#download-{name}")
        saved[name] = Path(download.value.path()).read_text(encoding="utf-8")
    table = np.loadtxt(saved["points"].splitlines(), delimiter=",", skiprows=1)
    assert table.T.tolist() == [[*X, 8], [*Y, 4]]
    assert covary.fit(*table.T).equation in saved["report"]
    page.click("nav >> text=Steps")
    expect(page.locator("#working tr").last).to_have_text(re.compile(r"Sum\s*29\s*11\s*46\s*179"))


def test_guess_the_line(page):
    page.click("nav >> text=Guess the line")
    page.wait_for_selector("#line-plot .squares")
    page.click("#own-line")
    expect(page.locator("#guess-ss")).to_have_text("13")  # The level line y = 2.
    page.mouse.move(*(start := centre(page.locator(".handle").first)))
    page.mouse.down()
    page.mouse.move(start[0], start[1] - 120, steps=4)
    page.mouse.up()
    page.locator(".handle").last.press("Shift+ArrowDown")
    page.click("#reveal")
    expect(page.locator("#best-equation")).to_have_text(covary.fit(X, Y).equation)
    assert value(page, "best-ss") == pytest.approx(315 / 134)
    assert 315 / 134 < value(page, "guess-ss") < 13
    assert page.inner_text("#line-score") == str(round(100 * 315 / 134 / value(page, "guess-ss")))


def test_guess_r(page):
    total = 0
    for round_, miss in enumerate((0, 0.2), 1):
        with page.expect_response("**/api/r-puzzle") as dealt:
            page.click("nav >> text=Guess r" if round_ == 1 else "text=Next plot")
        r = np.corrcoef(*dealt.value.json().values())[0, 1]
        expect(page.locator("#r-submit")).to_have_text("Check")
        guess = round(r - miss * np.sign(r), 2)
        page.fill("#r-guess", f"{guess:zg}")
        page.click("#r-submit")
        total += round(100 - 250 * abs(guess - r))
        expect(page.locator("#r-result")).to_contain_text(f"r is {r:z.3f}")
        expect(page.locator("#r-score")).to_have_text(str(total))
        expect(page.locator("#r-rounds")).to_have_text(str(round_))

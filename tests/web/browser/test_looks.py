"""Every scene fits its screen and is accessible."""

import pytest
from playwright.sync_api import expect

from tests.web.browser.phone import LAPTOP
from tests.web.scenes import SCENES

SCREENS = [{"width": 360, "height": 640}, {"width": 640, "height": 360}, LAPTOP["viewport"]]
SHEETS = ["How to play", "Players", "Computer", "History", "Lights and sensors", "This phone", "Pair a phone"]
_CUT_OFF = """() => [
    ...[...document.querySelectorAll("#prompt, #stake, #platform, .seat, #actions button")].filter((part) => {
        const box = part.getBoundingClientRect();
        return box.left < 0 || box.top < 0 || box.right > innerWidth || box.bottom > innerHeight;
    }),
    ...[...document.querySelectorAll("html, #banner, .seat, #actions, #offers button")].filter(
        (part) => part.scrollHeight > part.clientHeight + 1 || part.scrollWidth > part.clientWidth + 1),
].map((part) => part.id || part.className || part.tagName)"""


def stage(phone, staged, name):
    staged.show(SCENES[name] | {"events": [{"id": 1, "t": 0, "event": "notice", "text": f"Scene {name}."}]})
    # The newest event is in one of these, whatever the phase.
    expect(phone.find("#news, #log").filter(has_text=f"Scene {name}.")).to_have_count(1)


def test_every_scene_fits_without_scrolling(phone, staged):
    for screen in SCREENS:
        phone.page.set_viewport_size(screen)
        for name in SCENES:
            stage(phone, staged, name)
            assert phone.page.evaluate(_CUT_OFF) == [], (name, screen)
        assert phone.find("#platform").bounding_box()["width"] > 0.6 * min(screen.values())


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_no_phase_breaks_an_accessibility_rule(server, staged, phones, theme):
    phone = phones(server.paired_url, color_scheme=theme)
    expect(phone.find("html")).to_have_attribute("data-theme", theme)
    for name in ("start", "taking", "naming", "fixing", "over", "troubled"):
        stage(phone, staged, name)
        assert phone.violations() == [], name


def test_the_coordinates_of_a_small_platform_have_12_px(phone, staged):
    phone.page.set_viewport_size({"width": 320, "height": 480})
    for name in ("start", "9x9"):
        stage(phone, staged, name)
        phone.page.evaluate("new Promise((go) => requestAnimationFrame(() => requestAnimationFrame(go)))")
        size = phone.find("#platform .labels text").first.evaluate(
            "(label) => parseFloat(getComputedStyle(label).fontSize) * label.getScreenCTM().a"
        )
        assert size > 11.9, name


def test_axe_would_see_a_fault(phone):
    phone.find("#menu").evaluate("(menu) => menu.removeAttribute('aria-label')")
    assert [rule for rule, *_ in phone.violations()] == ["button-name"]


def test_no_sheet_breaks_an_accessibility_rule(phone, staged):
    staged.moves = ["red@a1", "b3-a3"]
    for path in [[], ["Resign"], ["Lights and sensors", "Enter a turn"], *([sheet] for sheet in SHEETS)]:
        phone.menu(*path)
        expect(phone.find("#sheet .stack:empty")).to_have_count(0)
        assert phone.violations() == [], path


def test_a_glance_tells_what_is_left_and_at_stake(phone, staged):
    stage(phone, staged, "taking")
    expect(phone.find("#far .remaining")).to_have_text(["1 blue last!", "3 green left"])
    expect(phone.find("#stake")).to_have_text("2 gold at stake")
    expect(phone.find(".score")).to_have_text(["5 pts · West", "3 pts · East"])
    expect(phone.cell("c3")).to_have_attribute("aria-label", "c3, gold, part of a code, may be removed")
    stage(phone, staged, "over")
    expect(phone.find("#prompt")).to_have_text("Sun wins with 2 points")
    expect(phone.find("#news")).to_have_text(
        "Moon has no blue left. Clear the platform and empty the chamber. "
        "Each side takes back its own colours and 3 gold."
    )
    staged.show(staged.state | {"next_game": staged.state["next_game"] | {"ready": True}})
    expect(phone.find("#stake")).to_have_text("0 gold at stake")


def test_a_cell_that_is_not_read_shows_the_games_stone(phone, staged):
    staged.show(staged.state | {"ignored": ["a1", "b3"], "standing": {"a1": "unknown"}})
    phone.expect_stone("b3", "red, sensor ignored")
    phone.expect_stone("a1", "empty, sensor ignored")


def test_any_colour_words_give_five_different_stones(phone, staged):
    stage(phone, staged, "9x9")
    looks = phone.find(".seat .stone").evaluate_all(
        "(stones) => stones.map(({children: [, disc, , symbol]}) =>"
        " [disc.getAttribute('fill'), symbol.getAttribute('d')])"
    )
    paints, symbols = zip(*looks, strict=True)
    assert len(set(paints)) == len(set(symbols)) == 5


def test_the_board_turns_to_either_seat_and_stays_so(phone):
    def a1_is_near_left():
        a1, e5 = phone.cell("a1").bounding_box(), phone.cell("e5").bounding_box()
        return a1["x"] < e5["x"], a1["y"] > e5["y"]

    assert a1_is_near_left() == (True, True)
    phone.press("Turn board")
    phone.page.reload()
    expect(phone.find("#near")).to_have_attribute("data-side", "west")
    assert a1_is_near_left() == (False, False)


@pytest.mark.parametrize("locale", ["en-GB", "de-DE"])
def test_the_first_load_is_under_100_kb_and_all_from_the_board(server, phones, locale):
    phone = phones(server.paired_url, locale=locale)
    loads = phone.page.evaluate(
        "performance.getEntries().filter((entry) => 'transferSize' in entry).map((entry) => entry.toJSON())"
    )
    assert all(load["name"].startswith(phone.page.url) and load["transferSize"] for load in loads)
    # Chromium counts 300 bytes for the headers of each answer. Ours come to under 500.
    assert 20_000 < sum(load["encodedBodySize"] + 500 for load in loads) < 100_000


def test_with_text_twice_as_large_nothing_is_wider_than_the_screen(server, staged, phones):
    phone = phones(server.paired_url, viewport={"width": 320, "height": 568}, locale="de")
    phone.context.new_cdp_session(phone.page).send("Page.setFontSizes", {"fontSizes": {"standard": 32}})
    phone.reload()
    assert phone.find("#undo").evaluate("(undo) => parseFloat(getComputedStyle(undo).fontSize)") > 20
    for name in SCENES:
        stage(phone, staged, name)
        assert phone.page.evaluate("[innerWidth, document.body.scrollWidth]") == [320, 320], name
    phone.menu("Anleitung")
    expect(phone.find("#sheet-close")).to_be_in_viewport(ratio=1)

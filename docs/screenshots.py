"""Remakes the page's pictures in docs/images/ by playing the demo. It needs the `test` extra and Chromium.

python docs/screenshots.py
"""

import io
import sys
import tempfile
from pathlib import Path

from PIL import Image, ImageDraw
from playwright.sync_api import Browser, Locator, expect, sync_playwright

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

from tests.demo_process import Demo  # noqa: E402
from tests.web.browser.phone import LAPTOP, Phone, launch_chromium  # noqa: E402
from tests.web.browser.test_setting_up import Maker  # noqa: E402

OPENING = "red@b3 gold@c3 white@d3xc3 blue@b4 gold@c3xb4 green@d4 red@b2 blue@a5 white@e1 gold@c4"
IMAGES = ROOT / "docs" / "images"
SCALE = 1.5
GAP = 36
_FINGERTIP = """(place) => {
    const ring = (window.ring ??= document.body.appendChild(document.createElement("div")));
    ring.hidden = !place;
    ring.style.cssText = `position: fixed; z-index: 9; left: ${place?.x - 24}px; top: ${place?.y - 24}px;
        width: 48px; height: 48px; border: 3px solid #fff; border-radius: 50%; background: #fff6;
        box-shadow: 0 0 0 2px #0008; pointer-events: none`;
}"""


def shoot(phone: Phone) -> Image.Image:
    expect(phone.find("#toast")).to_be_empty()
    phone.page.wait_for_timeout(1200)  # Lets the flash of the last turn pass.
    return Image.open(io.BytesIO(phone.page.screenshot()))


def save(name: str, *screens: Image.Image) -> None:
    """Side by side with round corners, in 256 colours to keep the file small."""
    width, height = screens[0].size
    outline = Image.new("L", (width, height))
    ImageDraw.Draw(outline).rounded_rectangle((0, 0, width - 1, height - 1), radius=22, fill=255)
    sheet = Image.new("RGB", (GAP + len(screens) * (width + GAP), height + 2 * GAP), "#b98a4e")
    for index, screen in enumerate(screens):
        sheet.paste(screen, (GAP + index * (width + GAP), GAP), outline)
    small = sheet.quantize(palette=_palette(sheet), dither=Image.Dither.NONE)
    small.save(IMAGES / name, optimize=True)


def _palette(sheet: Image.Image) -> Image.Image:
    """The commonest colours exactly, so that flat areas stay clean, and a spread for the rest."""
    counted = sorted(sheet.getcolors(sheet.width * sheet.height), reverse=True)
    common = [value for _, colour in counted[:64] for value in colour]
    palette = Image.new("P", (1, 1))
    palette.putpalette(common + sheet.quantize(192, Image.Quantize.MAXCOVERAGE).getpalette()[: 3 * 192])
    return palette


def photograph(browser: Browser, demo: Demo) -> None:
    light, dark = (
        Phone(browser, demo.paired_url, device_scale_factor=SCALE, color_scheme=theme)
        for theme in ("light", "dark")
    )
    laptop = Phone(browser, demo.paired_url, color_scheme="dark", **LAPTOP)
    demo.command("players", east="Sun", west="Moon")
    demo.play(OPENING)

    light.tap(light.cell("b2"))
    expect(light.cell("a1")).to_have_attribute("data-light", "legal")
    lifted = shoot(light)
    light.tap(light.cell("b2"))
    demo.wait(lambda state: "legal" not in state["lights"].values())

    dark.carry(dark.reserve("east", "white"), dark.cell("d5"))
    dark.expect_phase("taking")
    code = shoot(dark)
    save("laptop.png", shoot(laptop))
    dark.carry(dark.cell("a5"), dark.find("#chamber"))
    dark.expect_phase("playing")

    light.carry(light.cell("d4"), light.cell("d1"))
    light.expect_phase("fixing")
    save("page.png", lifted, code, shoot(light))

    light.press("Put it right")
    light.expect_phase("playing")
    sheets = []
    for phone, path in [(light, []), (dark, ["How to play"]), (light, ["History", "This game"])]:
        phone.menu(*path)
        sheets.append(shoot(phone))
    save("menu.png", *sheets)


class Film:
    """The README's moving picture. One frame before each tap and one after it keep the file small."""

    def __init__(self, phone: Phone) -> None:
        self._phone = phone
        self._frames: list[Image.Image] = []
        self._milliseconds: list[int] = []

    def hold(self, seconds: float) -> None:
        self._frames.append(shoot(self._phone).convert("RGB"))
        self._milliseconds.append(round(1000 * seconds))

    def tap(self, target: Locator, then: str, seconds: float = 0.7) -> None:
        """`then` is a selector that matches once the page has answered."""
        box, page = target.bounding_box(), self._phone.page
        page.evaluate(_FINGERTIP, {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2})
        self.hold(0.35)
        page.evaluate(_FINGERTIP, None)
        self._phone.tap(target)
        page.wait_for_selector(then)
        self.hold(seconds)

    def save(self, name: str) -> None:
        width, height = self._frames[0].size
        strip = Image.new("RGB", (width, height * len(self._frames)))
        for index, frame in enumerate(self._frames):
            strip.paste(frame, (0, index * height))
        palette = _palette(strip)
        first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in self._frames)
        first.save(IMAGES / name, save_all=True, append_images=rest, duration=self._milliseconds, loop=0)


def record(browser: Browser, demo: Demo) -> None:
    """A code and its removal, then a step too far and the way back."""
    demo.command("players", east="Sun", west="Moon")
    demo.play("red@b3 blue@a5 gold@c3 green@d4")
    phone = Phone(browser, demo.paired_url)
    film = Film(phone)
    film.hold(1.2)
    film.tap(phone.reserve("east", "white"), "[data-advice=place]", 0.4)
    film.tap(phone.cell("d3"), "[data-advice=remove]", 2)
    film.tap(phone.cell("a5"), "[data-advice=putAway]")
    film.tap(phone.find("#chamber"), "[data-phase=playing]", 1.5)
    film.tap(phone.cell("d4"), "[data-advice=step]", 1.5)
    film.tap(phone.cell("d1"), "[data-phase=fixing]", 3)
    film.tap(phone.cell("d1"), "[data-advice=fill]", 0.4)
    film.tap(phone.cell("d4"), "[data-phase=playing]", 2)
    film.save("demo.gif")


def photograph_set_up(browser: Browser, demo: Demo) -> None:
    phone = Phone(browser, demo.paired_url, device_scale_factor=SCALE)
    maker, screens = Maker(demo, phone), []
    phone.press("Set-up")
    expect(phone.page.get_by_role("button", name="Start calibrating")).to_be_visible()
    screens.append(shoot(phone))
    phone.press("Start calibrating")
    maker.slips[8] = lambda cell: (screens.append(shoot(phone)), maker.move(cell))
    maker.finish()
    phone.press("Back", "Check the sensors and lights")
    phone.find(".sensor-grid").evaluate("(grid) => grid.scrollIntoView()")
    save("setup.png", *screens, shoot(phone))


if __name__ == "__main__":
    with sync_playwright() as playwright:
        chromium = launch_chromium(playwright)
        for make, *options in [(photograph,), (record,), (photograph_set_up, "--new-board")]:
            with tempfile.TemporaryDirectory() as data, Demo(data, *options) as demo:
                make(chromium, demo)
                for context in chromium.contexts:
                    context.close()

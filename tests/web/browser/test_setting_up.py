"""A new board, from the page's first sight of it to its first turn."""

import time

import pytest
from playwright.sync_api import expect

from tests.demo_process import Demo, wait_until

_LOOK = """() => {
    const all = (selector, name) =>
        [...document.querySelectorAll(`#sheet ${selector}`)].map((element) => element.dataset[name]);
    const asked = document.querySelector("[data-request]:not([hidden])")?.dataset ?? {};
    return {
        request: asked.request?.replace("calibrate.", ""),
        cell: asked.asksFor,
        stone: all(".request [data-stone]", "stone")[0],
        news: all("[data-news]", "news"),
        lit: all("[data-lit]", "cell"),
        marked: all("[data-light=ask]", "cell"),
    };
}"""


class Maker:
    """Does what the guide shows. The stones are moved on the simulated board, as on a real one."""

    def __init__(self, demo, phone):
        self.demo, self.phone = demo, phone
        self.slips = {}
        """What is done wrong, once, by the number of the visit or by the kind of stone."""
        self.news = set()
        self.visits = 0

    def begin(self):
        self.phone.expect_phase("offline")
        self.phone.press("Set-up", "Start calibrating")

    def finish(self):
        last = None
        while True:
            last = wait_until(
                lambda last=last: self._anything_but(last), lambda: self.phone.find("#sheet").inner_text()
            )
            self.news |= {key.partition(".")[2] for key in last["news"]} - {"make_room"}
            if last["request"] == "done":
                return
            self._do(**last)

    def play_first_turn(self):
        self.phone.press("Play")
        self.phone.expect_phase("playing")
        self.phone.play("gold@b1")
        assert self.demo.state()["moves"] == ["gold@b1"]

    def _anything_but(self, last):
        time.sleep(0.1)  # The page looks no more often itself.
        seen = self.phone.page.evaluate(_LOOK)
        return seen if seen["request"] and seen != last else None

    def _do(self, request, cell, stone, news, lit, marked):
        if request == "clear":
            self.phone.press("The platform is empty")
        elif request == "which_is_lit":
            self.phone.tap(self.phone.cell(lit[0], "#sheet"))
        elif "calibrate.taken" in news and cell in self.standing():
            self.phone.press("It is on the right cell")
        elif request == "compare":
            self.move(cell, *self.standing().values())
        elif request == "put_lit":
            self.visits += 1
            self.slips.pop(self.visits, self.move)(cell)
        elif request == "stones":
            self._lay_out(stone, news, marked)
        elif request == "drop":
            self._drop(stone)
        elif request == "mend_sensors":
            self.mishap(None)
            self.clear()
            self.phone.press("Try again")

    def _lay_out(self, stone, news, marked):
        if "calibrate.make_room" in news:
            self.clear(but=stone)
        for cell in marked:
            self.lift(cell)
        standing = self.standing()
        free = [cell for cell in self.demo.state()["setup"]["cells"] if cell not in standing]
        for cell in (
            free[: 3 - list(standing.values()).count(stone)]
            if len(free) >= 3 or stone in standing.values()
            else ()
        ):
            self.put(self.slips.pop(stone, stone), cell)

    def _drop(self, stone):
        """Again if need be, since one that follows the last at once is taken for its rattle."""

        def counted():
            self.demo.post("/api/sim", {"sink": True})
            return self.phone.page.evaluate(_LOOK)["stone"] != stone

        wait_until(counted)

    def standing(self):
        return self.demo.state()["sim"]["stones"]

    def move(self, cell, stone="blue"):
        self.clear()
        self.put(stone, cell)

    def put(self, stone, cell):
        self.demo.put(stone, cell)

    def lift(self, cell):
        self.demo.lift(cell)

    def clear(self, but=None):
        for cell, stone in self.standing().items():
            if stone != but:
                self.lift(cell)

    def mishap(self, name):
        assert self.demo.post("/api/sim", {"mishap": name}).status == 200


class MakerWithoutATable(Maker):
    """Has only the page for a hand, like anyone who tries the demo."""

    def move(self, cell):
        self.put("blue", cell)

    def put(self, stone, cell):
        self.phone.tap(self.phone.cell(cell, "#sheet"))
        wait_until(lambda: self.standing().get(cell) == stone)


@pytest.fixture
def new_board(browser, phones, tmp_path):
    makers = []

    def start(platform="3x2", maker=Maker):
        demo = Demo(tmp_path / "demo", "--new-board", "--platform", platform).start()
        makers.append(maker(demo, phones(demo.paired_url)))
        return makers[-1]

    yield start
    for maker in makers:
        maker.phone.page.close()
        maker.demo.kill()


def test_a_new_board_comes_to_its_first_turn(new_board):
    maker = new_board("4x4", MakerWithoutATable)
    assert maker.demo.state()["hardware"] == {"status": "uncalibrated"}
    assert "/setup/" not in str(maker.phone.page.evaluate("performance.getEntries().map((it) => it.name)"))
    maker.mishap("no_firmware")
    maker.phone.press("Set-up", "Put the firmware on the Pico", "Start calibrating")
    maker.finish()
    assert (maker.news, maker.visits, maker.phone.violations()) == (set(), 16, [])
    maker.play_first_turn()


def wrong_cell(maker):
    maker.slips[2] = lambda _: maker.move("a1")
    return {"taken"}


def stone_changed(maker):
    maker.slips[4] = lambda cell: maker.move(cell, "red")
    return {"stone_changed"}


def green_among_the_blues(maker):
    maker.slips["blue"] = "green"
    return {"other_colour"}


def open_select_wire(maker):
    maker.mishap("open_select")
    return {"open_select"}


def pico_unplugged(maker):
    def unplug(cell):
        maker.mishap("unplugged")
        expect(maker.phone.find("#sheet .trouble")).to_be_visible()
        maker.mishap(None)
        expect(maker.phone.find(".step span")).to_have_text("3/6")
        expect(maker.phone.find(".step span")).to_be_visible()
        maker.move(cell)

    maker.slips[4] = unplug
    return set()


def power_cut(maker):
    def cut(cell):
        maker.demo.kill()
        maker.demo.start()
        maker.phone.press("Go on calibrating")
        expect(maker.phone.find(".step span")).to_have_text("3/6")
        maker.phone.errors.clear()
        maker.move(cell)

    maker.slips[4] = cut
    return set()


@pytest.mark.parametrize(
    "slip", [wrong_cell, stone_changed, green_among_the_blues, open_select_wire, pico_unplugged, power_cut]
)
def test_a_slip_is_named_and_loses_nothing(new_board, slip):
    # With few sensors, inputs that read alike could be chance.
    maker = new_board("4x4" if slip is open_select_wire else "3x2")
    named = slip(maker)
    maker.begin()
    maker.finish()
    assert (maker.news, maker.slips) == (named, {})
    maker.play_first_turn()


def test_a_half_soldered_board_is_shown_live_and_the_set_can_be_changed(new_board):
    maker = new_board("5x5")
    phone = maker.phone
    maker.mishap("half_soldered")
    phone.press("Set-up", "Check the sensors and lights", "Test the LEDs")
    expect(phone.find("[data-health=ok]")).to_have_count(5)
    expect(phone.find("[data-health=unused]")).to_have_count(27)
    expect(phone.find("[data-finding='rest.so_far']")).to_be_visible()
    expect(phone.find("#sheet [data-lit]")).to_have_count(25)
    assert phone.violations() == []
    phone.press("Back", "Platform, colours and rules", "c3", "Never diagonally")
    phone.find("[name=east0]").fill("Pink")
    assert phone.violations() == []
    phone.press("Save")
    setup = maker.demo.wait(lambda state: state["setup"]["steps"] == "orthogonal")["setup"]
    assert (setup["platform"], setup["east"]) == ("ooooo/ooooo/oo.oo/ooooo/ooooo", ["pink", "white"])
    phone.close_sheet()
    maker.demo.wait(lambda state: state["hardware"]["status"] == "uncalibrated")


def test_reloads_and_changes_of_mind_cost_neither_the_calibration_nor_the_game(new_board):
    maker = new_board("3x3")
    demo, phone = maker.demo, maker.phone

    def reload_at_the_chamber(stone):
        del maker._drop
        phone.reload()
        phone.press("Set-up", "Go on calibrating")
        expect(phone.find("[data-request='calibrate.drop']")).to_be_visible()
        maker._drop(stone)

    maker.slips[1], maker._drop = lambda cell: maker.move(cell, "red"), reload_at_the_chamber
    maker.begin()
    maker.finish()
    assert maker.news == {"began_with_another"}
    maker.play_first_turn()

    phone.menu("Set-up", "Pause the game", "Check the sensors and lights")
    expect(phone.find("[data-finding='rest.under_stones']")).to_be_visible()
    expect(phone.find("#sheet .trouble")).to_have_count(0)
    phone.press("Back", "Redo a part", "The lights")
    expect(phone.find("[data-request='calibrate.clear']")).to_be_visible()
    phone.reload()  # In a calibration it would wait for two minutes.
    demo.wait(lambda state: state["hardware"]["status"] == "ready")

    phone.menu("Set-up", "Pause the game", "Platform, colours and rules")
    phone.find("[name=east0]").fill("Light blue")
    phone.press("Save")
    expect(phone.find("#sheet-toast")).to_contain_text("lightblue")
    phone.find("[name=east0]").fill("green")
    phone.press("Save")
    expect(phone.find("#sheet-toast")).to_contain_text("must differ")
    assert (phone.find("#confirm[open]").count(), demo.state()["moves"]) == (0, ["gold@b1"])
    phone.errors.clear()  # The refusal's status.

    phone.press("Back", "Redo a part", "The lights")
    maker.clear()
    phone.press("The platform is empty")
    expect(phone.find("[data-request='calibrate.which_is_lit']")).to_be_visible()
    phone.press("Back", "Back", "Discard the unfinished calibration", "Discard it")
    expect(phone.find("#sheet").get_by_text("The board is calibrated.")).to_be_visible()
    assert not list(demo.data.rglob("*progress*"))

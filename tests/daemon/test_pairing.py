"""Pairing at the table, and the news of a lost key."""

import json

import pytest

from firmware_bridge.daemon.pairing import PHONES, SECONDS
from firmware_bridge.wording import catalogues, translated
from hw.interfaces import Levels, Offline
from tests.daemon.rig import Rig
from tests.demo_process import Demo, wait_until
from web.key import TableKey
from web.protocol import RefusedError


@pytest.fixture(params=["linear", "presence"])
def rig(request):
    return play(Rig(kind=request.param), "east", "red", "c3").wait(3)


def play(rig, side, stone, cell):
    if rig.state["sensors"] == "presence":
        rig.command("name", side=side, stone=stone)
    return rig.put(stone, cell)


def tap(rig, *cells, seconds=0.8, gap=0.5):
    for cell in cells:
        rig.command("sim", put="blue", cell=cell).wait(seconds).command("sim", lift=cell).wait(gap)
    return rig


def ask(rig, phone="stranger"):
    return rig.pairing.begin(phone)


def status(rig, asked):
    return rig.pairing.progress(asked["ticket"])["status"]


def others(rig, *asked):
    taken = {*rig.state["standing"], *(cell for each in asked for cell in each["cells"])}
    return [cell for cell in rig.house.platform.cells if cell not in taken]


def refusal(rig, phone="stranger"):
    with pytest.raises(RefusedError) as refused:
        ask(rig, phone)
    return refused.value.text.message.key


def assert_no_turn_was_ever_seen(rig):
    assert (rig.state["phase"], rig.state["question"]) == ("playing", None)
    assert {move for report in rig.reports for move in report.view.state["moves"]} == {"red@c3"}


def test_a_try_that_begins_just_after_a_turn_takes_no_notice_of_that_stone():
    rig = Rig()
    rig.put("red", others(rig, ask(rig))[0])
    asked = ask(rig, "family")
    tap(rig, *asked["cells"])
    assert (status(rig, asked), len(rig.wait(5).state["moves"])) == ("paired", 1)


def test_a_request_does_not_end_a_try_whose_first_tap_is_landing(rig):
    asked = ask(rig, "family")
    rig.command("sim", put="blue", cell=asked["cells"][0]).wait(0.2)
    ask(rig)
    assert status(rig.wait(0.5), asked) == "waiting"


@pytest.mark.parametrize("seconds", [0.3, 1, 2.5])
def test_the_taps_pair_and_play_no_turn(rig, seconds):
    asked = ask(rig)
    tap(rig, *asked["cells"][:-1], seconds=seconds)
    assert (status(rig, asked), rig.state["phase"], rig.pairing.pausing) == ("waiting", "offline", True)
    assert "gekoppelt" in translated(rig.state["prompt"], catalogues.language("de"))
    tap(rig, asked["cells"][-1], seconds=seconds)
    assert status(rig, asked) == "paired"
    assert_no_turn_was_ever_seen(rig)
    assert len(play(rig, "west", "blue", asked["cells"][0]).state["moves"]) == 2
    assert rig.pairing.progress("another ticket") is None


def test_a_switch_that_chatters_makes_one_tap_and_in_time():
    rig = Rig(kind="presence")
    asked = ask(rig)
    channel, empty = rig.house.platform.cells.index(asked["cells"][0]), (0,) * 25
    down = tuple(int(place == channel) for place in range(25))
    passed = []
    for scan in range(100):  # Open for one scan in every fifteen.
        t = 1 + scan / 100
        passed += rig.pairing.sift(t, [Levels(t, down if (scan + 1) % 15 else empty)])
    assert (type(passed[-1]), passed[-1].t < 1.3) == (Offline, True)
    assert rig.pairing.progress(asked["ticket"])["done"] == 1


def test_two_slips_are_forgiven(rig):
    asked = ask(rig)
    first, *rest = asked["cells"]
    tap(rig, first, others(rig, asked)[0], first, rest[-1], *rest)
    assert status(rig, asked) == "paired"


def fail_by_slips(rig, asked):
    tap(rig, asked["cells"][0], *others(rig, asked)[:3])
    return "wrong"


def fail_by_the_clock(rig, asked):
    tap(rig.wait(SECONDS - 2), *asked["cells"][:2])
    return "expired"


def fail_before_the_first_tap(rig, asked):
    tap(rig.wait(SECONDS + 1), asked["cells"][0])
    return "expired"


def fail_by_lifting_a_stone_in_play(rig, asked):
    tap(rig, *asked["cells"][:2]).command("sim", lift="c3").wait(0.5).put("red", "c3")
    return "interrupted"


@pytest.mark.parametrize(
    "fail", [fail_by_slips, fail_by_the_clock, fail_before_the_first_tap, fail_by_lifting_a_stone_in_play]
)
def test_tapping_on_after_a_failure_plays_no_turn(rig, fail):
    asked = ask(rig)
    assert fail(rig, asked) == status(rig, asked)
    tap(rig, *asked["cells"], *others(rig, asked)[:6], gap=2.5).wait(10)
    assert_no_turn_was_ever_seen(rig)
    assert len(play(rig, "west", "blue", "a1").state["moves"]) == 2


def test_failures_keep_nobody_from_pairing(rig):
    for _ in range(6):
        fail_by_slips(rig, ask(rig, "owner"))
    for _ in range(6):
        ask(rig)
    asked = ask(rig, "owner")
    assert status(tap(rig, *asked["cells"]), asked) == "paired"
    assert_no_turn_was_ever_seen(rig)


def test_a_request_alone_delays_nothing(rig):
    asked = ask(rig)
    cell = others(rig, asked)[0]
    assert play(rig, "west", "blue", cell).state["moves"] == ["red@c3", f"blue@{cell}"]
    assert rig.command("undo").state["moves"] == ["red@c3"]
    assert status(rig.wait(3), asked) == "interrupted"
    assert ask(rig)["status"] == "waiting"


def test_a_request_long_past_delays_no_turn_on_its_first_cell(rig):
    cell = ask(rig)["cells"][0]
    assert len(play(rig.wait(SECONDS + 10), "west", "blue", cell).state["moves"]) == 2


def test_a_step_to_the_first_cell_is_no_tap():
    rig = Rig().put("red", "c3").put("blue", "a1")
    while (asked := ask(rig))["cells"][0] != "c4":
        pass
    rig.command("sim", lift="c3").put("red", "c4")
    assert (status(rig, asked), rig.state["moves"][-1]) == ("interrupted", "c3-c4")


def settle(rig, stone):
    """Says yes, or which stone it is, if the table asks."""
    if question := rig.state["question"]:
        kinds = [option.get("stone") for option in question["options"]]
        rig.command("answer", question=question["id"], option=kinds.index(stone) if stone in kinds else 0)
    return rig.wait(1)


def test_a_turn_on_the_first_cell_costs_a_short_wait_and_cannot_be_made_to_again_and_again(rig):
    for number, (side, stone, rest) in enumerate([("west", "blue", 60), ("east", "white", 120)], 2):
        cell = ask(rig)["cells"][0]
        assert play(rig, side, stone, cell).state["phase"] == "offline"
        assert settle(rig.wait(3), stone).state["moves"][number - 1 :] == [f"{stone}@{cell}"]
        assert refusal(rig.wait(rest - 10), "another address") == "pairing.needs_rest"
        rig.command("sim", lift="c3").wait(0.5).put("red", "c3")
        assert refusal(rig.wait(rest - 10)) == "pairing.needs_rest"
        rig.wait(11)


def test_a_quick_reply_to_a_turn_on_the_first_cell_ends_the_wait():
    rig = Rig()
    asked = ask(rig)
    first, second = asked["cells"][0], others(rig, asked)[0]
    rig.put("red", first).put("blue", second)
    assert rig.state["standing"] == {first: "red", second: "blue"}
    assert status(rig, asked) == "interrupted"


def test_phones_wait_side_by_side_and_the_first_tap_chooses():
    rig = Rig()
    asked = [ask(rig, f"phone {number}") for number in range(PHONES)]
    assert refusal(rig) == "pairing.busy"
    reloaded = ask(rig, "phone 0")
    assert rig.pairing.progress(asked[0]["ticket"]) is None
    tap(rig, reloaded["cells"][0])
    assert ({status(rig, each) for each in asked[1:]}, refusal(rig)) == ({"interrupted"}, "pairing.busy")
    assert status(tap(rig, *reloaded["cells"][1:]), reloaded) == "paired"


def ask_to_pair(demo, **body):
    return demo.request("POST", "/api/pairing", json.dumps(body), {"Content-Type": "application/json"}).json


def test_after_the_key_is_lost_the_page_says_so_and_a_phone_pairs_at_the_table(tmp_path):
    with Demo(tmp_path) as demo:
        assert demo.play("red@c3")["warnings"] == []
        demo.stop()
        (tmp_path / "table.key").write_text("")
        assert len(demo.start().wait(lambda state: state["standing"])["warnings"]) == 1
        asked = ask_to_pair(demo)

        def progress():
            return ask_to_pair(demo, ticket=asked["ticket"])

        for done, cell in enumerate(asked["cells"], 1):
            assert "key" not in progress()
            demo.put("blue", cell)
            wait_until(lambda done=done: progress()["done"] == done)
            demo.lift(cell)
        assert wait_until(lambda: progress().get("key")) == demo.key
        assert ask_to_pair(demo, ticket="a guess") == {"status": "expired"}
        assert demo.wait(lambda state: not state["warnings"])["moves"] == ["red@c3"]
        TableKey(tmp_path).renew()
        assert progress() == {"status": "expired"}

import pytest
from playwright.sync_api import expect

from tests.demo_process import wait_until
from tests.web.listeners import listeners
from tests.web.staged import staged_state
from web import streams
from web.streams import MAX_STREAMS


def tell(phone, staged, text, **changes):
    staged.announce(text, **changes)
    expect(phone.find("#news")).to_have_text(text)


def test_news_is_told_once_and_aloud_only_after_the_tap(phone, staged):
    tell(phone, staged, "Before.")
    phone.tap(phone.find("#sound"))
    tell(phone, staged, "After.")
    staged.show(staged.state | {"prompt": "The same events again."})
    expect(phone.find("#prompt")).to_have_text("The same events again.")
    assert phone.announced == ["Before.", "After."]
    assert phone.spoken == ["Sound is on.", "After."]
    expect(phone.find("#toast")).to_contain_text("If the screen still locks")
    wait_until(lambda: phone.find("video").evaluate("(video) => video.currentTime > 0"))
    phone.tap(phone.find("#sound"))
    assert phone.find("video").evaluate("(video) => video.paused")


def test_on_waking_old_news_is_shown_but_not_told(phone, staged):
    phone.tap(phone.find("#sound"))
    phone.sleep()
    staged.announce("Missed.")
    phone.wake()
    expect(phone.find("#news")).to_have_text("Missed.")
    tell(phone, staged, "Fresh.")
    assert phone.spoken == ["Sound is on.", "Fresh."]


def test_a_result_missed_while_asleep_is_shown_though_the_next_game_has_begun(phone, staged):
    phone.sleep()
    result = {"winner": "west", "points": 4, "reason": "defeat"}
    staged.games = [{"number": 1, "players": staged.state["players"], "result": result}]
    staged.show(staged_state("red@a1", game=2))
    phone.wake()
    expect(phone.find("#alerts")).to_have_text("While you were away: Moon wins with 4 points.")
    phone.press("Dismiss")
    expect(phone.find("#alerts")).to_be_empty()


def test_a_watcher_polls_when_the_streams_are_full_and_a_paired_phone_need_not(server, staged, phones):
    with listeners(server.port, MAX_STREAMS):
        phone, paired = phones(server.url), phones(server.paired_url)
        tell(phone, staged, "Polled.")
        assert phone.announced == ["Polled."]
        assert (bool(phone.errors), paired.announced, paired.errors) == (True, ["Polled."], [])
    phone.errors = [error for error in phone.errors if "503" not in error]


def test_lost_wi_fi_shows_and_mends_itself(phone, staged):
    phone.context.set_offline(True)
    expect(phone.find("#stale")).to_be_visible()
    expect(phone.find("#stale")).to_contain_text("Out of date")
    staged.announce("Meanwhile.")
    phone.context.set_offline(False)
    phone.expect_current()
    expect(phone.find("#news")).to_have_text("Meanwhile.")
    phone.errors = [error for error in phone.errors if "net::ERR_" not in error]


def test_a_stream_that_falls_silent_is_given_up(phone, staged, monkeypatch):
    monkeypatch.setattr(streams, "PING_SECONDS", 10**6)
    tell(phone, staged, "The last that the stream carries.")
    staged.state = staged.state | {"prompt": "Never streamed."}
    phone.page.evaluate("() => { const now = Date.now; Date.now = () => now() + 10000; }")
    expect(phone.find("#prompt")).to_have_text("Never streamed.")


def test_a_board_that_reopens_with_no_events_after_passing_news_is_shown(phone, staged):
    staged.announce("Try c3.", details={"passing": True})
    assert wait_until(lambda: phone.announced) == ["Try c3."]
    staged.show(staged_state("red@a1", run="second", events=[]))
    phone.expect_stone("a1", "red")
    staged.show(
        staged.state | {"events": [{"id": 0, "t": staged.now(), "event": "notice", "text": "Afresh."}]}
    )
    expect(phone.find("#announcements")).to_contain_text("Afresh.")


@pytest.mark.parametrize("field", ["events", "warnings", "players"])
def test_a_fault_in_one_part_stops_no_other_and_passes(phone, staged, field):
    sound = staged.state
    staged.show(staged_state("red@a1", **{field: None}))
    phone.expect_stone("a1", "red")
    wait_until(lambda: phone.page.evaluate("0") or phone.errors)  # Errors arrive only during a call.
    staged.show(sound | {"prompt": "Well again.", "warnings": ["A warning."]})
    expect(phone.find("#prompt")).to_have_text("Well again.")
    expect(phone.find("#alerts")).to_contain_text("A warning.")
    phone.errors = []


@pytest.mark.parametrize(
    ("entry", "route", "text"),
    [
        ("History", "games", "No games yet"),
        ("Learn", "exercises", "Puzzles"),
        ("Pair a phone", "pair", "Print"),
    ],
)
def test_a_sheet_whose_request_failed_says_so_and_tries_again(phone, staged, entry, route, text):
    staged.show(staged_state(""))
    phone.page.route(f"**/api/{route}?*", lambda request: request.abort())
    phone.menu(entry)
    expect(phone.find("#sheet")).to_contain_text("does not answer")
    phone.page.unroute_all()
    if entry != "History":  # That one is left to mend itself.
        phone.press("Try again")
    expect(phone.find("#sheet")).to_contain_text(text)
    expect(phone.find("#sheet")).not_to_contain_text("does not answer")
    phone.errors = [error for error in phone.errors if "net::ERR_" not in error]

"""Each control sends its command, and what is drastic asks first."""

from playwright.sync_api import expect

from tests.demo_process import wait_until
from tests.web.scenes import SCENES
from tests.web.staged import staged_state


def sent(staged):
    wait_until(lambda: staged.commands)
    [command] = staged.commands
    staged.commands.clear()
    name, body = command
    assert body.pop("game") == staged.state["game"]
    return name, body


def test_what_is_drastic_asks_first(phone, staged):
    for path, consent, command in [
        (["New game"], "Start a new game", ("new-game", {})),
        (["Resign"], "Moon resigns", ("resign", {"side": "west"})),
        (["Agree a draw"], "We both agree", ("draw", {})),
        (["Players", "New series"], "Start a new series", ("new-series", {})),
    ]:
        phone.menu(*path, "Cancel", path[-1], consent)
        assert sent(staged) == command


def test_settings_between_games(phone, staged):
    phone.menu("Players")
    expect(phone.page.get_by_role("button", name="Swap sides")).to_be_disabled()
    staged.show(staged_state(""))
    phone.press("Swap sides")
    assert sent(staged) == ("swap", {})
    phone.press("Change white", "Blue")
    assert sent(staged) == ("colours", {"east": ["red", "blue"], "west": ["white", "green"]})

    phone.page.get_by_role("textbox", name="West").fill("Star")
    staged.announce("News while typing.")
    expect(phone.find("#news")).to_have_text("News while typing.")
    phone.press("Save names")
    assert sent(staged) == ("players", {"west": "Star"})

    phone.menu("Computer", "Strong", "West")
    assert sent(staged) == ("computer", {"side": "west", "level": "strong"})
    phone.tap(phone.page.get_by_role("button", name="On", exact=True))
    assert sent(staged) == ("beginner", {"on": True})
    phone.menu("Lights")
    phone.page.get_by_role("slider").fill("0.4")
    assert sent(staged) == ("brightness", {"level": 0.4})


def test_questions_and_naming(phone, staged):
    staged.show(SCENES["asking"])
    phone.press("Moon placed a new stone")
    assert sent(staged) == ("answer", {"question": 4, "option": 1})
    phone.tap(phone.reserve("west", "green"))
    assert sent(staged) == ("name", {"side": "west", "stone": "green"})


def test_a_failing_sensor_is_ignored_and_a_turn_entered(phone, staged):
    staged.moves = ["red@a1", "b2-c2xa5xd4", "b2-c2xa5xc4", "b2-a2"]
    staged.show(staged_state(doubtful=["c2"], compare=True))
    phone.press("Compare")
    phone.expect_stone("b3", "red", within="#sheet")
    phone.press("Done", "Sensors")
    phone.tap(phone.cell("c2", "#sheet"))
    assert sent(staged) == ("ignore", {"cell": "c2", "on": True})
    with phone.page.expect_download() as download:
        phone.tap(phone.page.get_by_role("link", name="Download the trace"))
    assert download.value.path().read_text() == "".join(staged.trace())

    phone.press("Enter a turn")
    for cell in ("b2", "c2", "d4"):
        phone.tap(phone.cell(cell, "#sheet"))
    expect(phone.page.get_by_role("button", name="Play this turn")).to_be_disabled()
    phone.tap(phone.cell("a5", "#sheet"))
    expect(phone.find("#sheet .ask")).to_have_text(
        "Sun steps red from b2 to c2, sinks blue on a5 and sinks green on d4."
    )
    phone.press("Play this turn")
    assert sent(staged) == ("move", {"move": "b2-c2xa5xd4"})


def test_history_goes_back_page_by_page_and_keeps_its_place(phone, staged):
    past = {"players": staged.state["players"], "turns": 9, "result": None, "played_at": None}
    past |= {"moves": [], "boards": [{}], "setup": staged.state["setup"]}
    staged.games = [past | {"number": number} for number in range(30, 5, -1)]
    phone.menu("History", "Older games")
    expect(phone.find("#sheet").get_by_role("button", name="Unfinished")).to_have_count(25)
    expect(phone.page.get_by_role("button", name="Older games")).to_have_count(0)
    phone.press("Game 7 ", "Back")
    expect(phone.page.get_by_role("button", name="Game 7 ")).to_be_in_viewport()
    staged.show(staged_state(game=31))
    expect(phone.page.get_by_role("button", name="Game 31,")).to_be_attached()
    expect(phone.page.get_by_role("button", name="Game 7 ")).to_be_in_viewport()


def test_pairing(server, staged, key, phones):
    phone = phones(server.url)
    expect(phone.find("#alerts")).to_contain_text("You are watching")
    phone.press("Undo")
    expect(phone.find("#toast")).to_contain_text("only watching")
    phone.press("Pair to play")
    phone.page.get_by_role("textbox").fill(key.current())
    phone.page.keyboard.press("Enter")
    expect(phone.find("#sheet .address").first).to_contain_text(f"#key={key.current()}")

    phone.page.evaluate("window.print = () => {}")
    phone.press("Print a card")
    phone.page.emulate_media(media="print")
    expect(phone.find("#card .qr").first).to_be_visible()
    expect(phone.find("main")).to_be_hidden()
    phone.page.emulate_media(media="screen")
    phone.close_sheet()

    old_card = server.paired_url
    key.renew()
    phone.press("Undo")
    expect(phone.find("#alerts")).to_contain_text("You are watching")
    assert "401" in phone.errors.pop()
    phone.open(server.paired_url)
    expect(phone.find("#alerts")).to_be_empty()
    assert "key" not in phone.page.url
    phone.open(old_card)
    expect(phone.find("#toast")).to_contain_text("not this table's key")
    phone.press("Undo")
    assert sent(staged) == ("undo", {})

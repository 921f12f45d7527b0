"""People, series and History on a phone, against the demo."""

from playwright.sync_api import expect

from firmware_bridge.table.people import name_key
from tests.demo_process import wait_until


def win(demo, side, points=1):
    board = {f"a{row + 1}": "gold" for row in range(points)}
    demo.command("carry-on", turn="east", board=board, reserves={"east": {"gold": 0}, "west": {"gold": 0}})
    demo.command("resign", side="west" if side == "east" else "east")


def scores(game):
    return [(player["name"], player["points"]) for player in game["players"].values()]


def type_name(phone, label, name):
    phone.find("#sheet").get_by_label(label, exact=True).fill(name)


def test_typed_names_are_saved_before_a_swap_and_on_leaving_and_a_known_person_takes_one_tap(demo, phones):
    demo.play("gold@a1")
    demo.command("resign", side="east")
    phone = phones(demo.paired_url)
    phone.menu("Players and colours")
    type_name(phone, "East", "Anna")
    type_name(phone, "West", "Ben")
    phone.press("Swap sides")
    expect(phone.find(".seat[data-side=east] .player")).to_contain_text("Ben1")
    phone.press("Save names")
    assert scores(demo.state()) == [("Anna", 0), ("Ben", 1)]
    assert scores(demo.state()["next_game"]) == [("Ben", 1), ("Anna", 0)]

    type_name(phone, "East", "Carla")
    phone.close_sheet()
    expect(phone.find(".seat[data-side=east] .player")).to_contain_text("Carla0")
    expect(phone.find("#banner")).to_contain_text("Ben wins")
    phone.menu("Players and colours", "Ben plays West")
    expect(phone.find(".seat[data-side=west] .player")).to_contain_text("Ben1")
    assert phone.violations() == []


def test_a_series_is_played_to_its_end_and_history_is_put_right(demo, phones):
    phone = phones(demo.paired_url)
    demo.command("players", east="Anna", west="Benn")
    phone.menu("Players and colours", "5")
    demo.wait(lambda state: state["series"]["target"] == 5)
    win(demo, "west", 2)
    demo.command("new-game")
    demo.command("players", west="Ben")
    win(demo, "east")

    phone.menu("History", "People", "Benn", "Ben", "Merge them")
    expect(phone.find("#sheet .entries button")).to_have_text(["Anna", "Ben"])
    demo.command("new-game")
    win(demo, "west", 3)
    expect(phone.find("#banner")).to_contain_text("Ben wins the series, 5 to 1")

    phone.menu("History", "Ben wins with 3 points", "Delete this game", "Delete the game")
    expect(phone.find("#sheet .games button")).to_have_count(2)
    phone.press("People", "Anna")
    assert phone.violations() == []
    phone.press("Forget this name", "Forget the name")
    expect(phone.find("#sheet .entries button")).to_have_text(["Ben"])
    assert "Anna" not in demo.get("/api/games").text


def test_the_page_tells_people_apart_as_the_board_does(phone):
    names = ["Anna", "an na", "An\u200bna\ufe0f", "\uff21nna", "Änna", "A\u0308nna", "O'Neil", "O\u00b4Neil"]
    names += ["\u0130pek", "ipek", "I\u015f\u0131k", "i\u015fik", "Groß", "GROẞ", "Gross", "Λς Λ", "ΛΣΛ"]
    keys = phone.page.evaluate(
        "async (names) => names.map((await import('/page/sheets/people.js')).nameKey)", names
    )
    on_the_board = [name_key(name) for name in names]
    assert [keys.index(key) for key in keys] == [on_the_board.index(key) for key in on_the_board]


def test_the_computer_takes_over_a_game_only_after_a_yes(demo, phones):
    demo.play("red@a1")
    phone = phones(demo.paired_url)
    phone.menu("Computer and help", "East", "Cancel")
    assert demo.state()["computer"] is None
    phone.press("East", "Take over")
    wait_until(lambda: demo.state()["computer"])


def test_a_watcher_is_told_how_to_see_history(demo, phones):
    demo.command("players", east="Anna")
    win(demo, "east")
    phone = phones(demo.url)
    phone.menu("History")
    expect(phone.find("#sheet")).to_contain_text("Pair this phone")
    phone.menu("Learn")
    expect(phone.find("#sheet")).to_contain_text("First lesson")
    phone.menu("History", "Pair a phone")
    expect(phone.find("#sheet-title")).to_have_text("Pair a phone")

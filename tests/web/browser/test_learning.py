"""The lesson, a puzzle and a review, on a phone with the demo behind it."""

from playwright.sync_api import expect

from firmware_bridge.learning.puzzles import all_puzzles
from firmware_bridge.rules import Move


def expect_stage(phone, stage):
    expect(phone.find("body")).to_have_attribute("data-stage", stage)


def test_the_lesson_is_fetched_when_opened_is_spoken_and_gives_the_game_back(demo, phones):
    demo.play("white@e5")
    phone = phones(demo.paired_url)
    assert not phone.page.evaluate("performance.getEntries().some(({name}) => name.includes('/learn/'))")
    phone.menu("Learn", "Begin the lesson", "Set it up")
    expect_stage(phone, "playing")
    phone.expect_stone("b2", "empty, suggested")
    assert demo.state()["prompt"] in phone.spoken
    phone.press("Leave", "Put it right")
    expect_stage(phone, "")
    phone.expect_stone("e5", "white")


def test_a_wrong_try_shows_its_answer_and_a_solved_puzzle_is_ticked(demo, phones):
    phone = phones(demo.paired_url)
    phone.menu("Learn", "Puzzle 21", "Set it up")
    expect_stage(phone, "playing")
    reply, tries = next(iter(all_puzzles()["code2-1"].solution.refutations.items()))
    wrong = Move.parse(tries.split()[0])
    demo.put(wrong.stone, wrong.target)
    phone.expect_stone(Move.parse(reply).target, "empty, suggested")
    phone.menu("Learn", "Puzzle 1", "Set it up")
    expect_stage(phone, "playing")
    demo.command("move", move=next(iter(all_puzzles()["code1-1"].solution.answers)))
    expect_stage(phone, "solved")
    phone.menu("Learn")
    expect(phone.find(".puzzles .solved")).to_have_text(["1"])
    assert phone.violations() == []


def test_taps_set_a_puzzle_up_whatever_the_hand_held_and_clear_it_away(demo, phones):
    demo.play("white@e5")
    phone = phones(demo.paired_url)
    phone.menu("Learn", "Puzzle 1")
    expect_stage(phone, "setup")
    for fix in demo.state()["fixes"]:
        phone.tap(phone.reserve("east", "white" if fix["stone"] == "gold" else "gold"))
        phone.tap(phone.cell(fix["cell"]))
    expect_stage(phone, "playing")
    demo.command("move", move=next(iter(all_puzzles()["code1-1"].solution.answers)))
    expect_stage(phone, "solved")
    for cell in demo.state()["sim"]["stones"]:
        phone.tap(phone.cell(cell))
    assert demo.wait(lambda state: state["exercise"]["id"] == "code1-2")["sim"]["stones"] == {}


def test_history_has_the_standings_and_leads_to_a_review_that_opens_at_the_turning_point(demo, phones):
    demo.command("players", east="Ana", west="<b>Ben")
    demo.play("red@b3 blue@a1 white@d3 green@e5")
    demo.command("resign", side="west")
    phone = phones(demo.paired_url)
    phone.menu("History")
    expect(phone.find(".standings tbody tr")).to_have_text(["<b>Ben against Ana001"])
    phone.press("Ana wins", "Review this game")
    expect(phone.find(".review [type=range]")).to_have_value("4")
    reason = demo.get("/api/games/1/review").json["turns"][3]["reason"]["text"]
    expect(phone.find(".verdict")).to_contain_text(reason)
    expect(phone.find(".review .entries small")).to_have_text([reason])
    assert phone.find(".review [data-light=hint]").count() > 0
    assert phone.violations() == []

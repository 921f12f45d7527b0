"""Pairing at the table, the card with two codes, and backups."""

from playwright.sync_api import expect


def test_a_watching_phone_pairs_by_tapping_cells_though_it_reloads(demo, phones):
    phone = phones(demo.url)
    phone.menu("Pair a phone", "Pair at the table", "Show the cells")
    taps = phone.find(".taps li")
    expect(taps).to_have_count(4)
    assert phone.violations() == []
    for done, cell in enumerate(taps.all_text_contents(), 1):
        expect(phone.cell(cell, "#sheet")).to_have_attribute("data-light", "missing")
        demo.put("red", cell)
        expect(phone.find(".taps .done")).to_have_count(done)
        demo.lift(cell)
        if done == 1:
            phone.reload()
            phone.menu("Pair a phone", "Pair at the table")
    phone.press("Done")
    assert phone.page.evaluate("JSON.parse(localStorage['maya.key'])") == demo.key
    assert demo.state()["moves"] == []


def test_with_a_hotspot_the_printed_card_has_two_codes(phone, key):
    (key.path.parent / "hotspot.txt").write_text("ssid=Maya Code abcd\npsk=open-sesame\n")
    phone.page.evaluate("print = () => {}")
    phone.menu("Pair a phone", "Print a card")
    expect(phone.find("#card .qr")).to_have_count(2)
    assert "open-sesame" in phone.find("#card").text_content()


def test_a_backup_is_saved_and_restored(demo, phones):
    demo.play("red@b3")
    phone = phones(demo.paired_url)
    phone.menu("Backup")
    with phone.page.expect_download() as saved:
        phone.press("Save a backup")
    demo.play("gold@c3")
    assert phone.violations() == []
    phone.find("#sheet input[type=file]").set_input_files(saved.value.path())
    phone.press("Restore")
    demo.wait(lambda state: state["moves"] == ["red@b3"])
    phone.close_sheet()
    phone.expect_stone("c3", "empty")


def test_the_familys_games_are_put_back_after_two_restores(demo, phones):
    phone = phones(demo.paired_url)
    phone.menu("Backup")
    with phone.page.expect_download() as empty:
        phone.press("Save a backup")
    demo.play("red@b3")
    copies = phone.find(".kept [role=group]")
    for count in (1, 2):
        phone.find("#sheet input[type=file]").set_input_files(empty.value.path())
        phone.press("Restore")
        expect(copies).to_have_count(count)
    assert phone.violations() == []
    phone.press("Delete", "Delete")
    expect(copies).to_have_count(1)
    expect(copies).to_contain_text("1 game, replaced on")
    phone.press("Put back", "Restore")
    demo.wait(lambda state: state["moves"] == ["red@b3"])

"""Pairing at the table, the card with two codes, and backups."""

from playwright.sync_api import expect

from firmware_bridge.trace import replay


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
    expect(phone.find("#card > .qr")).to_have_count(2)
    assert "open-sesame" in phone.find("#card").text_content()


def test_the_page_has_no_secure_context_and_shows_the_version(demo, phones):
    phone = phones(demo.url)
    assert phone.page.evaluate("isSecureContext") is False
    phone.menu()
    expect(phone.find("#sheet")).to_contain_text(f"Maya Bridge {demo.state()['version']}")


def test_a_phone_whose_storage_was_deleted_still_plays_saves_and_restores(demo, phones):
    demo.play("red@b3")
    phone = phones(demo.paired_url)
    phone.page.evaluate("localStorage.clear()")
    phone.reload()
    assert phone.page.evaluate("document.cookie") == ""
    phone.menu("Lights and sensors")
    with phone.page.expect_download() as trace:
        phone.tap(phone.page.get_by_text("Download the trace"))
    assert trace.value.suggested_filename == "maya-bridge-trace.txt"
    assert replay(trace.value.path().read_text()).state["moves"] == ["red@b3"]
    phone.menu("Backup")
    with phone.page.expect_download() as saved:
        phone.press("Save a backup")
    expect(phone.find("#sheet-body [role=status]")).to_contain_text("tap Keep")
    demo.play("gold@c3")
    phone.find("#sheet input[type=file]").set_input_files(saved.value.path())
    phone.press("Restore")
    demo.wait(lambda state: state["moves"] == ["red@b3"])


def test_a_stored_key_that_is_wrong_does_not_hide_the_cookie(phone, key):
    phone.page.evaluate("localStorage['maya.key'] = JSON.stringify('an-old-card')")
    phone.reload()
    phone.menu("Pair a phone")
    expect(phone.find("#sheet .address").first).to_contain_text(key.current())


def test_a_network_is_chosen_and_a_wrong_password_is_named(phone, staged, hotspot_desk):
    phone.menu("Wi-Fi", "Café")
    phone.page.get_by_label("Password").fill("short")
    phone.press("Join this network")
    expect(phone.page.get_by_text("8 to 63 characters")).to_be_visible()
    phone.errors.clear()
    assert phone.violations() == []
    phone.page.get_by_label("Password").fill("a wrong one")
    phone.page.wait_for_timeout(1000)  # Typing takes a person longer than a double tap.
    phone.press("Join this network")
    expect(phone.find("#sheet-body [role=status]")).to_contain_text("Put this phone on Café too")
    assert hotspot_desk.asked() == [("Café", "a wrong one")]
    (hotspot_desk.path / "failure").write_text(f"password {'Café'.encode().hex()}\n")
    expect(phone.find("#sheet [role=alert]")).to_have_text("Café did not take that password.")
    expect(phone.page.get_by_label("Network")).to_have_value("Café")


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


def test_a_file_that_is_no_backup_is_refused_in_red(demo, phones):
    phone = phones(demo.paired_url)
    phone.menu("Backup")
    phone.find("#sheet input[type=file]").set_input_files(__file__)
    phone.press("Restore")
    expect(phone.find("#sheet .refusal[role=alert]")).to_contain_text("not a backup")
    phone.errors.clear()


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

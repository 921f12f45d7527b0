import errno
import os
import stat
import tempfile

import pytest

from web.key import TableKey


def test_the_key_is_random_lasting_and_private(key, tmp_path):
    assert len(key.current()) >= 22
    assert key.current() == TableKey(key.path.parent).current()
    assert key.current() != TableKey(tmp_path / "other").current()
    assert stat.S_IMODE(key.path.stat().st_mode) == 0o600
    assert list(key.path.parent.iterdir()) == [key.path]


def test_a_renewal_elsewhere_acts_at_once(key):
    old = key.current()
    new = TableKey(key.path.parent).renew()
    assert key.matches(new)
    assert not key.matches(old)


@pytest.mark.parametrize("content", [b"", b"\n", b"short", b"\xff\x00" * 20])
def test_a_damaged_file_never_becomes_a_weak_key(key, content):
    key.path.parent.mkdir()
    key.path.write_bytes(content)
    assert not key.matches(content.decode("latin-1").strip())
    assert key.matches(key.path.read_text().strip())


def test_on_a_read_only_disk_the_key_works_and_is_saved_later(key, monkeypatch):
    def refuse(**_):
        raise OSError(errno.EROFS, "Read-only file system")

    with monkeypatch.context() as patch:
        patch.setattr(tempfile, "mkstemp", refuse)
        unsaved = key.current()
        assert key.matches(unsaved)
        assert not key.saved
    assert key.matches(unsaved)
    assert key.saved
    assert key.path.read_text().strip() == unsaved


def test_what_root_makes_goes_to_the_owner_of_the_directory(tmp_path, monkeypatch):
    if os.geteuid() == 0:
        os.chown(tmp_path, 4321, 4321)
    owner, chown, handed = tmp_path.stat(), os.chown, []
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    monkeypatch.setattr(os, "chown", lambda made, *ids, **how: (handed.append(ids), chown(made, *ids, **how)))
    key = TableKey(tmp_path / "new")
    key.renew()
    assert handed == [(owner.st_uid, owner.st_gid)] * 2
    assert key.path.stat().st_uid == key.path.parent.stat().st_uid == owner.st_uid


@pytest.mark.parametrize("lose", [lambda path: path.write_text(""), lambda path: path.unlink()])
def test_a_lost_key_counts_as_lost_until_a_phone_has_the_new_one(key, lose):
    old = key.current()
    assert not key.was_lost
    lose(key.path)
    for _ in range(2):
        restarted = TableKey(key.path.parent, expected=True)
        assert not restarted.matches(old)
        assert restarted.was_lost
    assert restarted.matches(restarted.current())
    assert not restarted.was_lost
    assert not TableKey(key.path.parent, expected=True).was_lost


def test_a_key_that_is_lost_while_the_daemon_runs_is_written_again(key):
    old = key.current()
    key.path.write_text("")
    assert (key.matches(old), key.was_lost, key.path.read_text().strip()) == (True, False, old)

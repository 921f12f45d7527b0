"""The host's side of the protocol, byte by byte."""

import re
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hw.interfaces import ButtonChange, ChamberPulse, Levels
from hw.leds import Strip
from hw.multiplexers import Multiplexers
from hw.pico.lines import MAX_LINE_LENGTH, LineReader, frame
from hw.pico.session import Session
from hw.switches import Switches
from hw.tones import Note
from tests.hw.mock_pico import FIRMWARE

GREETING = frame("HELLO maya-bridge 1 firmware 2")
LINE = frame("READ 1000 0 0 02000265")


def new_session(buzzer=15, enable=()):
    return Session(
        Multiplexers((2, 3, 4, 5), (26,), (0, 1), 10, enable),
        Switches(17, buttons={"undo": 12}),
        Strip(16, 2),
        buzzer,
    )


def live_session():
    session = new_session()
    assert session.receive(GREETING + LINE, 10.0) == [Levels(10.0, (512, 613))]
    return session


def test_the_documented_conversation_is_the_real_one():
    page = (Path(__file__).parents[2] / "docs" / "serial-protocol.md").read_text()
    session, readings = new_session(), []
    session.receive(b"", 0)
    for now, (speaker, line) in enumerate(re.findall(r"^(host|Pico) +(\$.*)$", page, re.MULTILINE)):
        if speaker == "Pico":
            readings += session.receive(line.encode() + b"\r\n", now / 10)
        else:
            if "TONE" in line:
                session.play([Note(2637, 80), Note(0, 20), Note(3136, 120)])
            session.show(bytes([0, 128, 0, 0, 0, 0]))
            assert session.outgoing().decode() == line + "\n"
    assert [reading[1:] for reading in readings] == [((512, 508),), ((512, 613),), (), ("undo", True)]


def test_any_one_changed_byte_spoils_a_line_and_no_other():
    for at in range(len(LINE) - 1):
        for bit in range(8):
            spoilt = bytearray(LINE)
            spoilt[at] ^= 1 << bit
            assert LineReader().feed(bytes(spoilt) + GREETING) == ["HELLO maya-bridge 1 firmware 2"]


def test_lines_are_found_in_pieces_behind_noise_and_without_their_newline():
    reader = LineReader()
    data = b"\xff$x\0" + LINE[:-1] + GREETING.replace(b"\n", b"\r\n")
    assert [body[:5] for byte in data for body in reader.feed(bytes([byte]))] == ["READ ", "HELLO"]


def test_a_line_without_end_takes_no_memory():
    reader = LineReader()
    for _ in range(100):
        assert reader.feed(b"$" + b"x" * 4000) == []
    assert len(reader._partial) <= MAX_LINE_LENGTH
    assert reader.feed(GREETING) == ["HELLO maya-bridge 1 firmware 2"]


def test_lines_that_arrive_together_keep_the_picos_spacing_across_a_wrap():
    lines = [f"READ {(1 << 30) - 250} 0 0 02000200", "READ 0 1 0 02000200", "READ 500 1 64 02000200"]
    assert live_session().receive(b"".join(map(frame, lines)), 11.0) == [
        Levels(10.25, (512, 512)),
        ChamberPulse(10.5),
        ButtonChange(11.0, "undo", down=True),
    ]


def undo_going_down():
    session = live_session()
    session.receive(frame("READ 1100 0 0 02000265"), 10.1)
    assert session.receive(frame("READ 1200 0 64 02000265"), 10.2) == [ButtonChange(10.2, "undo", down=True)]
    return session


def test_a_release_that_waited_through_a_stall_keeps_the_picos_time():
    lines = frame("READ 1300 0 64 02000265") + frame("READ 1400 0 0 02000265")
    assert undo_going_down().receive(lines, 20) == [ButtonChange(pytest.approx(10.4), "undo", down=False)]


@pytest.mark.parametrize(
    "later", [b"", frame("READ 9000 0 64 02000265"), GREETING], ids=["none", "down", "reset"]
)
def test_a_press_ends_where_the_picos_word_of_it_does(later):
    readings = undo_going_down().receive(frame("READ 1300 0 64 02000265") + later, 20)
    assert readings == [ButtonChange(pytest.approx(10.3), "undo", down=False)]


def test_the_chamber_count_wraps():
    session = new_session()
    session.receive(GREETING + frame("READ 1 65535 0 02000200"), 1)
    assert session.receive(frame("READ 1001 0 0 02000200"), 2) == [ChamberPulse(2)]


def test_readings_of_the_wrong_shape_or_before_a_greeting_are_ignored():
    assert new_session().receive(LINE, 0) == []
    assert live_session().receive(frame("READ 1 0 0 0200") + frame("READ 1 0 0 02000400"), 10.1) == []


def test_another_protocol_is_named_with_the_remedy():
    session = new_session()
    session.receive(frame("HELLO maya-bridge 2 more") + LINE, 0)
    [offline] = session.receive(b"", 1.1)
    assert "protocol 2" in offline.reason
    assert "put the firmware on it" in offline.reason


def sent_in(session, seconds, heard=b""):
    sent = []
    for tick in range(round(seconds * 10)):
        session.receive(heard, tick / 10)
        sent.append(session.outgoing())
    return sent


def test_a_silent_pico_is_started_again_after_longer_and_longer_pauses():
    sent = sent_in(new_session(), 210)
    seconds = [tick / 10 for tick, keys in enumerate(sent) if keys == b"\x03\x02\x04"]
    # Each comes at the end of one of the seconds of silence that follow its pause.
    late = [b - a - pause for (a, b), pause in zip(pairwise(seconds), [5, 10, 20, 40, 60, 60], strict=True)]
    assert all(0 <= delay < 1.2 for delay in late)


def test_a_pico_that_speaks_is_never_interrupted():
    assert b"\x03" not in b"".join(sent_in(new_session(), 8, frame("HELLO maya-bridge 2")))


def test_the_firmware_that_flash_installs_does_all_that_the_host_wants():
    session = new_session(enable=(13, 14))
    assert session.receive(frame(re.search(r'GREETING = b"(.*)"', FIRMWARE.read_text())[1]) + LINE, 0)
    assert not session.concerns.old_firmware


@pytest.mark.parametrize(
    ("version", "buzzer", "named"),
    [("", None, True), (" firmware 2", None, False), (" firmware 2", 15, True)],
)
def test_older_firmware_is_read_and_is_named_if_it_falls_short(version, buzzer, named):
    session = new_session(buzzer)
    assert session.receive(frame("HELLO maya-bridge 1" + version) + LINE, 0) == [Levels(0, (512, 613))]
    assert session.concerns.old_firmware == named


def test_firmware_that_cannot_share_an_input_is_named_and_not_set_up():
    session = new_session(enable=(13, 14))
    assert session.receive(GREETING + LINE, 0) == []
    assert session.outgoing() == frame("HELLO")
    [offline] = session.receive(b"", 1.1)
    assert "too old for a fourth multiplexer" in offline.reason


def test_a_tune_is_sent_once_and_never_late():
    session, tune = live_session(), frame("TONE 3000 50")
    session.outgoing()
    session.play([Note(2000, 50)])
    session.play([Note(3000, 50)])
    assert [line for line in (session.outgoing() for _ in range(3)) if b"TONE" in line] == [tune]
    session.play([Note(3000, 50)])
    session.receive(LINE, 10.5)
    assert session.outgoing() == session.frame
    session.lose("gone", 10.6)
    session.receive(b"", 10.6)
    session.play([Note(3000, 50)])
    assert session.outgoing() == frame("HELLO")


@pytest.mark.parametrize(
    ("tune", "cause"),
    [
        ([Note(50, 100)], "100 to 10000 Hz"),
        ([Note(440, 5)], "10 to 2000 ms"),
        ([Note(440, 50)] * 33, "32 notes"),
    ],
)
def test_what_is_no_tune_is_refused(tune, cause):
    with pytest.raises(ValueError, match=cause):
        live_session().play(tune)


numbers = st.integers(0, 1 << 31)
valid_looking = st.builds("READ {} {} {} {:04x}{:04x}".format, numbers, *[st.integers(0, 1100)] * 4)
printable = st.text(st.characters(min_codepoint=32, max_codepoint=126))
words = st.builds(str.__add__, st.sampled_from(["READ ", "HELLO maya-bridge ", "ERROR ", ""]), printable)
pieces = st.binary() | st.just(GREETING) | (valid_looking | words).map(frame)


@given(st.lists(st.tuples(st.lists(pieces).map(b"".join), st.floats(0, 2))))
def test_arbitrary_bytes_give_sound_readings_in_order_and_then_it_heals(arrivals):
    session, now, latest = live_session(), 10.0, 10.0
    for data, pause in arrivals:
        now += pause
        for reading in session.receive(data, now):
            assert latest <= reading.t <= now
            latest = reading.t
            assert not isinstance(reading, Levels) or max(reading.values) < 1024
        session.outgoing()
    assert Levels(now, (512, 613)) in session.receive(b"\n" + GREETING + LINE, now)

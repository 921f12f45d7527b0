"""The real espeak-ng, with a stand-in for aplay that keeps what it is given."""

import os
import shutil
import subprocess
import wave
from contextlib import closing

import pytest

from firmware_bridge.builds.common.build import build_of
from firmware_bridge.calibration.diagnosis import computer_findings
from firmware_bridge.errors import BridgeError
from firmware_bridge.message import Message
from firmware_bridge.settings.loading import parse_settings
from firmware_bridge.wording import sentence
from hw.speech import Speaker, plain_text
from tests.hw.rig import eventually
from tests.outside_programs import require


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """Gives a function that puts a script on the path."""
    folder = tmp_path / "bin"
    folder.mkdir()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{folder}:{os.environ['PATH']}")

    def write(name, script):
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)

    write("aplay", "cat > part && mv part heard.wav")
    return write


@pytest.fixture
def espeak():
    require("espeak-ng")


def phonemes(text):
    command = ["espeak-ng", "--stdin", "-q", "-x", "-b", "1", "-v", "en"]
    return subprocess.run(command, input=text.encode(), capture_output=True, check=True).stdout.decode()


@pytest.mark.usefixtures("espeak")
@pytest.mark.parametrize("name", ["[[h@l'oU]]", "[\N{SOFT HYPHEN}[h@l'oU]]", "[\u200c[h@l'oU]]"])
def test_a_name_is_never_read_as_phonemes(name):
    assert phonemes(name).strip() == "h@l'oU"
    assert "'eItS" in phonemes(plain_text(name))


@pytest.mark.usefixtures("espeak", "programs")
@pytest.mark.parametrize(
    "name", ["--help", "-w out", '<break time="60s"/>', "\x010A", "$(touch out)", "\0\ud800"]
)
def test_a_name_is_only_text(name, tmp_path):
    with closing(Speaker("en")) as speaker:
        speaker.say([f"{name} wins."])
        eventually((tmp_path / "heard.wav").exists)
    with wave.open("heard.wav") as heard:
        sound = memoryview(heard.readframes(10**7)).cast("h")
        assert 0.3 < len(sound) / heard.getframerate() < 8
    assert max(sound) > 5000
    assert {path.name for path in tmp_path.iterdir()} == {"bin", "heard.wav"}


def test_the_board_speaks_the_language_of_its_settings(make_rig, programs, tmp_path):
    programs("espeak-ng", 'echo "$@"; cat')
    rig = make_rig("matrix", 'sound.speech = "DE-at"')
    rig.save_true_calibration()
    with closing(rig.open_board().speaker) as speaker:
        speaker.say([sentence(Message("sound.unmuted"))])
        eventually((tmp_path / "heard.wav").exists)
    assert (tmp_path / "heard.wav").read_text().endswith("-v de-at\nDas Brett ist nicht mehr stumm.")


@pytest.mark.parametrize("voice", ["fr", "english", "-w", "../en", "en\\n-q", ""])
def test_a_language_that_the_board_lacks_is_refused(voice, tmp_path):
    with pytest.raises(BridgeError, match=r'sound\.speech.*"de"'):
        parse_settings(f'build = "pico"\nsound.speech = "{voice}"', tmp_path)


@pytest.mark.usefixtures("espeak")
def test_a_missing_loudspeaker_is_named_until_there_is_one(programs):
    programs("aplay", "echo ALSA lib >&2; echo audio open error >&2; exit 1")
    with closing(Speaker("en")) as speaker:
        speaker.say(["East wins, after a game that went on and on."])
        eventually(lambda: speaker.trouble)
        assert speaker.trouble == ("no_speaker", "audio open error")
        programs("aplay", "cat > /dev/null")
        speaker.say(["East wins."])
        eventually(lambda: not speaker.trouble)


@pytest.mark.usefixtures("espeak", "programs")
def test_a_missing_voice_is_named():
    with closing(Speaker("xx")) as speaker:
        speaker.say(["East wins."])
        eventually(lambda: speaker.trouble)
    assert speaker.trouble.kind == "failed"
    assert "voice" in speaker.trouble.detail


def test_missing_programs_are_named_at_once_and_by_doctor(monkeypatch, tmp_path, make_settings):
    monkeypatch.setenv("PATH", str(tmp_path))
    findings = computer_findings(build_of(make_settings("pico", 'sound.speech = "en"')))
    [speech] = (finding for finding in findings if finding.subject == "speech")
    assert not speech.ok
    assert "espeak-ng alsa-utils" in sentence(speech.message)
    with closing(Speaker("en")) as speaker:
        assert speaker.trouble == ("missing", "espeak-ng alsa-utils")


def test_speech_that_hangs_or_falls_behind_is_cut_off(programs, tmp_path, monkeypatch):
    programs("espeak-ng", "cat")
    programs("aplay", f"echo $(cat) $$ >> begun; exec {shutil.which('sleep')} 100")
    begun = tmp_path / "begun"
    begun.touch()
    with closing(Speaker("en")) as speaker:
        speaker.say(["one"])
        eventually(begun.read_text)
        for word in ("two", "three", "four", "five"):
            speaker.say([word])
        eventually(lambda: "five" in begun.read_text())
        assert speaker.trouble is None
        monkeypatch.setattr("hw.speech.LONGEST_SECONDS", 0.1)
        speaker.hush()
        speaker.say(["six"])
        eventually(lambda: speaker.trouble)
    words = begun.read_text().split()
    assert words[:4:2] == ["one", "five"]
    for process in words[1::2]:
        with pytest.raises(ProcessLookupError):
            os.kill(int(process), 0)

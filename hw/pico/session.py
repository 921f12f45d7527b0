"""One conversation with the firmware: bytes in, readings and bytes out. It does no I/O and reads no clock."""

import json
import re
import struct
from base64 import b64encode
from collections.abc import Sequence
from math import inf

from firmware_bridge.message import translatable
from hw.interfaces import BUTTONS, ChamberPulse, Concerns, Levels, Measurement, Offline
from hw.leds import Strip
from hw.multiplexers import DEADBAND, FULL_SCALE, NO_POWER, RAIL, Multiplexers, has_moved
from hw.pico.lines import LineReader, frame
from hw.switches import CHAMBER_HOLD_OFF, Presses, Switches
from hw.tones import Note, check_tune

PROTOCOL = 1
_KEEPS_UP, _HAS_TONES, _HAS_ENABLE = 2, 3, 3
"""The first version of the firmware that does so."""
SILENCE_SECONDS = 1.0

_NO_ANSWER = translatable("The Pico does not answer: put the firmware on it.")
_STOPPED = translatable("The Pico has stopped answering. Unplug it, and plug it in again.")
_REFUSES = translatable("The Pico refuses the settings ({said}): check the pins in them.")
_OTHER_PROTOCOL = translatable(
    "The Pico speaks protocol {its}, and this release {ours}: put the firmware on it."
)
_TOO_OLD = translatable("The Pico's firmware is too old for a fourth multiplexer: put the new one on it.")

_REPEAT_SECONDS = 0.5
_TUNE_SECONDS = 0.25
"""A tune that cannot be sent this soon is dropped, since it would no longer say what it belongs to."""
_SECONDS_PER_BYTE = 0.00003
"""What the firmware needs to take a frame and show it. Frames sent faster would queue up and come late."""
_TICKS = 1 << 30
_COUNTS = 1 << 16
_MOST_PULSES = 8
_SETTLING_READS = 2
"""The firmware's debounce shows a button that was down from the start only in its second READ."""
_RESTART_MAIN = b"\x03\x02\x04"
"""Ctrl+C, B and D: from any of MicroPython's prompts to the friendly one, and from there to main.py."""
_FIRST_RESTART_PAUSE, _LONGEST_RESTART_PAUSE = 5.0, 60.0
"""Seconds. The pause doubles, so that a start which is slow is not interrupted for ever."""
_GREETING = re.compile(r"HELLO maya-bridge ([0-9]{1,4})\b(?: firmware ([0-9]{1,4}))?.*")
_READ = re.compile(r"READ ([0-9]{1,10}) ([0-9]{1,5}) ([0-9]{1,3}) ((?:[0-9a-f]{4})+)")
_DOWN = [
    frozenset(name for n, name in enumerate(BUTTONS) if bits >> n & 1) for bits in range(1 << len(BUTTONS))
]


class Session:
    def __init__(
        self, multiplexers: Multiplexers, switches: Switches, strip: Strip | None, buzzer: int | None = None
    ) -> None:
        self._told: str | None = None
        self._setup = frame("SETUP " + _describe(multiplexers, switches, strip, buzzer))
        self._layout = struct.Struct(f">{len(multiplexers.channels)}H")
        self._presses = Presses()
        self._needed_firmware = _HAS_ENABLE if multiplexers.enable else 1
        self._wanted_firmware = _KEEPS_UP if buzzer is None else _HAS_TONES
        self._old_firmware = False
        self._now: float | None = None
        self.show(strip.dark if strip else b"")
        self.restart()

    @property
    def live(self) -> bool:
        return bool(self._values)

    @property
    def concerns(self) -> Concerns:
        return Concerns(self._presses.stuck, self._old_firmware)

    def restart(self) -> None:
        """Begins again, on a port that has just been opened."""
        self._lines = LineReader()
        self._greeted = False
        self.excuse = _NO_ANSWER
        """What to say if no reading comes."""
        self.refused = False
        self._reply = self._tune = b""
        self._count = self._reads = 0
        self._values: tuple[int, ...] = ()
        self._last_stamp: tuple[int, float] | None = None
        """The last READ's time, by the Pico's clock and by ours."""
        self._patience_ends: float | None = None
        self._repeat_at = self._free_at = self._restart_main_at = self._tune_until = -inf
        self._restart_pause = _FIRST_RESTART_PAUSE

    def show(self, pixels: bytes) -> None:
        """Takes the bytes in the order of the wire."""
        self.frame = frame("SHOW " + b64encode(pixels).decode("ascii"))
        self._repeat_at = -inf

    def play(self, tune: Sequence[Note]) -> None:
        check_tune(tune)
        if self.live and self._now is not None:
            self._tune = frame("TONE" + "".join(f" {hertz:d} {ms:d}" for hertz, ms in tune))
            self._tune_until = self._now + _TUNE_SECONDS

    def receive(self, data: bytes, now: float) -> list[Measurement]:
        earliest, self._now = now if self._now is None else self._now, now
        readings = self._take(data, earliest, now) if data else []
        readings += self._presses.lapse(now, readings[-1].t if readings else earliest)
        if self._patience_ends is None:
            self._patience_ends = now + SILENCE_SECONDS
        elif now > self._patience_ends:
            readings += self.lose(self.excuse, now)
            if now >= self._restart_main_at:
                # Something may have stopped the firmware. No prompt shows that: the raw one echoes nothing.
                self._reply, self._restart_main_at = _RESTART_MAIN, now + self._restart_pause
                self._restart_pause = min(2 * self._restart_pause, _LONGEST_RESTART_PAUSE)
        return readings

    def lose(self, reason: str, now: float) -> list[Measurement]:
        """Goes offline, and back to greeting."""
        news: list[Measurement] = [*self._presses.release(now)]
        if reason != self._told:
            news.append(Offline(now, reason))
        self._told, self._greeted, self._values = reason, False, ()
        self._patience_ends, self._repeat_at = now + SILENCE_SECONDS, -inf
        return news

    def outgoing(self) -> bytes:
        """What is due to be sent. Greetings and frames are repeated, so a lost one heals. Tunes are not."""
        if self._reply:
            reply, self._reply = self._reply, b""
            return reply
        if self._now is None:
            return b""
        tune, self._tune = self._tune, b""
        if tune and self._now <= self._tune_until:
            return tune
        if self._now < max(self._repeat_at, self._free_at):
            return b""
        line = self.frame if self._greeted else frame("HELLO")
        self._repeat_at = self._now + _REPEAT_SECONDS
        self._free_at = self._now + len(line) * _SECONDS_PER_BYTE
        return line

    def _take(self, data: bytes, earliest: float, now: float) -> list[Measurement]:
        bodies = self._lines.feed(data)
        if any(body.startswith(("READ ", "HELLO ")) for body in bodies):  # A prompt may echo our own lines.
            self._restart_main_at = max(self._restart_main_at, now + SILENCE_SECONDS)
        reads = [_READ.fullmatch(body) for body in bodies]
        newest = next((int(read[1]) for read in reversed(reads) if read), 0)
        readings: list[Measurement] = []
        for body, read in zip(bodies, reads, strict=True):
            if read and self._greeted:
                t = self._stamp(int(read[1]), earliest, now - _seconds_between(int(read[1]), newest))
                readings += self._presses.lapse(t, earliest)
                readings += self._read(int(read[2]), int(read[3]), bytes.fromhex(read[4]), t)
                earliest = t
            elif greeting := _GREETING.fullmatch(body):
                self._greet(int(greeting[1]), int(greeting[2] or 1))
            elif body.startswith("ERROR "):
                self.excuse = _REFUSES.format(said=body[6:100])
                self.refused = True
        return readings

    def _stamp(self, ms: int, earliest: float, latest: float) -> float:
        """Our time for the Pico's, so that lines which waited through a stall of ours keep their moments."""
        if self._last_stamp:
            last_ms, last_t = self._last_stamp
            latest = min(latest, last_t + _seconds_between(last_ms, ms))
        self._last_stamp = ms, max(earliest, latest)
        return self._last_stamp[1]

    def _greet(self, protocol: int, firmware: int) -> None:
        self._greeted, self._values, self._reads, self._last_stamp = False, (), 0, None
        self._old_firmware = firmware < self._wanted_firmware
        if protocol != PROTOCOL:
            self.excuse = _OTHER_PROTOCOL.format(its=protocol, ours=PROTOCOL)
        elif firmware < self._needed_firmware:
            self.excuse = _TOO_OLD
        else:
            self._greeted, self._reply, self._repeat_at = True, self._setup, -inf

    def _read(self, count: int, buttons: int, levels: bytes, t: float) -> list[Measurement]:
        if len(levels) != self._layout.size or max(values := self._layout.unpack(levels)) > FULL_SCALE:
            return []
        self._patience_ends, self._restart_pause = None, _FIRST_RESTART_PAUSE
        self.excuse = _STOPPED
        # The first count after a greeting is only a starting point: a reset is no stone.
        pulses = min((count - self._count) % _COUNTS, _MOST_PULSES) if self.live else 0
        self._count = count
        readings: list[Measurement] = []
        if max(values) < RAIL:
            readings += [] if self._told == NO_POWER else [Offline(t, NO_POWER)]
            self._told, self._values = NO_POWER, values
        elif self._told or (values != self._values and has_moved(self._values, values, DEADBAND)):
            self._told, self._values = None, values
            readings.append(Levels(t, values))
        self._reads += 1
        look = self._presses.see if self._reads > _SETTLING_READS else self._presses.begin
        return [*readings, *[ChamberPulse(t)] * pulses, *look(t, _DOWN[buttons % len(_DOWN)])]


def _seconds_between(earlier_ms: int, later_ms: int) -> float:
    return (later_ms - earlier_ms) % _TICKS / 1000


def _describe(multiplexers: Multiplexers, switches: Switches, strip: Strip | None, buzzer: int | None) -> str:
    chamber = {
        "pin": switches.chamber,
        "high": switches.chamber_high,
        "hold_ms": round(CHAMBER_HOLD_OFF * 1000),
    }
    setup: dict[str, object] = {
        "select": multiplexers.select,
        "inputs": multiplexers.inputs,
        "channels": multiplexers.channels,
        "settle_us": multiplexers.settle_us,
        "deadband": DEADBAND,
        "chamber": None if switches.chamber is None else chamber,
        "buttons": [switches.buttons.get(name) for name in BUTTONS],
        "leds": strip and {"pin": strip.pin, "count": strip.count, "bytes": len(strip.order)},
    }
    if multiplexers.enable:
        setup["enable"] = multiplexers.enable
    if buzzer is not None:
        setup["buzzer"] = buzzer
    return json.dumps(setup, separators=(",", ":"))

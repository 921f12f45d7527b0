"""Maya Bridge on a Raspberry Pi Pico, in MicroPython: scans the sensors, lights the pixels and plays tones.

It keeps no settings. The host sends the pins each time they meet, as docs/serial-protocol.md describes.
A scan that has nothing to report allocates nothing, because collecting garbage holds up the next one.
"""

import gc
import json
import select
import sys
from array import array
from binascii import a2b_base64, crc32, hexlify
from struct import pack
from time import sleep_us, ticks_add, ticks_diff, ticks_ms  # type: ignore[attr-defined]

from machine import ADC, PWM, WDT, Pin, Timer, bitstream, mem32

TYPE_CHECKING = False  # MicroPython has no `typing`.
if TYPE_CHECKING:
    from typing import Any

GREETING = b"HELLO maya-bridge 1 firmware 3"
SCAN_MS = 10
HEARTBEAT_MS = 100
GREETING_MS = 250
HOST_GONE_MS = 3000
FRAME_PATIENCE_MS = 50
"""How long a frame gives way to lines behind it, which may hold a newer one."""
WATCHDOG_MS = 2000
"""Longer than the 500 ms for which MicroPython waits when the host does not take a line."""
REPEATS = 3
"""A change is reported in this many scans running, so that one lost line costs one scan."""
MAX_LINE_LENGTH = 2048
PULSES_NS = (320, 880, 730, 640)
"""High and low for a 0, then for a 1. Unlike MicroPython's own, they suit old and new WS2812Bs alike."""
GARBAGE_BYTES = 8192
"""Collected in portions of this size, garbage costs a few milliseconds at a time. A full heap costs 30."""


def send(body: bytes) -> None:
    sys.stdout.buffer.write(b"$%s*%08x\n" % (body, crc32(body)))


def complain(error: Exception) -> None:
    send(b"ERROR " + bytes(code for code in repr(error).encode() if 32 <= code < 127 and code != ord("$")))


def body_of(line: bytes) -> "bytes | None":
    """What follows the last `$`, if the checksum fits. Before it may be noise, or a line that was cut off."""
    start, end = line.rfind(b"$") + 1, line.rfind(b"*")
    body = line[start:end]
    return body if 0 < start <= end and line.startswith(b"%08x" % crc32(body), end + 1) else None


def within(limit_ms: int, since: int) -> bool:
    # After six days the difference of two ticks turns negative.
    return 0 <= ticks_diff(ticks_ms(), since) < limit_ms  # type: ignore[no-any-return]


def stop_watchdog() -> None:
    """MicroPython has no call for this, so the control register is cleared directly."""
    is_pico_2 = "RP2350" in getattr(sys.implementation, "_machine", "")
    mem32[0x400D8000 if is_pico_2 else 0x40058000] = 0


class Cells:
    """The linear sensors behind the multiplexers."""

    def __init__(
        self,
        select: "list[int]",
        inputs: "list[int]",
        enable: "list[int]",
        channels: "list[int]",
        settle_us: int,
    ) -> None:
        self.select = [Pin(pin, Pin.OUT, value=0) for pin in select]
        self.settle_us = int(settle_us)
        converters = [ADC(Pin(pin)).read_u16 for pin in inputs]
        sensors = [(n, channel // 16, channel % 16) for n, channel in enumerate(channels)]
        own = [(n, converters[chip], at) for n, chip, at in sensors if not (enable and chip == len(inputs))]
        self.steps = self.round(own)
        if enable:
            # Two multiplexers share the last input. Both on at once would join their sensors' outputs.
            first, second = (Pin(pin, Pin.OUT, value=1).value for pin in enable)
            sharing = [(n, converters[-1], at) for n, chip, at in sensors if chip == len(inputs)]
            self.steps.insert(0, (first, 0, []))
            self.steps.append((first, 1, []))
            self.steps.append((second, 0, []))
            self.steps += self.round(sharing)
            self.steps.append((second, 1, []))
        self.layout = f">{len(channels)}H"
        self.levels = array("H", [0] * len(channels))
        self.reported = array("H", self.levels)

    def round(self, sensors: "list[tuple[int, Any, int]]") -> "list[tuple[Any, int, list[tuple[int, Any]]]]":
        """A step for each address: the line to set, its state, and the channels to read then."""
        steps = []
        # In Gray code order each address is one select line away from the last, and the last from the first.
        for step in range(16):
            address, before = step ^ step >> 1, (step - 1) % 16 ^ (step - 1) % 16 >> 1
            line = (1, 2, 4, 8).index(address ^ before)
            reads = [(n, read) for n, read, at in sensors if at == address]
            steps.append((self.select[line].value, address >> line & 1, reads))
        return steps

    def scan(self, deadband: int) -> bool:
        """Whether any level is further than `deadband` from the one that was last reported."""
        levels, reported, settle_us, moved = self.levels, self.reported, self.settle_us, False
        for set_line, state, reads in self.steps:
            set_line(state)
            if reads:
                sleep_us(settle_us)
            for n, read in reads:
                levels[n] = level = (read() + read() + read() + read()) >> 8  # The mean of four, at 10 bits.
                if not moved and not -deadband <= level - reported[n] <= deadband:
                    moved = True
        return moved

    def report(self) -> bytes:
        """Four hex digits for each channel."""
        self.reported[:] = self.levels
        return hexlify(pack(self.layout, *self.levels))


class Chamber:
    """Counts stones by interrupt, because one can pass between two scans."""

    def __init__(self, pin: int, high: bool, hold_ms: int) -> None:
        self.count = 0
        self.hold_ms = int(hold_ms)
        self.counted_at: int | None = None
        self.pin = Pin(pin, Pin.IN, Pin.PULL_DOWN if high else Pin.PULL_UP)
        self.pin.irq(self.on_edge, Pin.IRQ_RISING if high else Pin.IRQ_FALLING)

    def on_edge(self, pin: object) -> None:
        if self.counted_at is None or not within(self.hold_ms, self.counted_at):
            self.counted_at = ticks_ms()
            self.count = (self.count + 1) & 0xFFFF


class Buttons:
    def __init__(self, pins: "list[int | None]") -> None:
        self.pins = [(1 << n, Pin(pin, Pin.IN, Pin.PULL_UP)) for n, pin in enumerate(pins) if pin is not None]
        self.last_seen = 0
        self.down = 0

    def scan(self) -> None:
        """A change counts once two scans running have seen it."""
        seen = 0
        for bit, pin in self.pins:
            if not pin.value():
                seen |= bit
        if seen == self.last_seen:
            self.down = seen
        self.last_seen = seen


class Pixels:
    def __init__(self, pin: int, length: int) -> None:
        self.pin = Pin(pin, Pin.OUT, value=0)
        self.dark = self.shown = bytes(length)
        bitstream(self.pin, 0, PULSES_NS, self.dark)

    def show(self, frame: bytes) -> None:
        if len(frame) == len(self.dark) and frame != self.shown:
            self.shown = frame
            bitstream(self.pin, 0, PULSES_NS, frame)


class Buzzer:
    """The chip's PWM makes the wave, so a tune costs a scan no more than the change of a note."""

    def __init__(self, pin: int) -> None:
        self.pwm = PWM(Pin(pin), freq=1000, duty_u16=0)
        self.notes: list[int] = []
        """The hertz and the milliseconds of each that is still to come, in turn."""
        self.ends_at: int | None = None

    def play(self, notes: "list[int]") -> None:
        self.pwm.duty_u16(0)
        self.notes, self.ends_at = notes, ticks_ms()

    def go_on(self) -> None:
        if self.ends_at is None or ticks_diff(ticks_ms(), self.ends_at) < 0:
            return
        if self.notes:
            hertz = self.notes.pop(0)
            # Counted from when the note was due, so that a late scan does not stretch the tune.
            self.ends_at = ticks_add(self.ends_at, self.notes.pop(0))
        else:
            hertz, self.ends_at = 0, None
        if hertz:
            self.pwm.freq(hertz)
        self.pwm.duty_u16(0x8000 if hertz else 0)


def notes_in(text: bytes) -> "list[int]":
    notes = [int(word) for word in text.split()]
    for n in range(0, len(notes), 2):
        if (
            n + 1 == len(notes)
            or not (notes[n] == 0 or 100 <= notes[n] <= 10000)
            or not 10 <= notes[n + 1] <= 2000
        ):
            raise ValueError("no tune")
    return notes


class Board:
    def __init__(self, description: bytes) -> None:
        setup = json.loads(description)
        self.cells = Cells(
            setup["select"], setup["inputs"], setup.get("enable", []), setup["channels"], setup["settle_us"]
        )
        self.buttons = Buttons(setup["buttons"])
        self.deadband = int(setup["deadband"])
        leds = setup["leds"]
        self.pixels = Pixels(leds["pin"], leds["count"] * leds["bytes"]) if leds else None
        self.buzzer = Buzzer(setup["buzzer"]) if "buzzer" in setup else None
        self.chamber = Chamber(**setup["chamber"]) if setup["chamber"] else None
        self.reported_count = self.reported_down = 0
        self.reported_at = ticks_ms()
        self.repeats = REPEATS

    def scan(self) -> None:
        moved = self.cells.scan(self.deadband)
        self.buttons.scan()
        count, down = self.chamber.count if self.chamber else 0, self.buttons.down
        if moved or count != self.reported_count or down != self.reported_down:
            self.repeats = REPEATS
        if self.repeats or not within(HEARTBEAT_MS, self.reported_at):
            self.repeats = max(0, self.repeats - 1)
            self.reported_count, self.reported_down, self.reported_at = count, down, ticks_ms()
            send(b"READ %d %d %d %s" % (self.reported_at, count, down, self.cells.report()))
        if self.buzzer:
            self.buzzer.go_on()

    def close(self) -> None:
        if self.chamber:
            self.chamber.pin.irq(None)
        if self.pixels:
            self.pixels.show(self.pixels.dark)
        if self.buzzer:
            self.buzzer.play([])


class Firmware:
    def __init__(self) -> None:
        self.poller = select.poll()
        self.poller.register(sys.stdin, select.POLLIN)
        self.timer = Timer()
        self.board: Board | None = None
        self.newest_frame: bytes | None = None
        self.heard_at = self.due_at = self.frames_wait_since = ticks_ms()

    def run(self) -> None:
        self.watchdog = WDT(timeout=WATCHDOG_MS)
        self.greet()
        while True:
            self.tick()
            # Even when the next scan is overdue, a line gets its turn.
            if self.has_input(max(0, ticks_diff(self.due_at, ticks_ms()))):
                self.take_line()

    def tick(self, timer: object = None) -> None:
        """Does what is due every `SCAN_MS`."""
        late_ms = ticks_diff(ticks_ms(), self.due_at)
        if -SCAN_MS <= late_ms < 0:
            return
        # A late scan is made up for by the next, so that a frame now and then does not slow the mean.
        self.due_at = ticks_add(self.due_at if 0 <= late_ms < 2 * SCAN_MS else ticks_ms(), SCAN_MS)
        self.watchdog.feed()
        if self.board and within(HOST_GONE_MS, self.heard_at):
            self.board.scan()
            if self.newest_frame and not within(FRAME_PATIENCE_MS, self.frames_wait_since):
                self.show_newest()
        elif self.board or not within(GREETING_MS, self.greeted_at):
            self.greet()

    def has_input(self, patience_ms: int) -> bool:
        for _ in self.poller.ipoll(patience_ms):  # type: ignore[attr-defined]
            return True
        return False

    def take_line(self) -> None:
        if body := body_of(self.read_line()):
            self.obey(body)
        if not self.has_input(0):
            self.show_newest()

    def read_line(self) -> bytes:
        """Only `readline` is quick enough, and it waits for the line's end. A timer scans meanwhile."""
        self.timer.init(period=SCAN_MS, callback=self.tick)
        try:
            return sys.stdin.buffer.readline(MAX_LINE_LENGTH)
        finally:
            self.timer.deinit()

    def obey(self, body: bytes) -> None:
        self.heard_at = ticks_ms()
        if body.startswith(b"SHOW "):
            if not self.newest_frame:
                self.frames_wait_since = self.heard_at
            self.newest_frame = body
        elif body[:5] in (b"TONE", b"TONE ") and self.board and self.board.buzzer:
            try:
                self.board.buzzer.play(notes_in(body[4:]))
            except ValueError as error:
                complain(error)
        elif body.startswith(b"SETUP "):
            self.stop()
            try:
                self.board = Board(body[6:])
            except (ValueError, TypeError, LookupError, OverflowError, MemoryError) as error:
                complain(error)
        elif body == b"HELLO":
            self.greet()

    def show_newest(self) -> None:
        body, self.newest_frame = self.newest_frame, None
        if body and self.board and self.board.pixels:
            try:
                self.board.pixels.show(a2b_base64(memoryview(body)[5:]))
            except ValueError as error:
                complain(error)

    def greet(self) -> None:
        self.stop()
        self.greeted_at = ticks_ms()
        send(GREETING)

    def stop(self) -> None:
        self.newest_frame = None
        if self.board:
            self.board.close()
            self.board = None


if __name__ == "__main__":
    gc.collect()
    gc.threshold(GARBAGE_BYTES)  # type: ignore[attr-defined]
    firmware = Firmware()
    try:
        firmware.run()
    finally:
        # Whoever has stopped the firmware wants the prompt, perhaps to flash, and must not be reset.
        stop_watchdog()
        firmware.stop()

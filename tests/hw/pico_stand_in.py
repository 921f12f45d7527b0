"""Runs the firmware's file against pretended pins and a pretended serial port, under MicroPython or CPython.

Usage: pico_stand_in.py FIRMWARE. Each time the firmware waits, this prints what it has said and written to
the pixels, and reads a line with the time, the host's bytes and what the sensors give.
"""

import json
import sys
from binascii import hexlify, unhexlify

TICKS = 1 << 30
world = json.loads(sys.stdin.readline())
outputs, pulls, handlers, written, sounded = {}, {}, {}, [], []


class Pin:
    IN, OUT, PULL_UP, PULL_DOWN, IRQ_FALLING, IRQ_RISING = 0, 1, 1, 2, 4, 8

    def __init__(self, number, mode=None, pull=None, value=None):
        if not 0 <= number <= 29:
            raise ValueError("invalid pin")
        self.number, self.mode = number, mode
        pulls[number] = pull
        if value is not None:
            self.value(value)

    def value(self, state=None):
        if state is None:
            return int(pulls[self.number] == Pin.PULL_UP and self.number not in world["grounded"])
        assert self.mode == Pin.OUT
        outputs[self.number] = state
        return None

    def irq(self, handler, trigger=0):
        handlers[self.number] = handler, trigger, self


class ADC:
    def __init__(self, pin):
        if pin.number not in (26, 27, 28, 29):
            raise ValueError("Pin doesn't have ADC capabilities")
        self.first = 16 * world["inputs"].index(pin.number)
        self.enable = world["enable"] if pin.number == world["inputs"][-1] else []

    def read_u16(self):
        s0, s1, s2, s3 = world["select"]
        channel = self.first + outputs[s0] + 2 * outputs[s1] + 4 * outputs[s2] + 8 * outputs[s3]
        if self.enable:
            channel += {(0, 1): 0, (1, 0): 16}[tuple(outputs[pin] for pin in self.enable)]
        level = world["levels"][channel]
        return level << 6 | level >> 4


class PWM:
    def __init__(self, pin, freq, duty_u16):
        self.hertz = freq

    def freq(self, hertz):
        self.hertz = hertz

    def duty_u16(self, duty):
        sounded.append(self.hertz if duty else 0)


def bitstream(pin, encoding, timing, data):
    if pin.number == world["leds"]:
        written.append(list(data))


class Port:
    unread = said = b""

    def readline(self, most):
        while b"\n" not in self.unread and len(self.unread) < most:
            wait()
            Timer.callback(None)
        length = min(most, self.unread.find(b"\n") + 1 or most)
        line, self.unread = self.unread[:length], self.unread[length:]
        return line

    def write(self, data):
        self.said += data

    def ipoll(self, milliseconds):
        if milliseconds and not self.unread:
            wait()
        return [self] if self.unread else []

    def register(self, stream, events):
        pass


class Timer:
    def init(self, period, callback):
        Timer.callback = callback

    def deinit(self):
        Timer.callback = None


def wait():
    print(json.dumps({"said": hexlify(port.said).decode(), "frames": written, "tones": sounded}))
    written.clear()
    sounded.clear()
    world.update(json.loads(sys.stdin.readline()))
    port.unread, port.said = port.unread + unhexlify(world["heard"]), b""
    handler, trigger, pin = handlers.get(world["chamber"], (None, 0, None))
    if handler and (trigger, pulls[pin.number]) == ((8, 2) if world["chamber_high"] else (4, 1)):
        for _ in range(world["edges"]):
            handler(pin)


class Module:
    def __init__(self, **names):
        for name, value in names.items():
            setattr(self, name, value)


def nothing(*arguments):
    pass


with open(sys.argv[1]) as firmware:  # noqa: PTH123
    source = firmware.read()
if sys.implementation.name == "cpython":
    sys.stdout.reconfigure(line_buffering=True)
    __import__("struct")  # These two would meet the pretended `sys`.
    __import__("array")
port = Port()
stream = Module(buffer=port)
sys.modules["gc"] = Module(collect=nothing, threshold=nothing)
sys.modules["machine"] = Module(
    Pin=Pin,
    ADC=ADC,
    PWM=PWM,
    Timer=Timer,
    bitstream=bitstream,
    WDT=lambda timeout: Module(feed=nothing),
    mem32={},
)
sys.modules["select"] = Module(poll=lambda: port, POLLIN=1)
sys.modules["time"] = Module(
    sleep_us=nothing,
    ticks_ms=lambda: world["ms"] % TICKS,
    ticks_add=lambda ticks, more: (ticks + more) % TICKS,
    ticks_diff=lambda new, old: (new - old + TICKS // 2) % TICKS - TICKS // 2,
)
sys.modules["sys"] = Module(stdin=stream, stdout=stream, implementation=sys.implementation)
exec(source, {"__name__": "__main__"})

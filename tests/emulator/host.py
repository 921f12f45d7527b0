"""The host's own end of the protocol against the emulated Pico, with both on the Pico's clock."""

from itertools import pairwise

from hw.interfaces import BUTTONS
from hw.leds import Strip
from hw.multiplexers import Multiplexers
from hw.pico.session import Session
from hw.switches import Switches


def enable_for(cells):
    return (13, 14) if cells > 48 else ()


class Host:
    def __init__(self, machine, cells=25, pixels=25, buzzer=None):
        self.machine, self.strip, self.readings = machine, Strip(16, pixels), []
        self.session = Session(
            Multiplexers((2, 3, 4, 5), (26, 27, 28), tuple(range(cells)), 10, enable_for(cells)),
            Switches(17, buttons=dict(zip(BUTTONS, range(6, 13), strict=True))),
            self.strip,
            buzzer,
        )

    def wait(self, ms):
        for _ in range(ms // 10):
            said = self.machine.run(10, self.session.outgoing())
            self.readings += self.session.receive(said, self.machine.ms / 1000)
        return self

    def until(self, condition, patience_ms=3000):
        deadline = self.machine.ms + patience_ms
        while not condition():
            assert self.machine.ms < deadline, "it never happened"
            self.wait(10)
        return self

    def meet(self):
        return self.until(lambda: self.session.live).wait(50)

    def picture(self, number):
        """A frame that differs from every other number's."""
        return number.to_bytes(3) * self.strip.count


def scan_gaps(machine, since):
    return [later - earlier for earlier, later in pairwise(machine.scans) if earlier >= since]

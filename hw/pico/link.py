"""The Pico as sensors, LEDs and a buzzer. Nothing waits but opening and closing, which have a thread."""

import os
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from queue import SimpleQueue
from typing import NamedTuple

from serial import Serial

from firmware_bridge.message import translatable
from hw.errors import HardwareError
from hw.interfaces import Concerns, Leds, Measurement, Sensors
from hw.leds import ShadedLeds, Strip
from hw.multiplexers import Multiplexers
from hw.pico.ports import PORT_ERRORS, open_port
from hw.pico.session import Session
from hw.switches import Switches
from hw.tones import Buzzer, Note

ANSWER_SECONDS = 4.0
RETRY_SECONDS = 0.25
_CLOSE_SECONDS = 0.5
_READ_BYTES = 4096
_MOST_READS = 16
_UNPLUGGED = translatable("The Pico is unplugged. Play goes on when it is back.")


class Pico(NamedTuple):
    """All three belong to one thread. Closing the sensors closes the port."""

    sensors: Sensors
    leds: Leds | None
    buzzer: Buzzer | None


def open_pico(
    name: str | None,
    multiplexers: Multiplexers,
    switches: Switches,
    strip: Strip | None,
    buzzer: int | None = None,
) -> Pico:
    """Raises HardwareError unless the firmware answers now. Later trouble is `Offline`, and heals."""
    link = _Link(name, Session(multiplexers, switches, strip, buzzer))
    deadline = time.monotonic() + ANSWER_SECONDS
    while not link.session.live:
        if link.session.refused or time.monotonic() > deadline:
            link.close()
            raise HardwareError(link.session.excuse)
        link.poll(time.monotonic())
        time.sleep(0.002)
    link.session = Session(multiplexers, switches, strip, buzzer)  # The caller's clock may be another.
    leds = ShadedLeds(strip, _Pixels(link, strip)) if strip else None
    return Pico(link, leds, None if buzzer is None else link)


def _waiting_bytes(port: Serial) -> bytes:
    """After a stall there is more than Linux gives in one read, and the end of a press may be in the rest."""
    data = piece = port.read(_READ_BYTES)
    for _ in range(_MOST_READS):
        if len(piece) < _READ_BYTES // 2:
            break
        data += (piece := port.read(_READ_BYTES))
    return data


class _Link:
    def __init__(self, name: str | None, session: Session) -> None:
        self.session = session
        self._name = name
        self._port: Serial | None = open_port(name)
        self._reopened: SimpleQueue[Serial] = SimpleQueue()
        self._keeper: threading.Thread | None = None
        self._closed = threading.Event()
        self._unsent = b""

    @property
    def concerns(self) -> Concerns:
        return self.session.concerns

    def poll(self, now: float) -> Sequence[Measurement]:
        if self._port is None:
            if self._reopened.empty():
                return ()
            self._port, self._unsent = self._reopened.get(), b""
            self.session.restart()
        try:
            data = _waiting_bytes(self._port)
        except PORT_ERRORS:
            self._hand_over()
            return self.session.lose(_UNPLUGGED, now)
        readings = self.session.receive(data, now)
        self.flush()
        return readings

    def play(self, tune: Sequence[Note]) -> None:
        if self._port:
            self.session.play(tune)
            self.flush()

    def flush(self, last_words: bytes = b"") -> None:
        """Sends as much as the port will take. If it has gone, the next read finds out."""
        if self._port is None:
            return
        self._unsent = (self._unsent or self.session.outgoing()) + last_words
        if self._unsent:
            # On a full port, pyserial's own `write` spins for ever, even with a time-out of 0.
            with suppress(*PORT_ERRORS):
                self._unsent = self._unsent[os.write(self._port.fileno(), self._unsent) :]

    def close(self) -> None:
        self._closed.set()
        self.flush(self.session.frame)
        if self._port:
            self._hand_over()
        if self._keeper:
            self._keeper.join(_CLOSE_SECONDS)
        while not self._reopened.empty():
            self._reopened.get().close()

    def _hand_over(self) -> None:
        self._keeper = threading.Thread(target=self._replace, args=(self._port,), name="pico", daemon=True)
        self._port = None
        self._keeper.start()

    def _replace(self, port: Serial) -> None:
        with suppress(*PORT_ERRORS):
            port.close()  # It waits for unsent bytes: half a minute, if the Pico has stopped taking them.
        while not self._closed.wait(RETRY_SECONDS):
            with suppress(HardwareError):
                self._reopened.put(open_port(self._name))
                return


class _Pixels:
    """An unplugged Pico is the sensors' news. It gets the newest frame when it is back."""

    def __init__(self, link: _Link, strip: Strip) -> None:
        self._link = link
        self._places = ["rgbw".index(colour) for colour in strip.order]

    def send(self, pixels: bytes) -> None:
        wire, width = bytearray(len(pixels)), len(self._places)
        for offset, place in enumerate(self._places):
            wire[offset::width] = pixels[place::width]
        self._link.session.show(bytes(wire))
        self._link.flush()

    def check(self) -> None:
        pass

    def close(self) -> None:
        self._link.flush(self._link.session.frame)

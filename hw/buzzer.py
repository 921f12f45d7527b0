"""A piezo buzzer on one of the Pi's own pins.

lgpio makes the square wave in a thread of its own, outside Python. Ours only changes the note, and sleeps.
"""

import threading
from collections.abc import Sequence
from typing import Any

from hw.errors import HardwareError
from hw.tones import Note, check_tune

_CLOSE_SECONDS = 0.5


class PinBuzzer:
    def __init__(self, pin: Any) -> None:
        """`pin` is gpiozero's object for an output that is low."""
        self._pin = pin
        self._changed = threading.Condition()
        self._next: Sequence[Note] | None = None
        self._closed = False
        self._failure: Exception | None = None
        self._thread = threading.Thread(target=self._keep_playing, name="buzzer", daemon=True)
        self._thread.start()

    def play(self, tune: Sequence[Note]) -> None:
        """Raises HardwareError if the tune before this one failed. This one is tried all the same."""
        check_tune(tune)
        failure = self._failure
        self._interrupt_with(tune)
        if failure:
            raise HardwareError(str(failure) or repr(failure))

    def close(self) -> None:
        self._closed = True
        self._interrupt_with(())
        self._thread.join(_CLOSE_SECONDS)

    def _interrupt_with(self, tune: Sequence[Note]) -> None:
        with self._changed:
            self._next = tune
            self._changed.notify()

    def _keep_playing(self) -> None:
        while not self._closed:
            with self._changed:
                self._changed.wait_for(lambda: self._next is not None)
                tune, self._next = self._next or (), None
            try:
                self._sound(tune)
                self._failure = None
            except Exception as error:  # lgpio's errors have no narrower base.
                self._failure = error

    def _sound(self, tune: Sequence[Note]) -> None:
        try:
            for hertz, milliseconds in tune:
                # A rest keeps the wave going with no width, since lgpio takes up to 20 ms to start one.
                if hertz:
                    self._pin.frequency = hertz
                self._pin.state = 0.5 if hertz else 0
                with self._changed:
                    if self._changed.wait_for(lambda: self._next is not None, milliseconds / 1000):
                        return
        finally:
            self._pin.frequency = None
            self._pin.state = False  # lgpio stops a wave at whichever level it has reached.

"""Linear Hall sensors through multiplexers into an MCP3008 on SPI0."""

import warnings

from gpiozero import SPISoftwareFallback

from firmware_bridge.message import translatable
from hw.errors import HardwareError
from hw.gpio import Pins, settle
from hw.multiplexers import CHANNELS_EACH, DEADBAND, RAIL, Multiplexers
from hw.pi import spi_problem

_START_BIT = 0x01
_SINGLE_ENDED = 0x80
_NULL_BIT = 0x04


class Hall:
    deadband = DEADBAND

    def __init__(self, multiplexers: Multiplexers) -> None:
        self._multiplexers = multiplexers
        self._address = 0
        # In Gray code order, each address is one select line away from the last.
        self._reads: dict[int, list[tuple[int, list[int]]]] = {n ^ n >> 1: [] for n in range(CHANNELS_EACH)}
        for place, channel in enumerate(multiplexers.channels):
            multiplexer, address = divmod(channel, CHANNELS_EACH)
            request = [_START_BIT, _SINGLE_ENDED | multiplexers.inputs[multiplexer] << 4, 0]
            self._reads[address].append((place, request))

    def claim(self, pins: Pins) -> None:
        self._select = [pins.output(number, high=False) for number in self._multiplexers.select]
        with warnings.catch_warnings():
            # gpiozero would toggle the pins by hand instead, far too slowly.
            warnings.simplefilter("error", SPISoftwareFallback)
            try:
                self._spi = pins.held.enter_context(pins.factory.spi(port=0, device=0))
            except SPISoftwareFallback as error:
                raise HardwareError(
                    translatable("The MCP3008 cannot be reached. {problem}.").format(
                        problem=spi_problem() or error
                    )
                ) from None

    def scan(self) -> tuple[int, ...]:
        values = [0] * len(self._multiplexers.channels)
        for address, reads in self._reads.items():
            if reads:
                self._choose(address)
            for place, request in reads:
                _, high, low = self._spi.transfer(request)
                if high & _NULL_BIT:
                    raise HardwareError(
                        translatable("The MCP3008 does not answer: check its power and its SPI wires.")
                    )
                values[place] = (high & 0x03) << 8 | low
        if max(values) < RAIL:
            raise HardwareError(
                translatable(
                    "Every sensor reads 0: the platform is unplugged, or has no power. "
                    "Otherwise, check the MCP3008's wires."
                )
            )
        return tuple(values)

    def _choose(self, address: int) -> None:
        for bit, pin in enumerate(self._select):
            if (address ^ self._address) >> bit & 1:
                pin.state = address >> bit & 1
                self._address ^= 1 << bit
        settle(self._multiplexers.settle_us)

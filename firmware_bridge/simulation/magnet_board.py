"""A board made of arithmetic: magnets move over sensors, and pixels are remembered.

It reports raw readings only, as the real back ends do. It belongs to one thread.
"""

import heapq
import itertools
import math
import random
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from firmware_bridge.simulation.magnets import FOR_SWITCHES, KIT, OUT_OF_RANGE, PITCH, Disc, Leg, Magnet, Spot
from firmware_bridge.simulation.sensor_models import LinearModel, SwitchModel
from hw.errors import HardwareError
from hw.interfaces import BUTTONS, ButtonChange, ChamberPulse, Colour, Concerns, Levels, Measurement

SIGNATURES = KIT.signatures
"""Counts from the default kit's magnets: four colours, then gold."""

PUT_SECONDS = 0.15
LIFT_SECONDS = 0.12
PRESS_SECONDS = 0.08
_FAR_APART = 10


class SimulatedBoard:
    """Sensors and LEDs. With `signatures` the sensors are linear, and without them they read 0 or 1.

    `places` has each channel's column and row. Without it no sensor feels another's stone.
    """

    concerns = Concerns()

    def __init__(
        self,
        channels: int,
        signatures: Mapping[str, int] | None = None,
        *,
        places: Sequence[tuple[int, int]] = (),
        discs: Sequence[Disc] = KIT.discs,
        spread: float = 0.2,
        seed: int = 0,
    ) -> None:
        self._random = random.Random(seed)
        self._signatures = signatures
        self._discs, self._spread = discs, spread
        places = places or [(_FAR_APART * channel, 0) for channel in range(channels)]
        self.centres = [Spot(PITCH * column, PITCH * row) for column, row in places]
        self._near: dict[tuple[int, int], list[tuple[int, float, float]]] = {}
        for channel, (column, row) in enumerate(places):
            for square in itertools.product(range(column - 1, column + 2), range(row - 1, row + 2)):
                self._near.setdefault(square, []).append((channel, PITCH * column, PITCH * row))
        self.sensors = (LinearModel if signatures else SwitchModel)(channels, self._random)
        self.zeros = self.sensors.zeros
        self.seated: dict[int, Magnet] = {}
        self.frame: tuple[Colour, ...] = ()
        self._hovering: dict[int, Magnet] = {}
        self.shares: dict[str, float] = {}
        """All stones of these kinds have this share of the usual strength, as if there were just one."""
        self._forced_until: dict[int, float] = {}
        self._moving: list[Magnet] = []
        self._due: list[tuple[float, int, Measurement | Callable[[], object]]] = []
        self._order = itertools.count()

    @property
    def stones(self) -> dict[int, str]:
        """What stands on each channel."""
        return {channel: magnet.stone for channel, magnet in self.seated.items()}

    @property
    def quiet_until(self) -> float:
        """`poll` has nothing to tell before this, unless a hand acts."""
        if self.sensors.busy:
            return -math.inf
        soonest = self._due[0][0] if self._due else math.inf
        for magnet in self._moving:
            soonest = min(soonest, magnet.legs[0].start)
        return soonest

    @property
    def still(self) -> bool:
        return self.quiet_until == math.inf

    # Stones on any path

    def magnet(self, stone: str, spot: Spot) -> Magnet:
        """A stone that is not yet on the platform."""
        share = self.shares.get(stone) or self._random.uniform(1 - self._spread, 1 + self._spread)
        if not self._signatures:
            return Magnet(stone, share, FOR_SWITCHES, spot)
        if stone not in self._signatures:
            raise HardwareError(f"the stones are {', '.join(self._signatures)}")
        disc = self._discs[list(self._signatures).index(stone) % len(self._discs)]
        return Magnet(stone, share * self._signatures[stone], disc, spot)

    def move(self, magnet: Magnet, leg: Leg) -> None:
        """Adds a leg to the magnet's path. It may lie in the future."""
        if magnet not in self._moving:
            self._moving.append(magnet)
        magnet.legs.append(leg)
        magnet.spot, magnet.free_at = leg.target, leg.end

    # Stones straight up and down, at once

    def put(self, channel: int, stone: str, now: float, seconds: float = PUT_SECONDS) -> None:
        if channel in self.seated:
            raise HardwareError("a stone already stands there")
        magnet = self._above(channel, stone)
        self._divert(magnet, now, seconds, self.centres[channel], channel)
        self._seat(magnet, channel)

    def lift(self, channel: int, now: float, seconds: float = LIFT_SECONDS) -> str:
        if channel not in self.seated:
            raise HardwareError("there is no stone to lift")
        magnet = self.seated[channel]
        self._divert(magnet, now, seconds, self.centres[channel]._replace(height=OUT_OF_RANGE))
        self._seat(magnet, None)
        return magnet.stone

    def hover(self, channel: int, stone: str, now: float, height: float, tremble: float) -> None:
        """Holds a stone above an empty cell, in an unsteady hand, until `put` or `withdraw`."""
        magnet = self._hovering[channel] = self._above(channel, stone)
        spot = self.centres[channel]._replace(height=height)
        self._divert(magnet, now, PUT_SECONDS, spot)
        self.move(magnet, Leg(magnet.free_at, math.inf, spot, spot, tremble=tremble))

    def withdraw(self, channel: int, now: float) -> None:
        away = self.centres[channel]._replace(height=OUT_OF_RANGE)
        self._divert(self._hovering.pop(channel), now, LIFT_SECONDS, away)

    # The chamber, the buttons and the electronics

    def sink(self, now: float) -> None:
        self.schedule(now, ChamberPulse(now))

    def press(self, button: str, now: float, seconds: float = PRESS_SECONDS) -> None:
        if button not in BUTTONS:
            raise HardwareError(f"the buttons are {', '.join(BUTTONS)}")
        self.schedule(now, ButtonChange(now, button, down=True))
        self.schedule(now + seconds, ButtonChange(now + seconds, button, down=False))

    def force(self, channel: int, value: int, until: float = math.inf) -> None:
        """Makes a sensor read `value` whatever stands on it: a glitch, or a sensor that is stuck."""
        self.sensors.forced[channel], self._forced_until[channel] = value, until
        self.sensors.stale.add(channel)
        if until < math.inf:
            self.schedule(until, partial(self._release, channel, until))

    def glitch(self, channel: int, start: float, seconds: float) -> None:
        """A switch reads the wrong way round for a moment, and a linear sensor reads anything."""

        def begin() -> None:
            if channel not in self.sensors.forced:
                self.force(channel, self.sensors.nonsense(channel), start + seconds)

        self.schedule(start, begin)

    def shift(self, t: float, counts: Sequence[float]) -> None:
        """From then on each linear sensor reads so much higher."""
        if isinstance(self.sensors, LinearModel):
            self.schedule(t, partial(self.sensors.shift, counts))

    def schedule(self, t: float, what: Measurement | Callable[[], object]) -> None:
        """The first scan from then on reports the reading, or calls the function."""
        heapq.heappush(self._due, (t, next(self._order), what))

    def forget_readings(self) -> None:
        """Drops the presses and pulses that are still to be reported."""
        self._due = sorted(due for due in self._due if callable(due[2]))

    # What the daemon sees

    def poll(self, now: float) -> Sequence[Measurement]:
        readings: list[Measurement] = []
        while self._due and self._due[0][0] <= now:
            due = heapq.heappop(self._due)[2]
            if callable(due):
                due()
            else:
                readings.append(due._replace(t=now))
        if self._moving:
            for magnet in tuple(self._moving):
                if magnet.legs[0].start <= now:
                    self._follow(magnet, now)
            self._moving = [magnet for magnet in self._moving if magnet.legs]
        if self.sensors.busy:
            readings.append(Levels(now, self.sensors.scan()))
        return readings

    def show(self, frame: Sequence[Colour]) -> None:
        self.frame = tuple(frame)

    def close(self) -> None:
        self.frame = ((0, 0, 0),) * len(self.frame)

    def _above(self, channel: int, stone: str) -> Magnet:
        held = self._hovering.pop(channel, None)
        return held or self.magnet(stone, self.centres[channel]._replace(height=OUT_OF_RANGE))

    def _divert(
        self, magnet: Magnet, now: float, seconds: float, target: Spot, seat: int | None = None
    ) -> None:
        """Drops the rest of the magnet's path for a new leg from where it is."""
        here = magnet.spot
        if leg := next((leg for leg in magnet.legs if leg.end > now), None):
            here = Spot(*leg.at(now)) if leg.start < now else leg.origin
        magnet.legs.clear()
        self.move(magnet, Leg(now, now + seconds, here, target, seat=seat))

    def _seat(self, magnet: Magnet, channel: int | None) -> None:
        if magnet.seat is not None and self.seated.get(magnet.seat) is magnet:
            del self.seated[magnet.seat]
        magnet.seat = channel
        if channel is not None:
            self.seated[channel] = magnet

    def _follow(self, magnet: Magnet, now: float) -> None:
        legs = magnet.legs
        while legs and legs[0].end <= now:
            ended = legs.popleft()
            if ended.seat is not None and self.seated.get(ended.seat, magnet) is not magnet:
                # The page's hand has put a stone there meanwhile, and this one knocks it off.
                self.lift(ended.seat, now)
            self._seat(magnet, ended.seat)
        at_rest = not legs or legs[0].start > now
        if not at_rest:
            x, y, height = legs[0].at(now)
            if magnet.seat is not None and magnet.seat != legs[0].seat:
                self._seat(magnet, None)
        else:
            x, y, height = ended.target
        before, fields = magnet.felt, self.sensors.fields
        near = self._near.get((round(x / PITCH), round(y / PITCH))) if height < OUT_OF_RANGE else None
        magnet.felt = felt = magnet.fields(x, y, height, near) if near else []
        for channel, field in before:
            fields[channel] -= field
        for channel, field in felt:
            fields[channel] += field
        # The channels of the last scan matter only when the magnet has left their square.
        same = before and felt and before[0][0] == felt[0][0] and before[-1][0] == felt[-1][0]
        self.sensors.notice(felt if same else felt + before, at_rest=at_rest)

    def _release(self, channel: int, until: float) -> None:
        if self._forced_until.get(channel) == until:
            del self.sensors.forced[channel], self._forced_until[channel]
            self.sensors.stale.add(channel)

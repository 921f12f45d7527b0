"""Stones that differ, put down off centre on a noisy board where each sensor feels its neighbours' stones."""

import random
from dataclasses import replace

import pytest

from firmware_bridge.settings.calibration import load_calibration
from firmware_bridge.settings.loading import parse_settings
from firmware_bridge.simulation.magnets import OUT_OF_RANGE, STRONG, Leg, Magnet, Spot
from tests.calibration.maker import Maker
from tests.settings.test_builds import Breadboard, one_more_file

__all__ = ["one_more_file"]

OFF_CENTRE = 1.2
"""The deviation in millimetres along each axis. One stone in ten is more than 2.5 mm out."""


class Careless(Breadboard):
    def __init__(self, settings, seed):
        super().__init__(settings, seed=seed)
        self.chance = random.Random(seed)
        self.magnets.noise = 2
        self.magnets_of = {
            kind: [(counts * self.chance.uniform(0.92, 1.08), disc) for _ in range(6)]
            for kind, counts, disc in zip(settings.setup.kinds, STRONG.signatures, STRONG.discs, strict=True)
        }

    def tick(self):
        super().tick()
        self.magnets.shift(self.now, [0] * len(self.place))  # Every scan has noise of its own.

    def put(self, stone, cell):
        centre = self.magnets.centres[self.place[cell]]
        spot = centre._replace(
            **{axis: self.chance.gauss(getattr(centre, axis), OFF_CENTRE) for axis in "xy"}
        )
        standing = list(self.magnets.stones.values()).count(stone)
        magnet = Magnet(stone, *self.magnets_of[stone][standing], spot._replace(height=OUT_OF_RANGE))
        self.magnets.move(magnet, Leg(self.now, self.now + 0.09, magnet.spot, spot, seat=self.place[cell]))

    def unknown_share(self, profile):
        """Of stones put down in play by the same hand, the share that is asked about or mistaken."""
        tries = [
            (kind, magnet, cell)
            for kind, six in self.magnets_of.items()
            for magnet in six
            for cell in self.place
        ] * 2
        missed = 0
        for kind, magnet, cell in tries:
            spot = Spot(self.chance.gauss(0, OFF_CENTRE), self.chance.gauss(0, OFF_CENTRE))
            [(_, counts)] = Magnet(kind, *magnet, spot).fields(*spot, [(0, 0, 0)])
            missed += profile.classify(counts / profile.gain.get(cell, 1)) != kind
        return missed / len(tries)


def calibrated(tmp_path, monkeypatch, seed):
    (path := tmp_path / "settings.toml").write_text('build = "breadboard"')
    maker = Maker(Careless(parse_settings(path.read_text(), path), seed), monkeypatch)
    maker.mend = lambda: maker.offered[-1]
    maker.calibrate()
    return maker, load_calibration(maker.rig.settings)


@pytest.mark.parametrize("seed", [1, 2])
def test_the_stones_are_known_about_as_well_as_with_the_true_figures(tmp_path, monkeypatch, seed):
    maker, calibration = calibrated(tmp_path, monkeypatch, seed)
    profile = calibration.profile()
    true = replace(profile, gain={}, signature=dict(zip(profile.signature, STRONG.signatures, strict=True)))
    assert maker.rig.unknown_share(profile) <= maker.rig.unknown_share(true) + 0.02
    assert maker.acts <= 60

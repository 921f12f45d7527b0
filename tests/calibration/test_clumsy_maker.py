"""A maker who takes wrong stones, cells and answers, and is interrupted, but otherwise does as told."""

import random
from contextlib import suppress

import click
import pytest

from firmware_bridge.settings.calibration import calibration_path, load_calibration
from firmware_bridge.settings.loading import parse_settings
from firmware_bridge.simulation.magnets import STRONG
from tests.calibration.maker import Maker, key_of
from tests.settings.test_builds import Breadboard, one_more_file

__all__ = ["one_more_file"]

SLIPS = 5
BLAMES_A_PART = ("calibrate.odd_gain", "stones.upside_down", "stones.other_magnet", "stones.faint", "rest.")


class Clumsy(Maker):
    def __init__(self, rig, monkeypatch, seed):
        super().__init__(rig, monkeypatch)
        self.chance, self.story = random.Random(seed), []
        self.mend = lambda: self.offered[0]

    def _follow(self, asked):
        request, chance = key_of(asked["request"]), self.chance
        if len(self.story) < SLIPS and request != "measuring" and chance.random() < 0.2:
            slips = ["interruption"]
            slips += ["stone", "cell", "back"] * bool(asked["cell"])
            slips += ["stone", "nothing"] * (request in ("put_lit", "stones") and not asked["news"])
            slips += ["tap"] * (asked["asks_for_cell"] and "tap" not in dict(self.story)) * 2
            self.story.append((slip := chance.choice(slips), asked["request"]["text"]))
            yield from self._slip(slip, asked)
            yield self.PATIENCE
        yield from super()._follow(asked)

    def _slip(self, slip, asked):
        cell = self.chance.choice(list(self.rig.place))
        stone = self.chance.choice([k for k in self.rig.settings.setup.kinds if k != asked["stone"]])
        if slip == "interruption":
            raise KeyboardInterrupt
        if slip == "tap":
            self._type(cell)
        elif slip == "cell":
            yield from self.move(cell)
        elif slip == "stone" and asked["cell"]:
            yield from self.move(asked["cell"], stone)
        elif slip == "stone":
            self.mixed_up[asked["stone"]] = stone
        elif slip in self.offered:
            self._choose(slip)

    def _visit(self, cell, news):
        if "upside_down" in news:  # No sensor here is.
            self._choose("back")
            return
        if self._kind_on(cell) not in (None, self.stone):
            yield from self.move(cell)
        yield from super()._visit(cell, news)

    def _lay_out(self, asked, news):
        """Looks at the stones that the board names, and swaps those of another colour."""
        params = [item["message"]["params"] for item in asked["news"]]
        named = [cell for said in params for cell in (said.get("cell"), *said.get("cells", ())) if cell]
        if wrong := [cell for cell in named if self._kind_on(cell) != asked["stone"]]:
            asked = {**asked, "marked": wrong}
        yield from super()._lay_out(asked, news)

    def _kind_on(self, cell):
        return self.rig.magnets.stones.get(self.rig.place[cell])


def calibrated(tmp_path, monkeypatch, seed):
    (path := tmp_path / "settings.toml").write_text('build = "breadboard"\ngame.platform = "4x3"')
    maker = Clumsy(Breadboard(parse_settings(path.read_text(), path), seed=seed), monkeypatch, seed)
    while not calibration_path(maker.rig.settings).exists():
        with suppress(click.Abort):
            maker.calibrate()
    return maker, load_calibration(maker.rig.settings)


@pytest.mark.parametrize("seed", range(6))
def test_the_calibration_comes_out_right_and_no_part_is_blamed(tmp_path, monkeypatch, seed):
    maker, calibration = calibrated(tmp_path, monkeypatch, seed)
    rig, profile = maker.rig, calibration.profile()
    assert [news for news in maker.news if news["key"].startswith(BLAMES_A_PART)] == [], maker.story
    for cell, place in rig.place.items():
        known = calibration.cells[cell]
        assert (known.channel, known.pixel) == (rig.settings.sensors.channels - 1 - place, place), maker.story
        for kind, counts in zip(rig.settings.setup.kinds, STRONG.signatures, strict=True):
            assert profile.classify(counts / known.gain) == kind, maker.story

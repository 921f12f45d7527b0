"""Slips, interruptions and changes of mind: each ends in the right calibration, with no false blame."""

import json

import click
import pytest

from firmware_bridge.calibration.choosing import choose
from firmware_bridge.settings.calibration import calibration_in_force, load_calibration
from firmware_bridge.settings.loading import load_settings
from tests.calibration.test_calibrate import MEDIUM, SMALL, assert_recovered, interrupt, keys, maker

__all__ = ["maker"]


def abandon(maker, *options):
    with pytest.raises(click.Abort):
        maker.calibrate(*options)
    maker.acts = 0


def choose_on_the_page(rig, **choices):
    choose(load_settings(rig.settings.path), {key.replace("_", "."): value for key, value in choices.items()})


@pytest.mark.parametrize(("wrong", "cells"), [("red", 1), ("green", 1), ("gold", 1), ("red", 4)])
def test_a_walk_that_was_begun_with_the_wrong_stone_goes_on_with_the_right_one(maker, wrong, cells):
    maker = maker(SMALL)
    maker.slips = {cell: lambda cell=cell: maker.move(cell, wrong) for cell in maker.rig.chain[:cells]}
    maker.calibrate()
    assert keys(maker.news) == ["calibrate.stone_changed"] * (cells > 1) + ["calibrate.began_with_another"]
    assert_recovered(maker.rig)


def test_a_cell_is_redone_although_the_one_that_it_is_compared_with_has_died(maker):
    maker = maker(SMALL)
    rig = maker.rig
    rig.save_true_calibration()
    rig.gain["a1"] *= -1  # The new sensor is upside down, which calls for a comparison.
    rig.stuck["c2"] = rig.magnets.zeros[rig.place["c2"]]
    maker.mend = lambda: rig.stuck.clear() or "again"
    maker.calibrate("--redo", "a1")
    assert maker.told("silent") == [{"cells": ["c2"]}]
    assert_recovered(rig)


def test_a_deep_sensor_on_the_smallest_platform_is_not_asked_for_again_and_again(maker):
    maker = maker('game.platform = "3x1"')
    maker.rig.gain |= {"a1": 1, "b1": 0.72, "c1": 1}
    maker.calibrate()
    assert_recovered(maker.rig)


def test_a_mistaken_tap_on_a_lit_cell_leaves_no_cell_dark(maker):
    maker = maker(SMALL)
    maker.rig.save_true_calibration()
    maker.mistaps = {maker.rig.chain[3]: maker.rig.chain[1]}
    maker.calibrate("--redo", "lights")
    assert (maker.news, maker.mistaps) == ([], {})
    assert_recovered(maker.rig)


def test_lights_that_are_redone_while_the_strip_is_dead_keep_their_order(maker):
    maker = maker(SMALL)
    rig = maker.rig
    rig.save_true_calibration()
    pixels, rig.pixel = rig.pixel, {}
    maker.calibrate("--redo", "lights")
    assert maker.told("no_light")
    rig.pixel = pixels
    assert_recovered(rig)


def test_an_interruption_at_the_chamber_does_not_skip_it(maker):
    maker = maker(SMALL)
    maker.rig.sink, sink = interrupt, maker.rig.sink
    abandon(maker)
    maker.rig.sink, maker.too_weak_for_the_chamber = sink, ("white",)
    maker.calibrate()
    assert (maker.told("chamber_missed"), maker.acts) == ([{"stones": ["white"]}], 3)
    assert_recovered(maker.rig)


def test_a_redo_keeps_an_abandoned_calibration_unless_the_maker_agrees(maker, monkeypatch):
    maker = maker(SMALL)
    maker.rig.save_true_calibration()
    maker.slips = {maker.rig.chain[2]: interrupt}
    abandon(maker, "--redo", "all")
    (progress,) = maker.rig.settings.path.parent.rglob("*progress*")
    work = progress.read_bytes()
    monkeypatch.setattr("click.termui.visible_prompt_func", lambda prompt: "")
    abandon(maker, "--redo", "b2")
    assert progress.read_bytes() == work


def test_an_abandoned_calibration_does_not_take_over_a_later_redo(maker, monkeypatch):
    maker = maker(MEDIUM)
    maker.rig.save_true_calibration()
    maker.slips = {maker.rig.chain[2]: interrupt}
    abandon(maker, "--redo", "all")
    monkeypatch.setattr("click.termui.visible_prompt_func", lambda prompt: "y")
    maker.calibrate("--redo", "b2")
    assert maker.acts == 3  # Clearing the platform, saying so, and the stone.
    assert_recovered(maker.rig)


def test_an_abandoned_calibration_is_discarded_and_the_finished_one_stays(maker):
    maker = maker(SMALL)
    settings = maker.rig.settings
    maker.rig.save_true_calibration()
    finished = load_calibration(settings)
    maker.slips = {maker.rig.chain[2]: interrupt}
    abandon(maker, "--redo", "all")
    for said in ("is discarded", "There is no unfinished"):
        assert said in maker.calibrate("--discard")
    assert load_calibration(settings) == finished
    assert not list(settings.path.parent.rglob("*progress*"))


def test_colours_shared_out_differently_half_way_do_not_change_the_walking_stone(maker):
    maker = maker(SMALL)
    maker.slips = {maker.rig.chain[3]: interrupt}
    abandon(maker)
    choose_on_the_page(maker.rig, game_east="blue green", game_west="red white")
    maker.calibrate()
    assert (maker.walked_with, keys(maker.news)) == ({"blue"}, [])
    assert_recovered(maker.rig)


def test_a_cell_is_redone_with_a_strong_stone_whichever_side_has_it(maker):
    maker = maker(SMALL)
    maker.rig.save_true_calibration()
    choose_on_the_page(maker.rig, game_east="blue green", game_west="red white")
    maker.calibrate("--redo", "b2")
    assert (maker.walked_with, maker.news) == ({"blue"}, [])


@pytest.mark.parametrize("redo", ["zeros", "lights", "a1", "red", "all", None])
def test_saving_on_a_reduced_platform_keeps_the_other_cells(maker, redo):
    maker = maker(MEDIUM)
    rig = maker.rig
    rig.gain |= dict.fromkeys(("a1", "b1", "c1", "a2", "b2", "c2"), 1.2)
    rig.save_true_calibration()
    choose_on_the_page(rig, game_platform="3x2")
    maker.covered = set(rig.place) - set(load_settings(rig.settings.path).setup.platform.cells)
    if redo:
        maker.calibrate("--redo", redo)
    else:
        choose_on_the_page(rig, game_east="rot white")
        choose_on_the_page(rig, game_east="red white")
    choose_on_the_page(rig, game_platform="4x3")
    assert_recovered(rig)


@pytest.mark.parametrize("build", ["hall", "matrix"])
def test_an_enlarged_platform_asks_only_for_its_new_cells(maker, build):
    maker = maker(MEDIUM, build=build)
    rig = maker.rig
    rig.save_true_calibration()
    saved = json.loads(calibration_in_force(rig.settings).read_text())
    saved["cells"] = {cell: known for cell, known in saved["cells"].items() if cell[0] != "d"}
    calibration_in_force(rig.settings).write_text(json.dumps(saved))
    maker.calibrate()
    assert (sorted(maker.visited), maker.news) == (["d1", "d2", "d3"], [])
    assert maker.acts <= 1 + 3 + 3  # The empty platform, and a tap and a stone for each.
    assert_recovered(rig)

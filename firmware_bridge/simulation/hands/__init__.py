"""Simulated players, for autoplay and for tests."""

from firmware_bridge.simulation.hands.autoplay import Autoplay
from firmware_bridge.simulation.hands.board import simulated_board

__all__ = ["Autoplay", "simulated_board"]

"""Faults of the electronics. None of them is the players' doing, and no sentence says that it is."""

TEMPLATES: dict[str, str | tuple[str, str]] = {
    "sensors.broken": (
        "The sensor on {cells} gives a reading that no stone can, so a wire may be loose. "
        "Play around that, or enter a turn there on the phone.",
        "The sensors on {cells} give readings that no stone can, so wires may be loose. "
        "Play around that, or enter a turn there on the phone.",
    ),
    "sensors.several_broken": (
        "The sensors on {cells} give readings that no stone can. If gold stands there, lift it. "
        "Otherwise check their wires. The game is kept."
    ),
    "sensors.multiplexer_dead": (
        "{n} sensors have failed together, among them {cells}. "
        "Check their multiplexer and its cable. The game is kept."
    ),
    "sensors.all_dead": (
        "No sensor gives a reading. Check the platform's connector and the sensors' supply. The game is kept."
    ),
    "refused.still_broken": "The sensor on {cell} still gives a reading that no stone can.",
}

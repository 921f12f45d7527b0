"""Faults of the electronics. None of them is the players' doing, and no sentence says that it is."""

TEMPLATES: dict[str, str | tuple[str, str]] = {
    "sensors.broken": (
        "The sensor on {cells} gives a reading that no stone can, so a wire may be loose. "
        "Play around that, or enter a turn there on the phone.",
        "The sensors on {cells} give readings that no stone can, so wires may be loose. "
        "Play around that, or enter a turn there on the phone.",
    ),
    "sensors.several_broken": (
        "The sensors on {cells} give readings that no stone can. Check their wires. The game is kept."
    ),
    "sensors.multiplexer_dead": (
        "{n} sensors have failed together, among them {cells}. "
        "Check their multiplexer and its cable. The game is kept."
    ),
    "sensors.all_dead": (
        "No sensor gives a reading. Check the platform's connector and the sensors' supply. The game is kept."
    ),
    "sensors.moved": (
        "The sensors' readings have moved too far to be trusted. "
        "Check their supply, or measure the zeros again in Set-up. The game is kept."
    ),
    "sensors.gold_or_wire": "The sensor on {cell} shows either gold or a loose wire. Does gold stand there?",
    "sensors.gold_stands": "Gold is on {cell}",
    "refused.still_broken": "The sensor on {cell} still gives a reading that no stone can.",
}

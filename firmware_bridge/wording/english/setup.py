"""Setting a board up, on the phone and in the terminal. A `detail` is a technical report, in English."""

_DESK: dict[str, str | tuple[str, str]] = {
    "setup.not_in_demo": "This simulated board needs no set-up. To try it, run maya-bridge demo --new-board.",
    "setup.not_open": "Set-up does not have the board just now.",
    "setup.flashed": "The firmware is on the Pico at {port}.",
    "setup.not_flashed": "That did not work. {cause}",
    "setup.refused": "The board cannot work with that: {detail}.",
    "setup.no_line": "No code can be made on that platform, as it has no three cells in a line.",
    "setup.not_wired": "This board has no sensor under {cell}.",
    "setup.too_few_pixels": (
        "The cells' lights take {n} pixels. If you have laid a shorter strip, redo the lights first."
    ),
    "setup.too_many_cells": (
        "That platform has {n} cells, but the board is wired for {sensors}. "
        "More sensors must first be entered in the settings file on the Pi."
    ),
}

_CALIBRATING: dict[str, str | tuple[str, str]] = {
    "calibrate.step.empty": "The empty platform",
    "calibrate.step.cells": "The cells",
    "calibrate.step.stones": "The stones",
    "calibrate.step.chamber": "The chamber",
    "calibrate.option.ready": "The platform is empty",
    "calibrate.option.again": "Try again",
    "calibrate.option.go_on": "Go on all the same",
    "calibrate.option.nothing": "Nothing happens",
    "calibrate.option.none_lit": "No cell is lit",
    "calibrate.option.other_lit": "Another cell is lit",
    "calibrate.option.no_lights": "Go on without lights",
    "calibrate.option.here": "It is on the right cell",
    "calibrate.option.back": "One step back",
    "calibrate.option.vouch": "It is {stone}, and in the middle",
    "calibrate.option.centred": "It is in the middle",
    "calibrate.option.measure": "Measure {stone} again",
    "calibrate.not_asked": "The board is not asking that just now.",
    "calibrate.clear": "Take every stone off the platform, and well away from it.",
    "calibrate.measuring": "Measuring. Keep hands and stones away for a moment.",
    "calibrate.mend_sensors": "Mend that, and leave the platform empty.",
    "calibrate.which_is_lit": "Which cell is lit?",
    "calibrate.put": "Move one {stone} stone to the middle of {cell}.",
    "calibrate.put_lit": "Move one {stone} stone to the middle of {cell}, which should be lit.",
    "calibrate.taken": (
        "That sensor has already answered for {owner}. Move the stone to {cell}. "
        "If it is there now, say so, and {owner} will be asked for again."
    ),
    "calibrate.two_answer": (
        "{inputs} both answer. Use one stone only. If you do, tie the unused inputs to ground."
    ),
    "calibrate.two_switches": "{inputs} both answer. Use one stone only. If you do, check the diodes.",
    "calibrate.compare": (
        "The stone reads differently on {odd}. To find out why, put the same stone on {cell}."
    ),
    "calibrate.stone_changed": (
        "This is not the stone that you began with. The sensors are fine. Go on with a {stone} one."
    ),
    "calibrate.began_with_another": (
        "You began with another stone. That does no harm: go on with a {stone} one, and keep to it."
    ),
    "calibrate.upside_down": (
        "The sensor under {cell} is upside down, which does no harm. If that stone was not {stone}, go back."
    ),
    "calibrate.one_stone": "More than one stone is seen. Take the others off.",
    "calibrate.centre_it": "The stone may be off centre on {cell}. Put it down again, in the very middle.",
    "calibrate.not_yet": "It read differently that time.",
    "calibrate.move_it": (
        "The stone on {cell} reads a little off. Move it to the very middle of another cell."
    ),
    "calibrate.silent": "No sensor answered on {cells}. Check the wires there.",
    "calibrate.odd_gain": (
        "The same stone reads very differently on {cells}. "
        "Move each of those sensors to the middle of its cell, at the height of the others."
    ),
    "calibrate.mend_cells": "Mend that, and try those cells again. All the others are kept.",
    "calibrate.stones": (
        "Have one {stone} stone on the platform, in the middle of a cell.",
        "Have {n:words} {stone} stones on the platform, each in the middle of a cell. Other kinds may stay.",
    ),
    "calibrate.make_room": "Take the other stones off first, to make room.",
    "calibrate.unseen": "No {stone} stone is seen. Give them stronger magnets.",
    "calibrate.unseen_switch": (
        "No {stone} stone is seen. Give them stronger magnets, or turn those over: some sensors see one pole."
    ),
    "calibrate.few_seen": "Only the {stone} stones on {cells} were seen. Check the magnets of the others.",
    "calibrate.reads_like": (
        "The stone on {cell} reads like those that were measured as {other_stone}. "
        "Swap it for a {stone} one, or say so if it is one."
    ),
    "calibrate.other_colour": (
        "The stone on {cell} reads unlike the rest, on {cells}. Swap whichever is not {stone}."
    ),
    "calibrate.mend_stones": (
        "The stones cannot be told apart safely. Before you change a magnet, measure again: "
        "they may have been mixed up, or off centre."
    ),
    "calibrate.lift_stones": "Take the {stone} stones off the platform.",
    "calibrate.drop": "Drop a {stone} stone into the chamber.",
    "calibrate.chamber_missed": (
        "The chamber missed {stones}. The game can be played, but a sunk stone takes longer to count. "
        "Narrow the chute at the sensor, or check chamber.pin and chamber.active."
    ),
    "calibrate.dark_cells": "No LED lit {cells}. Check the chain, and the number of pixels in the settings.",
    "calibrate.no_light": "{cause} The game can be played. Once that is mended, redo the lights.",
    "calibrate.progress_unsaved": "The progress is not being saved, so leave the power on. {detail}",
    "calibrate.unsaved": "The calibration cannot be saved. {detail}",
    "calibrate.done": "The board is calibrated. Clear the platform, and play.",
    "stones.upside_down": (
        "The {stone} stone on {cell} reads {reads}, and the others {usual}: turn its magnet over."
    ),
    "stones.other_magnet": (
        "The {stone} stone on {cell} reads {reads}, and the others {usual}: "
        "give it the same magnet as theirs, at the same height."
    ),
    "stones.faint": (
        "{stone:capital} reads {reads}, but needs {needs} to stand out: "
        "give the {stone} stones a stronger magnet, or bring the sensors closer."
    ),
    "stones.overlap": "{stones:capital} read {readings}, which is too much alike: {cure}.",
    "stones.turn_over": "turn the magnets of the {stone} stones over",
    "stones.weaker": "give the {stone} stones a weaker magnet, to read about {reads}",
    "stones.stronger": "give the {stone} stones a stronger magnet, to read about {reads}",
}

_AT_REST: dict[str, str | tuple[str, str]] = {
    "rest.at_rest": ("The sensor is at rest.", "All {n} are at rest, and none is stuck."),
    "rest.under_stones": "None of the {n} is stuck, as far as can be told under the game's stones.",
    "rest.none": "No sensor answers yet.",
    "rest.so_far": (
        "One of {needed} sensors answers so far: {inputs}.",
        "{n} of {needed} sensors answer so far: {inputs}.",
    ),
    "rest.open_select": (
        "Inputs read alike in pairs, so the select wire {wires} does not reach the multiplexers. "
        "The sensors themselves may be fine."
    ),
    "rest.dead_multiplexer": (
        "Nothing answers on multiplexer M{number}. "
        "If its sensors are soldered, check its power, its enable pin and its output wire."
    ),
    "rest.grounded": "Stuck at 0 V: {inputs}. For each, check its three wires, and which way round it is.",
    "rest.at_supply": (
        "Stuck at the supply: {inputs}. For each, check its three wires, and which way round it is."
    ),
    "rest.noisy": (
        "Unsteady: {inputs}. Tie unused inputs to ground. "
        "For a sensor, check its output wire and its capacitor, and keep the LED wires away."
    ),
    "rest.offset": (
        "A stone or a magnet seems to be at {inputs}. Take it away. If there is none, replace that sensor."
    ),
    "rest.closed": (
        "A stone seems to be at {inputs}. Take it away. If there is none, check the switch, its diode and "
        "sensors.column_active."
    ),
    "rest.drifted": "Not at their zero: {cells}. Clear the platform, or redo the zeros.",
}

_FINDINGS: dict[str, str | tuple[str, str]] = {
    "finding.subject.settings": "Settings",
    "finding.subject.libraries": "Libraries",
    "finding.subject.computer": "Computer",
    "finding.subject.gpio": "GPIO",
    "finding.subject.spi": "SPI",
    "finding.subject.led_timing": "LED timing",
    "finding.subject.led_access": "LED access",
    "finding.subject.calibration": "Calibration",
    "finding.subject.port": "Port",
    "finding.subject.leds": "LEDs",
    "finding.subject.sensors": "Sensors",
    "finding.subject.speed": "Speed",
    "finding.subject.chamber": "Chamber",
    "finding.subject.buttons": "Buttons",
    "finding.settings": ("{path}: the {build} build, one cell.", "{path}: the {build} build, {n} cells."),
    "finding.missing": "Missing: {names:commas}. {remedy}.",
    "finding.no_pi": "This is no Raspberry Pi. Use one, or the pico build, which needs only USB.",
    "finding.gpio": "This user may open the pins.",
    "finding.spi": "It is on, and this user may open it.",
    "finding.led_timing": "The SPI clock is steady.",
    "finding.led_access": "This user may drive the LEDs' pin.",
    "finding.spi_clock": "This Pi's SPI clock changes with its load. Add {line} to {path}, and restart.",
    "finding.needs_root": (
        "LEDs on GPIO{pin} need root. Whoever looks after the board must run the installer again."
    ),
    "finding.audio": "GPIO{pin} clashes with the audio jack. Use GPIO21, or set dtparam=audio=off in {path}.",
    "finding.calibrated": "It is saved in {path}.",
    "finding.uncalibrated": "The board has yet to be calibrated.",
    "finding.new_cells": "It has yet to learn {cells}.",
    "finding.bad_calibration": "It cannot be used. {detail}",
    "finding.usual_order": "None is saved, so the usual wiring order holds.",
    "finding.answers": "The Pico's firmware answers.",
    "finding.no_readings": "The sensors give no readings.",
    "finding.leds": "The driver works. Only your eyes can tell whether they light.",
    "finding.long_chain": (
        "With {pixels} pixels the lights will answer late. A Pico keeps up with {most}: "
        "shorten the chain, and lower leds.count."
    ),
    "finding.slow": "Only {scans} scans a second. Lower sensors.settle_us, or stop other programs.",
    "finding.quiet": "It is quiet.",
    "finding.restless": "It counts stones when none is dropped. Check its wires and its pull-up resistor.",
    "finding.held": "Always down: {buttons}. A button must join its pin to ground only when it is pressed.",
    "leds.none": "The settings have no LEDs.",
    "leds.all": "All LEDs should be {stone}. If not, change the order of their colours in the settings.",
    "leds.only_cell": "Only {cell} should be lit.",
    "leds.only_pixel": "Only pixel {number} should be lit.",
}

TEMPLATES = _DESK | _CALIBRATING | _AT_REST | _FINDINGS

"""Each kind of part on the board: what to order, KiCad's footprint for it, and the names of its pins.

Every footprint but the Pico's is KiCad's, and a test holds the chips' pins to KiCad's symbols. The comments
name the other sources. A part with none rests on other projects' parts lists, and no datasheet.
"""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Component:
    value: str
    description: str
    maker: str
    part_number: str
    footprint: str
    pins: dict[str, int] = field(default_factory=lambda: {"1": 1, "2": 2})
    lcsc: str = ""
    """The number by which JLCPCB's assembly service knows it."""
    fitted: Literal["by machine", "by hand", "never"] = "by machine"
    """Machines fit the top. The maker solders the rest, underneath."""


def _numbered(names: str) -> dict[str, int]:
    return {name: number for number, name in enumerate(names.split(), 1)}


def spoken(pin: str) -> str:
    """The Pico's ground pins carry their numbers only so that each has a name of its own."""
    return "GND" if pin.startswith("GND") else pin


def _resistor(value: str, code: str, lcsc: str) -> Component:
    footprint = "Resistor_SMD:R_0805_2012Metric"
    return Component(value, "Resistor, 1%", "Uni-Royal", f"0805W8F{code}T5E", footprint, lcsc=lcsc)


# fmt: off
# TI's datasheet SBAS640: pins, current, sensitivity and the height of the sensing element.
SENSOR = Component(
    "DRV5055A1", "Linear Hall sensor", "Texas Instruments", "DRV5055A1QDBZR", "Package_TO_SOT_SMD:SOT-23",
    _numbered("VCC OUT GND"), "C962987",
)
# Worldsemi's datasheet: pins, pads, notch and supply. Services may stock later revisions.
PIXEL = Component(
    "WS2812B", "RGB pixel", "Worldsemi", "WS2812B-B/W", "LED_SMD:LED_WS2812B_PLCC4_5.0x5.0mm_P3.2mm",
    _numbered("VDD DOUT VSS DIN"), "C114586",
)
# TI's SCHS209C: pins, package, order number and capacitance. Nexperia's: a high EN opens every switch.
MULTIPLEXER = Component(
    "CD74HC4067M", "16-way multiplexer", "Texas Instruments", "CD74HC4067M96",
    "Package_SO:SOIC-24W_7.5x15.4mm_P1.27mm",
    _numbered("COM I7 I6 I5 I4 I3 I2 I1 I0 S0 S1 GND S3 S2 /E I15 I14 I13 I12 I11 I10 I9 I8 VCC"), "C496123",
)
# The first page of Microchip's DS22057: current, input range and capacitors, but not pins or heat.
REGULATOR = Component(
    "MCP1826S", "3.3 V regulator, 1 A", "Microchip", "MCP1826S-3302E/DB",
    "Package_TO_SOT_SMD:SOT-223-3_TabPin2", _numbered("VI GND VO"), "C638624",
)
# TI's SCLS504E, which is for its automotive twin: pins and input levels.
SHIFTER = Component(
    "74AHCT1G125", "Level shifter", "Texas Instruments", "SN74AHCT1G125DBVR", "Package_TO_SOT_SMD:SOT-23-5",
    _numbered("/OE A GND Y VCC"), "C7484",
)
FUSE = Component(
    "2A", "Resettable fuse", "Bourns", "MF-MSMF200-2", "Fuse:Fuse_1812_4532Metric", lcsc="C210837"
)
# The clamp, the small capacitors and the resistors are as a public copy of JLCPCB's catalogue lists them.
CLAMP = Component(
    "SMAJ5.0A", "One-way clamp", "Liown", "SMAJ5.0A", "Diode_SMD:D_SMA", _numbered("K A"), "C2925443"
)
C_100N = Component(
    "100nF", "Capacitor, X7R, 50 V", "Yageo", "CC0805KRX7R9BB104", "Capacitor_SMD:C_0805_2012Metric",
    lcsc="C49678",
)
C_10U = Component(
    "10uF", "Capacitor, X5R, 25 V", "Samsung", "CL21A106KAYNNNE", "Capacitor_SMD:C_0805_2012Metric",
    lcsc="C15850",
)
R_330 = _resistor("330R", "3300", "C17630")
R_1K = _resistor("1k", "1001", "C17513")
R_10K = _resistor("10k", "1002", "C17414")
R_100K = _resistor("100k", "1003", "C149504")
LINK = Component("0R", "Link", "Uni-Royal", "1206W4F0000T5E", "Resistor_SMD:R_1206_3216Metric", lcsc="C17888")
RESERVOIR = Component(
    "1000uF", "Electrolytic capacitor, 10 V", "Panasonic", "EEU-FR1A102",
    "Capacitor_THT:CP_Radial_D10.0mm_P5.00mm", _numbered("+ -"), fitted="by hand",
)
JACK = Component(
    "PJ-102AH", "Socket for a 5.5 x 2.1 mm plug", "Same Sky (CUI Devices)", "PJ-102AH",
    "Connector_BarrelJack:BarrelJack_CUI_PJ-102AH_Horizontal", _numbered("CENTRE SLEEVE SWITCH"),
    fitted="by hand",
)
TERMINALS = Component(
    "MPT 0,5/5", "Screw terminals", "Phoenix Contact", "1725685",
    "TerminalBlock_Phoenix:TerminalBlock_Phoenix_MPT-0,5-5-2.54_1x05_P2.54mm_Horizontal",
    _numbered("1 2 3 4 5"), fitted="by hand",
)
SWITCH = Component(
    "SKQG", "Push switch, 1.5 mm high", "Alps Alpine", "SKQGABE010",
    "Button_Switch_SMD:SW_SPST_SKQG_WithStem", lcsc="C115351",
)
# TDK's catalogue of May 2011: size, pin spacing, and 70 dB at 10 cm from a square wave of 3 V and 4 kHz.
BUZZER = Component(
    "PS1240", "Piezo buzzer without an oscillator", "TDK", "PS1240P02BT",
    "Buzzer_Beeper:Buzzer_TDK_PS1240P02BT_D12.2mm_H6.5mm", fitted="by hand",
)
# A later KiCad library's footprint for the pins, and the datasheet for ADC_VREF only.
PICO = Component(
    "Pico H", "Raspberry Pi Pico with its pins fitted", "Raspberry Pi", "SC0917", "Kit:Pico",
    _numbered(
        "GP0 GP1 GND3 GP2 GP3 GP4 GP5 GND8 GP6 GP7 GP8 GP9 GND13 GP10 GP11 GP12 GP13 GND18 GP14 GP15 "
        "GP16 GP17 GND23 GP18 GP19 GP20 GP21 GND28 GP22 RUN GP26 GP27 AGND GP28 VREF 3V3 EN GND38 VSYS VBUS"
    ),
    fitted="by hand",
)
TEST_POINT = Component(
    "Test point", "", "", "", "TestPoint:TestPoint_THTPad_D2.0mm_Drill1.0mm", {"1": 1}, fitted="never"
)
SCREW_HOLE = Component("M3", "", "", "", "MountingHole:MountingHole_3.2mm_M3", {}, fitted="never")
FIDUCIAL = Component("Fiducial", "", "", "", "Fiducial:Fiducial_1mm_Mask2mm", {}, fitted="never")
# fmt: on

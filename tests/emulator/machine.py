"""An emulated Pico with its circuit, in lock step: bytes, levels and pins in, bytes and frames out."""

import hashlib
import json
import os
import subprocess
from itertools import groupby, pairwise
from pathlib import Path
from tempfile import NamedTemporaryFile

import hw.firmware

HERE = Path(__file__).parent
CACHE = Path(os.environ.get("MAYA_EMULATOR_CACHE") or HERE.parents[1] / ".emulator").resolve()
MICROPYTHON = CACHE / "micropython.bin"
"""The flash of a Pico that has MicroPython and nothing else."""
FIRMWARE = Path(hw.firmware.__file__).with_name("main.py")


class Machine:
    """Starts from an image of the flash, which it leaves unchanged. By default that holds our firmware."""

    def __init__(
        self, flash=None, *, select=(2, 3, 4, 5), inputs=(26, 27, 28), enable=(), leds=16, buzzer=15
    ):
        if not MICROPYTHON.exists():
            raise FileNotFoundError(f"There is no emulator in {CACHE}. Build it with `make emulator`.")
        self.levels = [512] * 16 * (len(inputs) + bool(enable))
        """By channel, in counts at 10 bits."""
        self.driven = {}
        """The GPIO pins that are held high (True) or low. The others follow their pulls."""
        self.ms = 0
        self.scans = []
        """When each scan ended, in milliseconds."""
        self.frames, self.frame_times = [], []
        """The bytes that went down the pixels' wire, and when the last bit of each frame did."""
        self.pulses = []
        """Each shape of bit on that wire so far, as its nanoseconds high and low."""
        self.swings = []
        """When the buzzer's pin rose, fell, rose and so on."""
        self.backlog = 0
        """Bytes from the host that wait for the Pico to take them."""
        self.resets = self.bytes_heard = 0
        wiring = json.dumps(
            {"select": select, "inputs": inputs, "enable": enable, "leds": leds, "buzzer": buzzer}
        )
        self._process = subprocess.Popen(
            ["node", HERE / "lockstep.mjs", flash or flash_with(FIRMWARE), wiring],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"MAYA_EMULATOR_CACHE": str(CACHE)},
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def run(self, ms, send=b""):
        """Lets this much time pass, and gives what the Pico wrote to its serial port."""
        self.ms += ms
        self.bytes_heard += len(send)
        return self._ask(send=send.hex())

    def run_until(self, words, send=b"", patience_ms=10_000):
        said, deadline = self.run(1, send), self.ms + patience_ms
        while words not in said:
            assert self.ms < deadline, f"the Pico never said {words}, but {said[-500:]}"
            said += self.run(5)
        return said

    def notes(self, since=0):
        """Each note's start, hertz and milliseconds, from the waves on the buzzer's pin."""
        waves = [(rise, end - rise) for rise, end in pairwise(self.swings[::2]) if rise >= since]
        notes = []
        for _, alike in groupby(waves, key=lambda wave: round(1000 / wave[1])):
            starts, lengths = zip(*alike, strict=True)
            if len(starts) > 2:  # Where one note gives way to the next, a wave has a length of its own.
                notes.append((starts[0], 1000 * len(lengths) / sum(lengths), sum(lengths)))
        return notes

    @property
    def buzzer_is_low(self):
        return len(self.swings) % 2 == 0

    def reset(self):
        self._ask(reset=True)

    def save(self, path):
        self._ask(save=str(path))

    def close(self):
        self._process.kill()
        self._process.communicate()

    def _ask(self, **request):
        request = {"until": self.ms, "send": "", "levels": self.levels, "driven": self.driven, **request}
        self._process.stdin.write(json.dumps(request).encode() + b"\n")
        self._process.stdin.flush()
        line = self._process.stdout.readline()
        assert line, "the emulator has crashed"
        answer = json.loads(line)
        assert not answer["clashes"], "two multiplexers were switched to one input"
        self.scans += answer["scans"]
        self.swings += answer["swings"]
        self.frame_times += [ms for ms, _ in answer["frames"]]
        self.frames += [bytes.fromhex(pixels) for _, pixels in answer["frames"]]
        self.pulses = [tuple(map(float, shape.split())) for shape in answer["pulses"]]
        self.backlog = answer["backlog"]
        self.resets += answer["reset"]
        return bytes.fromhex(answer["said"])


def flash_with(program):
    """The image of a flash that has this file as its main.py. It is made once, at the raw prompt."""
    source = program.read_bytes()
    image = CACHE / f"flash-{hashlib.sha256(source).hexdigest()[:16]}.bin"
    if not image.exists():
        with Machine(MICROPYTHON) as machine, NamedTemporaryFile(dir=CACHE, delete=False) as draft:
            machine.run_until(b"raw REPL", b"\x01")
            copy = f"with open('main.py', 'wb') as file: print('copied', file.write({source!r}))\x04"
            machine.run_until(b"copied %d\r\n\x04\x04>" % len(source), copy.encode())
            machine.save(draft.name)
        Path(draft.name).replace(image)
    return image

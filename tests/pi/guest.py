"""A Pi Zero 2 W under QEMU: its memory card, and switches on its pins."""

import socket
import struct
from pathlib import Path

from tests.vm import disks
from tests.vm.guest import FOR_SPEED, PATIENCE, Guest

HERE = Path(__file__).parent
GROUND = 32
_ROOT_AT_MIB, _BENCH_AT_MIB, _CARD_MIB = 1, 3073, 4096
_KERNEL_OPTIONS = f"console=ttyS1 cma=16M quiet systemd.mask=systemd-hwdb-update.service {FOR_SPEED}"
_PLATFORMS = ("--platform", "manylinux2014_aarch64", "--platform", "manylinux_2_28_aarch64")


def write_card(directory, *, blank):
    """The system on the first partition, and the present source with its wheels on the second."""
    card, wheels = directory / "card.img", directory / "wheels"

    def write(image, mebibyte, *options):
        place = f"if={directory / image}", f"of={card}", f"seek={mebibyte}"
        disks.run("dd", *place, "bs=1M", "conv=notrunc", "status=none", *options)

    if not (directory / "root.img").exists():
        disks.run("bash", HERE / "build-root.sh", directory)
    if blank:
        card.unlink(missing_ok=True)
        disks.run("truncate", f"--size={_CARD_MIB}M", card)
        table = f"{_ROOT_AT_MIB}MiB,{_BENCH_AT_MIB - _ROOT_AT_MIB}MiB\n{_BENCH_AT_MIB}MiB\n"
        disks.run("sfdisk", "--quiet", card, input=table.encode())
        write("root.img", _ROOT_AT_MIB, "conv=sparse")
    # The `pi` extra, spelt out: pip would judge its markers by this Python. The guest compiles rpi_ws281x.
    wanted = disks.requirements(disks.CHECKOUT, "neopixel", "pico")
    wanted += ["gpiod>=2.2.2,<3", "adafruit-lgpio", "setuptools"]
    disks.download_wheels(disks.CHECKOUT, wheels, *_PLATFORMS, *wanted)
    disks.pip_download(wheels, "--no-deps", "rpi_ws281x")
    with disks.bench(directory, HERE / "inside"):
        pass
    write("bench.img", _BENCH_AT_MIB)
    disks.run("gcc", "-shared", "-fPIC", "-o", directory / "wires.so", HERE / "wires.c")


class Pi(Guest):
    """Its switches stay as they are while it is off."""

    def __init__(self, directory):
        super().__init__(directory)
        self._joined = [0] * (GROUND + 1)

    def boot(self):
        libraries = "qemu/usr/lib/x86_64-linux-gnu"
        self._wires, theirs = socket.socketpair()
        options = [
            f"env QEMU_MODULE_DIR={libraries}/qemu",
            f"{libraries}/ld-linux-x86-64.so.2 --library-path {libraries}",
            "qemu/usr/bin/qemu-system-aarch64 -M raspi3ap -accel tcg,thread=single -display none -audio none",
            "-no-reboot -kernel kernel -initrd initrd -dtb pi.dtb -drive if=sd,format=raw,file=card.img",
            "-serial unix:commands,server=on,wait=off -serial file:console.log",
            f"-netdev user,id=net,restrict=on,hostfwd=tcp:127.0.0.1:{self.port}-:8080",
            f"-device usb-net,netdev=net -plugin ./wires.so,fd={theirs.fileno()}",
        ]
        with theirs:
            self._start(options, _KERNEL_OPTIONS, pass_fds=[theirs.fileno()])
        self._open.enter_context(self._wires).settimeout(PATIENCE)
        self._send(*[word for pair in enumerate(self._joined) for word in pair])
        self._await_ready()

    def switch(self, pin, other, closed):
        """Joins the other pin to the first, which may be GROUND, or parts them."""
        self._joined[pin] = self._joined[pin] & ~(1 << other) | closed << other
        self._send(pin, self._joined[pin])

    def flick(self, pin):
        """Joins the pin to ground for so short a time that no scan can see it."""
        self._send(GROUND, self._joined[GROUND] | 1 << pin, GROUND, self._joined[GROUND])

    def looks(self):
        """How often a pin has been read."""
        return self._send(GROUND, self._joined[GROUND])

    def _send(self, *words):
        self._wires.sendall(struct.pack(f"{len(words)}I", *words))
        return struct.unpack("I", self._wires.recv(4, socket.MSG_WAITALL))[0]

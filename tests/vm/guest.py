"""A Debian guest under QEMU, which can be given commands, held still, and have its power cut."""

import base64
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from http.client import HTTPConnection, HTTPException

from tests.demo_process import Demo, wait_until

PATIENCE = 3600
"""Seconds. Without KVM, on a busy machine, everything is very slow."""
_UNUSED_UNITS = (
    "getty.target getty-static.service ldconfig.service systemd-logind.service timers.target "
    "systemd-journal-catalog-update.service modprobe@drm.service modprobe@efi_pstore.service"
)
_WIFI_UNITS = ("NetworkManager", "wpa_supplicant", "maya-bridge-hotspot")
FOR_SPEED = " ".join(
    [
        "mitigations=off nokaslr cryptomgr.notests apparmor=0 audit=0 systemd.ssh_auto=no",
        "initcall_blacklist=tracer_init_tracefs,ftrace_check_for_weak_functions,init_kprobe_trace",
        "modprobe.blacklist=ata_piix,ata_generic,floppy,psmouse,pcspkr,i2c_piix4,evdev,button,serio_raw",
        *(f"systemd.mask={unit}" for unit in _UNUSED_UNITS.split()),
    ]
)


class Guest:
    """`port` leads to its page."""

    def __init__(self, directory):
        self._directory = directory
        self._process = None
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]

    def attempt(self, script):
        """Runs this in bash as root, and gives the exit status and the output."""
        with (self._directory / "commands.log").open("a") as log:
            print(time.strftime("%X"), script, file=log)
        print(base64.b64encode(script.encode()).decode(), file=self._commands, flush=True)
        status, _, output = self._commands.readline().partition(" ")
        return int(status), base64.b64decode(output).decode(errors="replace")

    def run(self, script):
        status, output = self.attempt(script)
        assert status == 0, f"{script}\n{output}"
        return output

    def wait(self, script):
        """Until it succeeds."""
        wait_until(lambda: self.attempt(script)[0] == 0 or time.sleep(2), lambda: script, PATIENCE)

    def cut_power(self):
        if self._process:
            self._process.kill()
            self._process.wait()
            self._process = None
            self._open.close()

    def _start(self, options, kernel_options, **process_options):
        command = [*" ".join(options).split(), "-append", kernel_options]
        self._process = subprocess.Popen(command, cwd=self._directory, **process_options)
        self._open = ExitStack()
        self._commands = self._connect("commands").makefile("rw")

    def _await_ready(self):
        assert self._commands.readline() == "ready\n", f"no boot: see {self._directory}/console.log"

    def _connect(self, name):
        connection = self._open.enter_context(socket.socket(socket.AF_UNIX))
        wait_until(lambda: connection.connect_ex(str(self._directory / name)) == 0, seconds=PATIENCE)
        connection.settimeout(PATIENCE)
        return connection


class Pc(Guest):
    """Takes kernel, initrd, disk.qcow2 and bench.img from the directory."""

    def boot(self, *, wifi=False):
        self.has_wifi = wifi
        kernel_options = f"root=/dev/vda rw console=ttyS0 quiet net.ifnames=0 {FOR_SPEED}"
        if not wifi:
            kernel_options += "".join(f" systemd.mask={unit}.service" for unit in _WIFI_UNITS)
        options = [
            "qemu-system-x86_64 -accel tcg -smp 1 -m 768 -nodefaults -display none",
            "-serial file:console.log -rtc clock=vm",
            "-kernel kernel -initrd initrd -device virtio-rng -device virtio-serial",
            # In this mode a flush in the guest is a flush of the file.
            "-drive file=disk.qcow2,if=virtio,cache=writeback",
            "-drive file=bench.img,format=raw,if=virtio,readonly=on",
            f"-nic user,model=virtio,restrict=on,hostfwd=tcp:127.0.0.1:{self.port}-:8080",
            "-qmp unix:monitor,server=on,wait=off",
        ]
        for name in ("pico", "commands"):
            options.append(f"-chardev socket,id={name},path={name},server=on,wait=off")
            options.append(f"-device virtserialport,chardev={name},name={name}")
        self._start(options, kernel_options)
        self.cable = self._connect("pico")
        self._monitor = self._connect("monitor").makefile("rw")
        self._order("qmp_capabilities")
        self._await_ready()

    @contextmanager
    def held(self):
        """Its clocks stand still meanwhile."""
        self._order("stop")
        try:
            yield
        finally:
            self._order("cont")

    def _order(self, name):
        print(f'{{"execute": "{name}"}}', file=self._monitor, flush=True)
        while (line := self._monitor.readline()) and not line.startswith('{"return"'):
            pass


class GuestPage(Demo):
    """The page of the service in the guest, as a paired phone uses it."""

    def __init__(self, guest):
        self.guest, self.port, self.output = guest, guest.port, ""

    @cached_property
    def key(self):
        return self.guest.run("cat /var/lib/maya-bridge/table.key").strip()

    def wait(self, condition, seconds=PATIENCE):
        def met():
            time.sleep(0.5)
            with suppress(OSError, HTTPException):
                self.output = state = self.state()
                return condition(state) and state

        return wait_until(met, lambda: self.output, seconds)

    def state(self):
        for _ in range(PATIENCE):
            with suppress(OSError, HTTPException):
                return super().state()
            time.sleep(1)
        raise AssertionError("the page does not answer")

    def events(self):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        connection.request("GET", "/api/events", headers={"Connection": "close"})
        return connection.getresponse()

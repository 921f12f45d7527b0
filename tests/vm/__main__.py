"""Installs, upgrades and switches off the service in a virtual machine. See docs/evidence.md.

python -m tests.vm                   # all the steps, from a blank disk
python -m tests.vm cuts restore      # these steps again, on the disk that the last run left
python -m tests.vm wifi hotspot      # these two can also begin from a blank disk
"""

from tests.vm import disks, steps
from tests.vm.board import Board
from tests.vm.guest import Pc
from tests.vm.running import prepare, run_steps

STEPS = {
    "install": steps.install_the_release_and_play,
    "upgrade": steps.upgrade,
    "cuts": steps.cut_the_power,
    "restore": steps.back_up_and_restore,
    "pio": steps.add_a_device_late,
    "wifi": steps.add_the_hotspot,
    "hotspot": steps.offer_the_hotspot,
}

names, directory = prepare(
    STEPS,
    "qemu-system-x86_64 qemu-img mmdebstrap mkfs.ext4",
    "qemu-system-x86 qemu-utils mmdebstrap e2fsprogs",
    "pc",
)
if "install" in names or not (directory / "disk.qcow2").exists():
    disks.make_blank_disk(directory)
    (directory / "pico.bin").unlink(missing_ok=True)
disks.make_bench(directory)
guest = Pc(directory)
run_steps(STEPS, names, guest, Board(guest, directory / "pico.bin"), wifi=names[0] in ("wifi", "hotspot"))

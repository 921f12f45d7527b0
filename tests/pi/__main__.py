"""Installs the builds that use the Pi's own pins on an emulated Pi Zero 2 W. See docs/evidence.md.

python -m tests.pi                   # all the steps, from a blank card
python -m tests.pi game idle         # these steps again, on the card that the last run left
"""

from tests.pi import steps
from tests.pi.board import Matrix
from tests.pi.guest import Pi, write_card
from tests.vm.running import prepare, run_steps

STEPS = {
    "install": steps.install_the_matrix_build,
    "game": steps.play_a_game,
    "idle": steps.idle_and_drop_stones,
    "reboot": steps.reboot,
    "hall": steps.change_to_the_hall_build,
}

names, directory = prepare(
    STEPS,
    "mmdebstrap fdtput mkfs.ext4 sfdisk depmod cpio gcc",
    "mmdebstrap device-tree-compiler e2fsprogs fdisk kmod cpio gcc systemd",
    "pi",
)
write_card(directory, blank="install" in names)
guest = Pi(directory)
run_steps(STEPS, names, guest, Matrix(guest))

#!/usr/bin/env bash
# In the guest, at each boot: the way in for the page, the Pico's USB cable, and then the test's commands.
set -euo pipefail
modprobe -a virtio_net virtio_console dummy_hcd libcomposite
ip address add 10.0.2.15/24 dev eth0
ip link set eth0 up

# A USB serial device with a Pico's id. Its far end is the emulated Pico, outside the guest.
mountpoint -q /sys/kernel/config || mount -t configfs none /sys/kernel/config
gadget=/sys/kernel/config/usb_gadget/pico
mkdir -p $gadget/functions/acm.0 $gadget/configs/c.1
echo 0x2e8a >$gadget/idVendor
echo 0x0005 >$gadget/idProduct
ln -s $gadget/functions/acm.0 $gadget/configs/c.1/
until [[ -e /dev/virtio-ports/pico && -e /dev/virtio-ports/commands ]]; do sleep 0.2; done
while sleep 0.3; do socat /dev/ttyGS0,raw,echo=0 /dev/virtio-ports/pico || true; done &

exec 3<>/dev/virtio-ports/commands
# shellcheck source=/dev/null
source /bench/inside/obey.sh

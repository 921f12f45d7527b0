#!/usr/bin/env bash
# Makes qemu/, kernel, initrd, pi.dtb and root.img in the directory $1: Debian 13 for a Pi Zero 2 W.
# No ARM code runs here, so the packages are only unpacked, and apt does not work in the guest.
set -euo pipefail
cd "$1"

# The mirror that this machine's own apt uses.
# shellcheck disable=SC2016
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p)
[[ -n $mirror ]] || { echo "apt knows no Debian mirror: run apt-get update on a Debian machine" >&2 && exit 1; }

# Takes a directory, an architecture and packages.
unpack() {
    [[ ! -d $1 ]] || return 0
    rm -rf --one-file-system "$1.part"
    mmdebstrap --mode=root --variant=extract --architectures="$2" "${@:3}" trixie "$1.part" "$mirror"
    mv "$1.part" "$1"
}

# Debian 12's QEMU has no SPI. The Python is for compiling the guest's library at this machine's speed.
unpack qemu amd64 --include=qemu-system-arm,python3.13
unpack root arm64 --include='?essential' --include=linux-image-arm64,tiny-initramfs,busybox-static \
    --include=systemd,systemd-sysv,udev,dbus,kmod,iproute2,procps,mawk \
    --include=python3,python3-venv,gcc,libc6-dev,python3-dev,swig
version=$(ls root/lib/modules)
cp "root/boot/vmlinuz-$version" kernel

# What the packages' own scripts would have done.
libraries=qemu/usr/lib/x86_64-linux-gnu
PYTHONHOME=qemu/usr $libraries/ld-linux-x86-64.so.2 --library-path $libraries qemu/usr/bin/python3.13 \
    -m compileall -q -s root -p / root/usr/lib/python3.13
depmod -b root "$version"
for file in passwd group; do cp root/usr/share/base-passwd/$file.master root/etc/$file; done
systemd-sysusers --root="$PWD/root" 2>/dev/null
systemd-machine-id-setup --root="$PWD/root"
ln -sf mawk root/usr/bin/awk
cat root/usr/share/ca-certificates/mozilla/* >root/etc/ssl/certs/ca-certificates.crt

# The guest has no internet, and takes its orders from the card's second partition.
echo maya >root/etc/hostname
echo '127.0.0.1 localhost maya' >root/etc/hosts
printf '[global]\nno-index = true\nfind-links = /bench/wheels\n' >root/etc/pip.conf
mkdir -p root/bench root/etc/systemd/system/multi-user.target.wants
printf '[Service]\nEnvironment=HOME=/root LANG=C.UTF-8\nExecStart=/bin/bash /bench/inside/start.sh\n' \
    >root/etc/systemd/system/bench.service
ln -sf ../bench.service root/etc/systemd/system/multi-user.target.wants/

rm -rf early && mkdir -p early/{dev,new}
cp root/usr/bin/busybox early/
{
    printf '#!/busybox sh\n/busybox mount -t devtmpfs dev /dev\n'
    modprobe -d root -S "$version" -a --show-depends bcm2835 crc32c_generic ext4 |
        awk '/^insmod/ && !seen[$2]++ {print $2}' | while read -r module; do
        name=$(basename "$module" .xz)
        xz -dc "$module" >"early/$name"
        echo "/busybox insmod /$name"
    done
    echo 'until /busybox mount -t ext4 -o noatime /dev/mmcblk0p1 /new; do /busybox sleep 1; done'
    echo '/busybox mount -t ext4 -o ro /dev/mmcblk0p2 /new/bench'
    echo 'exec /busybox switch_root /new /sbin/init'
} >early/init
chmod +x early/init
(cd early && find . | cpio --quiet -oH newc) >initrd

# What a Pi's firmware adds to the device tree: the model, the revision, and SPI switched on.
cp "root/usr/lib/linux-image-$version/broadcom/bcm2837-rpi-zero-2-w.dtb" pi.dtb
spi=/soc/spi@7e204000
fdtput -ts pi.dtb / model 'Raspberry Pi Zero 2 W Rev 1.0'
fdtput -p -tx pi.dtb /system linux,revision 902120
fdtput -ts pi.dtb $spi status okay
fdtput -d pi.dtb $spi dmas dma-names || true
fdtput -p -ts pi.dtb $spi/spidev@0 compatible rohm,dh2228fv
fdtput -ti pi.dtb $spi/spidev@0 reg 0
# What QEMU lacks: Bluetooth, Wi-Fi and the watchdog.
fdtput -r pi.dtb /soc/serial@7e201000/bluetooth
fdtput -ts pi.dtb /soc/mmc@7e300000 status disabled
fdtput -ts pi.dtb /soc/watchdog@7e100000 status disabled

rm -f root.part
mkfs.ext4 -q -d root root.part 3G
rm -rf --one-file-system root early
mv root.part root.img

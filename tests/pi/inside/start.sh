#!/usr/bin/env bash
# In the guest, at each boot: the way in for the page, and then the test's commands.
set -euo pipefail
shopt -s nullglob
until cables=(/sys/class/net/en*) && ports=(/dev/ttyAMA*) && ((${#cables[@]} && ${#ports[@]})); do sleep 1; done
ip address add 10.0.2.15/24 dev "${cables[0]##*/}"
ip link set "${cables[0]##*/}" up

exec 3<>"${ports[0]}"
stty raw -echo clocal <&3
# shellcheck source=/dev/null
source /bench/inside/obey.sh

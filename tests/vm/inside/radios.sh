# shellcheck shell=bash
# In the guest, to be sourced: a phone and a router on simulated radios, and a wired world behind the board.

phone() { ip netns exec phone "$@"; }

make_radios() {
    modprobe mac80211_hwsim radios=3
    for place in phone router world; do ip netns add $place; done
    iw phy "$(cat /sys/class/net/wlan1/phy80211/name)" set netns name phone
    iw phy "$(cat /sys/class/net/wlan2/phy80211/name)" set netns name router
    ip link add uplink type veth peer name world netns world
    ip address add 192.0.2.1/24 dev uplink
    ip link set uplink up
    ip -n world address add 192.0.2.2/24 dev world
    ip -n world link set world up
    ip -n world route add default via 192.0.2.1
}

# Takes the place, its radio, the network's name, its password, and more lines for wpa_supplicant.
start_radio() {
    printf 'network={\nssid="%s"\npsk="%s"\nproto=RSN\n%b\n}\n' "$3" "$4" "${5:-}" >"/run/$1.conf"
    ip netns exec "$1" wpa_supplicant -B -i "$2" -c "/run/$1.conf" -P "/run/$1.pid" -f "/run/$1.log"
}

# Takes the place.
stop_radio() {
    kill "$(cat "/run/$1.pid")"
    while [[ -e /run/$1.pid ]]; do sleep 0.2; done
    rm -f "/run/$1.log"
}

# The router gives out one address.
serve_address() {
    ip -n router address add 203.0.113.1/24 dev wlan2
    printf 'interface wlan2\nstart %s\nend %s\nlease_file /run/leases\noption subnet 255.255.255.0\n' "$1" "$1" \
        >/run/udhcpd.conf
    touch /run/leases
    ip netns exec router busybox udhcpd /run/udhcpd.conf
}

take_address() {
    # shellcheck disable=SC2016 # These are udhcpc's variables.
    printf '#!/bin/sh\n[ $1 != bound ] || { ip address add $ip/24 dev wlan1; ip route add default via $router; }\n' \
        >/root/bound
    chmod +x /root/bound
    phone busybox udhcpc -i wlan1 -n -q -t 30 -s /root/bound
}

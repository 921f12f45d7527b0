#!/usr/bin/env bash
# Offers the board's own Wi-Fi while no known network is in reach. maya-bridge-hotspot.service runs it, with
# the directory of NetworkManager's profiles as its argument.
#
# The game's service has no rights over the network. It can only ask, through files in $RUNTIME_DIRECTORY:
#   request   a pipe for a line with a network's name and its password, both in hex
#   standing  hotspot, joining, connected, connecting or alone
#   networks  the names, in hex, of those that were in reach when the hotspot came up
#   failure   `password` or `other`, and the name, if the last request failed
set -uo pipefail
export LC_ALL=C

profiles=$1 desk=$RUNTIME_DIRECTORY
profile=maya-bridge-hotspot
tick=5
# Seconds: without a network before the hotspot comes up, and the same while one is being joined.
alone_for=30 joining_for=90
# Seconds without a phone before it looks for a known network again.
unused_for=120

radio() {
    nmcli -t -f DEVICE,TYPE device | sed -n 's/:wifi$//p' | head -n 1
}

# Prints hotspot, connected, connecting or alone.
standing() {
    local devices
    devices=$(nmcli -t -f TYPE,STATE,CONNECTION device | grep -E '^(wifi|ethernet):')
    case $devices in
    *":$profile"*) echo hotspot ;;
    *:connected*) echo connected ;;
    *:connecting*) echo connecting ;;
    *) echo alone ;;
    esac
}

has_a_phone() {
    [[ -n $(iw dev "$(radio)" station dump) ]]
}

knows_a_network() {
    local known
    known=$(nmcli -t -f TYPE,AUTOCONNECT connection)
    [[ $known == *802-11-wireless:yes* ]]
}

# NetworkManager would route the phones to any other network that the Pi has.
forbid_forwarding() {
    nft -f - <<END
table inet maya_bridge
delete table inet maya_bridge
table inet maya_bridge {
    chain forward {
        type filter hook forward priority -10
        iifname "$1" drop
        oifname "$1" drop
    }
}
END
}

offer() {
    local device
    device=$(radio)
    nmcli -t -f SSID-HEX device wifi list >"$desk/networks"
    [[ -n $device ]] && forbid_forwarding "$device" && nmcli connection up "$profile" ifname "$device" >/dev/null &&
        tell hotspot && echo "No known network is in reach, so the board offers its own."
}

withdraw() {
    [[ $(standing) != hotspot ]] || nmcli connection down "$profile" >/dev/null || return
    nft delete table inet maya_bridge 2>/dev/null || true
}

tell() {
    [[ $1 == "${told:-}" ]] || echo "$1" >"$desk/standing"
    told=$1
}

# Takes a UUID, and the name and the password in hex. Nothing in those can end a line of the profile.
profile_for() {
    local at name='' password=''
    for ((at = 0; at < ${#2}; at += 2)); do name+="$((16#${2:at:2}));"; done
    for ((at = 0; at < ${#3}; at += 2)); do
        case ${3:at:2} in
        20) password+='\x5cs' ;;
        5c) password+='\x5c\x5c' ;;
        *) password+="\\x${3:at:2}" ;;
        esac
    done
    printf '[connection]\nid=maya-bridge-wifi-%s\nuuid=%s\ntype=wifi\nautoconnect-priority=1\n' "${1%%-*}" "$1"
    printf '[wifi]\nssid=%s\n' "$name"
    grep -qix "$2" "$desk/networks" || echo hidden=true
    [[ -z $password ]] || printf '[wifi-security]\nkey-mgmt=wpa-psk\npsk=%b\n' "$password"
}

forget() {
    rm -f "$1"
    nmcli connection load "$1" &>/dev/null
}

# Takes a request. The profile is a file of ours, so the password is in no command's arguments.
join() {
    local name=${1% *} password=${1#* } uuid file said cause=other
    uuid=$(</proc/sys/kernel/random/uuid)
    file=$profiles/maya-bridge-wifi-$name-$uuid.nmconnection
    tell joining
    rm -f "$desk/failure"
    sleep 2 # For the phone to get its answer.
    (umask 077 && profile_for "$uuid" "$name" "$password" >"$file")
    sync "$file" "$profiles"
    withdraw
    if said=$(nmcli connection load "$file" 2>&1 &&
        nmcli --wait "$joining_for" connection up uuid "$uuid" ifname "$(radio)" 2>&1); then
        for earlier in "$profiles/maya-bridge-wifi-$name-"*; do [[ $earlier == "$file" ]] || forget "$earlier"; done
        echo "Joined the network that a phone chose."
    else
        forget "$file"
        [[ $said != *"Secrets were required"* ]] || cause=password
        echo "$cause $name" >"$desk/failure"
        echo "Could not join the network that a phone chose. $(grep -m 1 '^Error' <<<"$said")"
        offer
    fi
    sync "$profiles"
}

trap withdraw EXIT
mkfifo -m 620 "$desk/request"
exec 3<>"$desk/request"
# A name of up to 32 bytes, and no password or one of 8 to 64 without a control character.
well_formed='^([0-9a-f]{2}){1,32} (([2-689a-f][0-9a-f]|7[0-9a-e]){8,64})?$'
last='' waited=0
while IFS= read -r -t $tick -u 3 request || (($? > 128)); do
    now=$(standing)
    if [[ $now == hotspot && $request =~ $well_formed ]]; then
        join "$request"
        while read -r -t 0 -u 3; do read -r -t 1 -u 3; done # Whoever asked meanwhile meant the same.
        now=$(standing) waited=0
    fi
    tell "$now"
    [[ $now != connected || ! -e $desk/failure ]] || rm "$desk/failure"
    # Failing to join goes to and fro between the two, and must not start the wait afresh.
    [[ ${now/connecting/alone} == "$last" ]] || waited=0
    last=${now/connecting/alone}
    ((waited += tick))
    case $now in
    alone) ((waited < alone_for)) || { waited=0 && offer; } ;;
    connecting) ((waited < joining_for)) || { waited=0 && offer; } ;;
    hotspot)
        if has_a_phone; then
            waited=0
        elif ((waited >= unused_for)) && knows_a_network; then
            # One radio cannot look for networks while it offers one.
            withdraw
            nmcli device wifi list --rescan yes >/dev/null
        fi
        ;;
    esac
done

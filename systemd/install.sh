#!/usr/bin/env bash
# Installs, upgrades or uninstalls the service. It never changes settings or games that are there.
set -euo pipefail
umask 022

usage() {
    cat <<'END'
Usage: sudo install.sh [--build pico|matrix|hall [--platform P] | --settings FILE]
                       [--hotspot | --no-hotspot] [--source SOURCE] [--root DIR]
       sudo install.sh --uninstall [--root DIR]

  --build, --platform  What to write into the first settings file. Not needed for an upgrade.
  --settings FILE      A first settings file to copy instead, such as a kit's.
  --hotspot            Offer the board's own Wi-Fi when no known network is in reach.
  --no-hotspot         Stop offering it. With neither option, an upgrade leaves this as it is.
  --source SOURCE      A checkout, a wheel or a git+ URL. This checkout unless told.
  --root DIR           Install below DIR, and leave the running system alone.
  --uninstall          Remove the program and the service. Settings and games stay.

PYTHON names the interpreter, which is python3 unless told.
END
}

fail() {
    echo "install.sh: $1" >&2
    exit "${2:-1}"
}

here=$(cd "$(dirname "$0")" && pwd)
checkout=$(dirname "$here")
python=${PYTHON:-python3}
build='' platform='' source='' root='' first_settings='' hotspot='' uninstall=false

while (($#)); do
    case $1 in
    --build | --platform | --source | --root)
        [[ -n ${2:-} ]] || fail "$1 needs a value" 2
        declare "${1#--}=$2"
        shift
        ;;
    --settings)
        [[ -n ${2:-} ]] || fail "$1 needs a value" 2
        first_settings=$2
        shift
        ;;
    --hotspot) hotspot=true ;;
    --no-hotspot) hotspot=false ;;
    --uninstall) uninstall=true ;;
    -h | --help) usage && exit ;;
    *) usage >&2 && fail "there is no option $1" 2 ;;
    esac
    shift
done
[[ $build =~ ^(pico|matrix|hall|)$ || -f $checkout/firmware_bridge/builds/$build.py ]] ||
    fail "the builds are pico, matrix and hall, not $build" 2
[[ -z $first_settings || -z $build$platform ]] || fail "--settings already names the build and the platform" 2
if [[ -n $root ]]; then
    root=$(realpath --canonicalize-missing "$root")
    root=${root%/}
fi
[[ -n $root || $EUID == 0 ]] || fail "run this with sudo"

program=$root/opt/maya-bridge
launcher=$root/usr/local/bin/maya-bridge
settings=$root/etc/maya-bridge/settings.toml
data=$root/var/lib/maya-bridge
unit=$root/etc/systemd/system/maya-bridge.service
wanted=$root/etc/systemd/system/multi-user.target.wants/maya-bridge.service
drop_in=$unit.d/root.conf
rules=$root/etc/udev/rules.d/70-maya-bridge.rules
users=$root/etc/sysusers.d/maya-bridge.conf
hotspot_unit=$root/etc/systemd/system/maya-bridge-hotspot.service
hotspot_wanted=$(dirname "$wanted")/maya-bridge-hotspot.service
profiles=$root/etc/NetworkManager/system-connections
hotspot_profile=$profiles/maya-bridge-hotspot.nmconnection
hotspot_names=$root/etc/NetworkManager/dnsmasq-shared.d/maya-bridge.conf

# For commands that act on the running system.
live() {
    if [[ -z $root && -d /run/systemd/system ]]; then
        "$@"
    else
        echo "Left out, as this is not the running system: $*"
    fi
}

# Takes pairs of a program and its package, and prints the packages that are missing.
missing() {
    while (($#)); do
        PATH=$PATH:/usr/sbin:/sbin command -v "$1" >/dev/null || printf ' %s' "$2"
        shift 2
    done
}

missing_compiler() {
    missing gcc gcc
    "$python" -c 'import os, sysconfig; os.stat(sysconfig.get_path("include") + "/Python.h")' 2>/dev/null ||
        printf ' python3-dev'
}

# Whether pip must compile depends on the wheels that it finds, so what is missing is only named.
advise() {
    [[ -z $2 ]] || echo "$1 If pip fails, first run: sudo apt install$2"
}

check_request() {
    if [[ -z $source ]]; then
        [[ -f $checkout/pyproject.toml ]] || fail "this is not a checkout, so say what to install with --source" 2
        source=$checkout
    elif [[ -e $source ]]; then
        source=$(realpath "$source")
    elif [[ $source != git+* ]]; then
        fail "$source is not a checkout, a wheel or a git+ URL"
    fi
    if [[ ! -e $settings ]]; then
        [[ -n $build$first_settings ]] || fail "say which board this is, with --build pico, matrix or hall" 2
        [[ -z $first_settings || -f $first_settings ]] || fail "there is no file $first_settings"
    elif [[ -n $build$platform$first_settings ]]; then
        echo "Keeping $settings. To change the build or the platform, edit it and run this again."
    fi
    [[ -n $hotspot || ! -e $hotspot_unit ]] || hotspot=true
}

check_machine() {
    local packages=''
    command -v systemd-sysusers >/dev/null || fail "this needs systemd"
    "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null ||
        fail "this needs Python 3.11 or newer"
    "$python" -c 'import ensurepip' 2>/dev/null || packages+=' python3-venv'
    [[ $source != git+* ]] || packages+=$(missing git git)
    [[ $hotspot != true || -n $root ]] ||
        packages+=$(missing nmcli network-manager dnsmasq dnsmasq-base nft nftables iw iw)
    [[ -z $packages ]] || fail "nothing was changed. First run: sudo apt install$packages"
    [[ $(getconf LONG_BIT) != 32 ]] || advise "A 32-bit system may need a compiler." "$(missing_compiler)"
}

pip() {
    "$fresh/bin/python" -m pip --quiet --disable-pip-version-check "$@"
}

# Takes the extras, in brackets.
install_wheel() {
    local pins=() wheels=("$fresh"/*.whl)
    [[ $source != "$checkout" ]] || pins=(--constraint "$checkout/constraints.txt")
    pip install "${pins[@]}" "${wheels[0]}$1"
}

# Takes a settings file, and sets what needs.py answers.
read_needs() {
    local needs
    needs=$("$fresh/bin/python" "$files/needs.py" "$1" "$root/proc/device-tree/model") ||
        fail "mend the settings, and run this again"
    { read -r extra && read -r user && read -r calibration && read -r host && read -r port && read -r own_data; } \
        <<<"$needs"$'\n'
    own_data=${own_data#"$root"}
    [[ ! $own_data =~ ^/(home|root|tmp|var/tmp)(/|$) ]] ||
        fail "the service cannot see $own_data: in $1, set data to a place such as /srv/maya-bridge"
}

write_first_settings() {
    mkdir -p "$(dirname "$settings")"
    if [[ -n $first_settings ]]; then
        read_needs "$first_settings"
        install -m 644 "$first_settings" "$settings"
    else
        "$fresh/bin/maya-bridge" init --build "$build" ${platform:+--platform "$platform"} --config "$settings" >/dev/null
    fi
    echo "Wrote $settings."
}

# The new version is built beside the old one, so a failure or a power cut leaves the old one working.
build_program() {
    fresh=$program/venv-a
    [[ $(readlink "$program/venv") != venv-a ]] || fresh=$program/venv-b
    echo "Installing $source. On a small Pi this takes some minutes."
    mkdir -p "$program"
    trap 'rm -rf "$fresh"' EXIT
    "$python" -m venv --clear "$fresh"
    pip wheel --no-deps --wheel-dir "$fresh" "$source" || fail "pip failed, and nothing was changed"
    install_wheel "" || fail "pip failed, and nothing was changed. $(advise "It may lack a compiler." "$(missing_compiler)")"
    # The files of the version being installed, which may be newer than this script.
    files=$fresh/share/maya-bridge/systemd
    [[ -e $settings ]] || write_first_settings
    read_needs "$settings"
    [[ $extra == pico ]] || advise "The Pi's drivers may have to be compiled." "$(missing_compiler && missing swig swig)"
    install_wheel "[$extra]" ||
        fail "pip failed, and the service was not changed. To compile a driver: sudo apt install gcc python3-dev swig"
    trap - EXIT
}

switch_program() {
    local old
    old=$(readlink "$program/venv") || true
    sync --file-system "$fresh"
    [[ ! -e $unit ]] || live systemctl stop maya-bridge
    ln -sfn "$(basename "$fresh")" "$program/venv.new"
    mv -T "$program/venv.new" "$program/venv"
    [[ $old != venv-[ab] ]] || rm -rf "${program:?}/$old"
    mkdir -p "$(dirname "$launcher")"
    ln -sfn ../../../opt/maya-bridge/venv/bin/maya-bridge "$launcher"
}

install_service() {
    install -D -m 644 "$files/sysusers.conf" "$users"
    systemd-sysusers ${root:+--root="$root"} - <"$users"
    install -D -m 644 "$files/70-maya-bridge.rules" "$rules"
    install -D -m 644 "$files/maya-bridge.service" "$unit"
    if [[ $user == root ]]; then
        install -D -m 644 "$files/root.conf" "$drop_in"
    else
        rm -f "$drop_in"
    fi
    mkdir -p "$(dirname "$wanted")"
    ln -sfn ../maya-bridge.service "$wanted"
    { live udevadm control --reload && live udevadm trigger --action=change; } ||
        echo "udev is not running, so the service may open the hardware only after the next boot."
}

make_data_directory() {
    [[ -z $own_data ]] || data=$root$own_data
    if [[ ! -d $data ]]; then
        install -d -m 750 "$data"
        [[ $EUID != 0 ]] || chown "$(grep '^maya-bridge:' "$root/etc/passwd" | cut -d: -f3,4)" "$data"
    fi
    if [[ -n $own_data ]]; then
        mkdir -p "$unit.d"
        printf '[Unit]\nRequiresMountsFor="%s"\n[Service]\nReadWritePaths="%s"\n' \
            "${own_data//%/%%}" "${own_data//%/%%}" >"$unit.d/data.conf"
    else
        rm -f "$unit.d/data.conf"
    fi
    # The daemon keeps this up to date, but `pair` needs it before the first start. Older installers left it to root.
    printf '{"host": "%s", "port": %d}\n' "$host" "$port" | put_in_data address.json
}

# The service can write there, so this replaces whatever has the name, and follows no link.
put_in_data() {
    local owner=()
    [[ $EUID != 0 ]] || owner=(-o "$(stat -c %u "$data")" -g "$(stat -c %g "$data")")
    install -T -m 600 "${owner[@]}" /dev/stdin "$data/$1"
}

# Takes a count. No two of these characters look alike.
random_text() {
    "$python" -c "import secrets; print(''.join(secrets.choice('abcdefghjkmnpqrstuvwxyz23456789') for _ in range($1)))"
}

install_hotspot() {
    # An upgrade keeps the password, so the printed card stays good.
    if [[ ! -s $hotspot_profile ]]; then
        sed "s/@NAME@/Maya Code $(random_text 4)/; s/@PASSWORD@/$(random_text 16)/" "$files/hotspot.nmconnection" |
            install -D -m 600 /dev/stdin "$hotspot_profile"
    fi
    # For the card: the service cannot read NetworkManager's files.
    grep -E '^(ssid|psk)=' "$hotspot_profile" | put_in_data hotspot.txt
    install -D -m 644 "$files/hotspot-names.conf" "$hotspot_names"
    install -D -m 644 "$files/maya-bridge-hotspot.service" "$hotspot_unit"
    ln -sfn ../maya-bridge-hotspot.service "$hotspot_wanted"
    live systemctl daemon-reload
    { live nmcli connection load "$hotspot_profile" && live start_hotspot; } ||
        echo "NetworkManager is not running, so the hotspot begins only after the next boot."
}

# A restart would cut off someone who is upgrading over the hotspot.
start_hotspot() {
    [[ $(nmcli -t -f NAME connection show --active) == *maya-bridge-hotspot* ]] || systemctl restart maya-bridge-hotspot
}

# Raspberry Pi OS 13 keeps Imager's Wi-Fi in netplan's files, which are written in place and not flushed, so
# a power cut can empty them. NetworkManager falls back on these copies, which nothing rewrites.
copy_netplans_wifi() {
    local original copy
    for original in "$root"/run/NetworkManager/system-connections/netplan-*.nmconnection; do
        { grep -qsx type=wifi "$original" && ! grep -qx mode=ap "$original"; } || continue
        copy=$profiles/maya-bridge-spare-${original##*/netplan-}
        sed -E '/^(uuid|autoconnect-priority)=/d; s/^id=(netplan-)?(.*)/id=spare-\2\nautoconnect-priority=-1/' "$original" |
            install -D -m 600 /dev/stdin "$copy.new~"
        sync "$copy.new~"
        mv "$copy.new~" "$copy"
    done
}

remove_hotspot() {
    rm -f "$data/hotspot.txt"
    [[ -e $hotspot_unit ]] || return 0
    live systemctl stop maya-bridge-hotspot
    rm -f "$hotspot_wanted" "$hotspot_unit" "$hotspot_profile" "$hotspot_names"
    live nmcli connection reload || true
}

# For longer than the watchdog takes. systemd starts the service again, so each start's id is compared.
stays_up() {
    local first
    first=$(systemctl show -P InvocationID maya-bridge)
    echo "Watching that the service stays up."
    sleep 20
    systemctl is-active --quiet maya-bridge && [[ $(systemctl show -P InvocationID maya-bridge) == "$first" ]]
}

start_and_pair() {
    local trouble=''
    if live systemctl start maya-bridge; then
        live stays_up || trouble='does not stay up'
    else
        trouble='did not start'
    fi
    "$launcher" pair --data "$data"
    sync --file-system "$data" "$unit"
    [[ $calibration == calibrated ]] || echo "If the board still has to be set up, the page takes you through it."
    [[ -z $trouble ]] || fail "it is installed, but $trouble, and keeps trying. See why: journalctl -u maya-bridge"
}

remove_all() {
    remove_hotspot
    [[ ! -e $unit ]] || live systemctl stop maya-bridge
    rm -f "$wanted" "$unit" "$drop_in" "$unit.d/data.conf" "$rules" "$users" "$launcher"
    [[ ! -d $unit.d ]] || rmdir --ignore-fail-on-non-empty "$unit.d"
    rm -rf "$program"
    live udevadm control --reload || true
    live systemctl daemon-reload
    echo "Uninstalled. The settings in $(dirname "$settings"), the games and their user are kept."
}

if $uninstall; then
    remove_all
else
    check_request
    check_machine
    build_program
    switch_program
    install_service
    make_data_directory
    copy_netplans_wifi
    if [[ $hotspot == true ]]; then install_hotspot; else remove_hotspot; fi
    live systemctl daemon-reload
    start_and_pair
fi

# Runs a command where the only network is loopback.
loopback() {
    unshare --net sh -c 'ip link set lo up && exec "$@"' sh "$@"
}

apt_install() {
    dpkg --status "$@" >/dev/null 2>&1 && return
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@" >/dev/null
}

# Debian's Python, unlike one in root's home, can be run by an ordinary user.
apt_install iproute2 python3-venv

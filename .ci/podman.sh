# Sets up Podman and the devcontainer CLI in $work, with the image localhost/rehearsal-test made from Debian's packages.
apt_install podman runc mmdebstrap

# A store of its own, so that no other container is seen. The rest suits a machine with hybrid cgroups.
export CONTAINERS_CONF=$work/containers.conf CONTAINERS_STORAGE_CONF=$work/storage.conf REHEARSAL_ENGINE=podman
cat >"$CONTAINERS_CONF" <<END
[containers]
default_ulimits = ["nofile=4096:4096", "nproc=4096:4096"]
netns = "none"
[engine]
runtime = "runc"
END
cat >"$CONTAINERS_STORAGE_CONF" <<END
[storage]
driver = "vfs"
graphroot = "$work/store"
runroot = "$work/run"
END

npm install --silent --ignore-scripts --prefix "$work" @devcontainers/cli@0.91.0
export PATH=$work/node_modules/.bin:$PATH

mmdebstrap --quiet --variant=extract --include=base-files,bash,coreutils,dash,git,grep,libgcc-s1,sed \
    "$(source /etc/os-release && echo "$VERSION_CODENAME")" "$work/root"
rm -rf "$work"/root/usr/share/{doc,locale,man,perl*} "$work"/root/usr/lib/*/{perl*,gconv}
echo 'root:x:0:0::/root:/bin/sh' >"$work/root/etc/passwd"
echo 'root:x:0:' >"$work/root/etc/group"
tar -C "$work/root" -c . | podman import --quiet - localhost/rehearsal-test
trap 'podman rm --all --force --time 0 >/dev/null; rm -rf "$work"' EXIT

#!/usr/bin/env bash
# Usage: build.sh FOLDER FLAVOUR OWNER [MIRROR SECURITY_MIRROR]
# Builds the guest's disk and keys as root. FOLDER appears only once it is complete.
set -euo pipefail
folder=$1 flavour=$2 owner=$3 mirror=${4:-} security_mirror=${5:-}
recipe=$(dirname "$(realpath "$0")")
umask 022
PATH=$PATH:/usr/sbin:/sbin

exec 9>"$folder.lock"
flock 9
[ ! -d "$folder" ] || exit 0
work=$(mktemp -d "$folder.XXXXXX")
trap 'rm -rf --one-file-system "$work"' EXIT
cd "$work"
chmod 755 .
mkdir image

own_mirror() {
    # shellcheck disable=SC2016
    apt-get indextargets --format '$(REPO_URI)' "Label: $1" | grep -m1 '^http' || true
}

install_system() {
    local sources=()
    mirror=${mirror:-$(own_mirror Debian)}
    security_mirror=${security_mirror:-$(own_mirror Debian-Security)}
    if [ -n "$mirror" ]; then
        sources+=("deb $mirror bookworm main non-free-firmware")
        [ -z "$security_mirror" ] || sources+=("deb $security_mirror bookworm-security main non-free-firmware")
    fi
    cp -r "$recipe" recipe
    ssh-keygen -q -t ed25519 -N '' -C lab -f image/id_ed25519
    cp image/id_ed25519.pub recipe/
    # shellcheck disable=SC2016
    mmdebstrap --mode=root --variant=minbase --architectures=amd64 --components=main,non-free-firmware \
        --skip=cleanup/apt --skip=cleanup/reproducible \
        --include="$(cat recipe/common/packages "recipe/$flavour/packages")" \
        --setup-hook='cp -r --no-preserve=mode recipe/common/root/. "$1"' \
        --customize-hook='cp -r recipe "$1" && chroot "$1" bash /recipe/configure.sh' \
        bookworm tree "${sources[@]}"
    rm -f tree/var/cache/apt/archives/*.deb
    echo "lab $(cat tree/etc/ssh/ssh_host_ed25519_key.pub)" >image/known_hosts
}

write_disk() {
    truncate -s 8G plain.raw
    sfdisk --quiet plain.raw <<<'start=1MiB, type=linux, bootable'
    mke2fs -q -t ext4 -d tree -E offset=1048576,lazy_itable_init=0 plain.raw 8191M
    qemu-img convert -O qcow2 plain.raw plain.qcow2
    qemu-img create -q -f qcow2 blank.qcow2 8G
}

# Boots the plain disk without a bootloader, and lets the flavour's script make one of the two disks bootable.
first_boot() {
    timeout 1200 qemu-system-x86_64 -nodefaults -display none -no-reboot -machine q35 -cpu Haswell -m 1024 \
        -serial file:console.log -kernel tree/boot/vmlinuz-* -initrd tree/boot/initrd.img-* \
        -drive file=plain.qcow2,if=virtio,cache=unsafe -drive file=blank.qcow2,if=virtio,cache=unsafe \
        -append "console=ttyS0 quiet panic=-1 no_timer_check cryptomgr.notests root=/dev/vda1 rw \
            init=/bin/bash -- /recipe/$flavour/first-boot.sh"
    local disk
    disk=$(grep -oP 'Bootable: \K\w+' console.log) || { cat console.log >&2; exit 1; }
    mv "$disk.qcow2" image/disk.qcow2
}

install_system
write_disk
first_boot
chown -R "$owner" image "$folder.lock"
mv image "$folder"

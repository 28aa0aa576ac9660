#!/usr/bin/env bash
# Runs inside the new system's chroot, with the recipe at /recipe. Most of it shortens an emulated boot.
set -euo pipefail

echo lab >/etc/hostname
echo '127.0.0.1 localhost lab' >/etc/hosts
systemd-machine-id-setup
rm -r /var/log/journal

useradd --create-home --shell /bin/bash --password '*' lab
for user in root lab; do
    home=$(getent passwd "$user" | cut -d: -f6)
    install -d -o "$user" -m 700 "$home/.ssh"
    install -o "$user" -m 600 /recipe/id_ed25519.pub "$home/.ssh/authorized_keys"
done

systemctl enable lab-network.service
systemctl disable postgresql.service
systemctl set-default multi-user.target
xargs systemctl mask </recipe/common/masked-units

# Each generator is a process at every boot. These three serve fstab, systemd.mask= and systemd.run=.
mkdir -p /etc/systemd/system-generators
for generator in /lib/systemd/system-generators/*; do
    case $generator in
        *-fstab-* | *-debug-* | *-run-*) ;;
        *) ln -s /dev/null "/etc/systemd/system-generators/${generator##*/}" ;;
    esac
done

# Every rule is tried on every device, and the guest has only disks that matter.
for rules in /lib/udev/rules.d/*; do
    case $rules in
        *-dm* | *-lvm* | *-persistent-storage.rules | *-udev-default.rules | *-systemd.rules) ;;
        *) ln -s /dev/null "/etc/udev/rules.d/${rules##*/}" ;;
    esac
done

# The initramfs, too, need not announce every device.
sed -e '/--type=subsystems/d' -e 's/--type=devices/--subsystem-match=block/' \
    /usr/share/initramfs-tools/scripts/init-top/udev |
    install -D /dev/stdin /etc/initramfs-tools/scripts/init-top/udev

# The default would pick microcode for the CPU that builds the image.
printf '%s\n' IUCODE_TOOL_INITRAMFS=early IUCODE_TOOL_SCANCPUS=no >>/etc/default/intel-microcode
update-initramfs -u
apt-cache gencaches
echo 'nameserver 10.0.2.3' >/etc/resolv.conf

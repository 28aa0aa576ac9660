#!/usr/bin/env bash
# The guest's init for one boot, because GRUB's tools need a real disk. Makes the plain disk bootable.
set -euo pipefail
export PATH=/usr/sbin:/usr/bin

echo "UUID=$(blkid -s UUID -o value /dev/vda1) / ext4 defaults 0 0" >/etc/fstab
grub-install /dev/vda
update-grub

mount -o remount,ro /
echo 'Bootable: plain'
reboot -ff

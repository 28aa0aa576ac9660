def test_packages_and_holds_are_as_they_were(host):
    host.check_output("dpkg --list | diff /root/packages -")


def test_boot_is_byte_for_byte_as_it_was(host):
    host.check_output("diff --recursive /root/boot /boot")


def test_the_saved_packages_are_gone(host):
    assert not host.file("/var/lib/perflab/pins").exists

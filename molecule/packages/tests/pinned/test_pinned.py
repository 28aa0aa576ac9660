def test_the_older_version_is_installed_and_held(host):
    oldest = host.check_output("cat /root/oldest")
    assert oldest not in host.check_output("grep intel-microcode /root/packages")
    status = host.check_output("dpkg-query --show --showformat '${Status} ${Version}' intel-microcode")
    assert status == f"hold ok installed {oldest}"


def test_the_next_boot_loads_it(host):
    assert host.run("cmp --silent /boot/initrd.img-* /root/boot/initrd.img-*").rc == 1


def test_the_original_is_saved(host):
    original = host.check_output("awk '/intel-microcode/ {print $3}' /root/packages")
    assert host.file(f"/var/lib/perflab/pins/intel-microcode_{original}.deb").size > 2**20

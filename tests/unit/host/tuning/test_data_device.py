"""A file stands in for the device: mkfs, sfdisk, blkid and wipefs treat both alike."""

import json
import subprocess

import pytest
from ansible_collections.perflab.mitigations.plugins.module_utils.system import commands
from ansible_collections.perflab.mitigations.plugins.module_utils.tuning import data_device

UUID = "0f0e0d0c-0b0a-4908-8706-050403020100"


@pytest.fixture
def device(tmp_path, monkeypatch):
    device = tmp_path / "device"
    device.write_bytes(bytes(8 << 20))
    commands.run(["mkfs.ext4", "-q", "-U", UUID, str(device)])
    (tmp_path / "data_filesystems.json").write_text(json.dumps([{"uuid": UUID}]))
    monkeypatch.setattr(data_device, "_device", lambda record: str(device))
    return device


def test_our_filesystem_is_wiped(device, tmp_path):
    assert data_device.wipe(str(tmp_path))
    assert not any(device.read_bytes()[: 1 << 20])


def test_a_device_that_was_partitioned_since_is_no_longer_ours(device, tmp_path):
    sfdisk = [commands.which("sfdisk"), "--wipe=never", device]
    subprocess.run(sfdisk, input=b"label: dos\n,\n", check=True, capture_output=True)
    before = device.read_bytes()
    assert data_device._signature(str(device)) == {"UUID": UUID, "TYPE": "ext4", "PTTYPE": "dos"}
    assert not data_device.wipe(str(tmp_path))
    assert device.read_bytes() == before

import json

import pytest
from ansible_collections.perflab.mitigations.plugins.module_utils.system import cmdline, files, state
from ansible_collections.perflab.mitigations.plugins.module_utils.system.commands import HostError
from ansible_collections.perflab.mitigations.plugins.plugin_utils.kernel.cmdline import from_user
from hypothesis import given
from hypothesis import strategies as st


@pytest.mark.parametrize(
    ("parameter", "shown"),
    [
        ("rd.iscsi.password=SECRET", "rd.iscsi.password=<hidden>"),
        ("rd.iscsi.in.password=SECRET", "rd.iscsi.in.password=<hidden>"),
        ("ISCSI_IN_PASSWORD=SECRET", "ISCSI_IN_PASSWORD=<hidden>"),
        ("cifspass=SECRET", "cifspass=<hidden>"),
        ("netroot=iscsi:me:SECRET:you:SEC@RET@10.0.0.1::::iqn.a:b", "netroot=iscsi:<hidden>@10.0.0.1::::iqn.a:b"),
        ("root=cifs://me:SECRET@10.0.0.1:/root", "root=cifs://<hidden>@10.0.0.1:/root"),
        ("inst.ks=https://example.org/ks?sig=SECRET", "inst.ks=https://example.org/ks?<hidden>"),
        (
            "rd.iscsi.param=node.session.auth.password_in=SECRET",
            "rd.iscsi.param=node.session.auth.password_in=<hidden>",
        ),
        ("systemd.set_credential_binary=name:SECRET", "systemd.set_credential_binary=<hidden>"),
        ("systemd.setenv=API_TOKEN=SECRET", "systemd.setenv=API_TOKEN=<hidden>"),
        ("dm-mod.create=c,,,rw,0 8 crypt aes SECRET 0 /dev/sda 0", "dm-mod.create=c,,,rw,0 8 crypt <hidden>"),
        # These would give the digest's key away.
        ("systemd.machine_id=" + "ab" * 16, "systemd.machine_id=<hidden>"),
        (f"BOOT_IMAGE=(hd0)/{'ab' * 16}/6.1/linux", "BOOT_IMAGE=(hd0)/<hidden>/6.1/linux"),
    ],
)
def test_each_kind_of_secret_is_hidden_and_comes_back(parameter, shown):
    hidden = cmdline.hide(parameter)
    assert cmdline.blank(parameter) == cmdline.without_digests(hidden) == shown != hidden
    assert cmdline.hide(hidden) == cmdline.blank(hidden) == hidden
    assert cmdline.reveal(["ro", hidden, shown], ["quiet", parameter]) == ["ro", parameter, parameter]


def test_ordinary_parameters_stay_as_they_are():
    line = (
        'spec_store_bypass_disable=off iommu.passthrough=1 vconsole.keymap=us "acpi_osi=Windows 2015" '
        "netroot=iscsi:@10.0.0.1::3260::iqn.a:b rd.iscsi.username=me systemd.wants=getty@tty1.service a.token=off"
    )
    assert cmdline.hide_line(line) == line


def test_the_digest_follows_the_secret_and_the_host(monkeypatch):
    def hidden(machine, secret):
        monkeypatch.setattr(files, "read_value", {"/etc/machine-id": machine}.get)
        return cmdline.hide("cifspass=" + secret)

    assert hidden("one", "a") == hidden("one", "a")
    assert len({hidden("one", "a"), hidden("one", "b"), hidden("two", "a")}) == 3


@given(st.text("Z=@: '\"\\\\", max_size=8))
def test_a_secret_survives_grubs_quoting(text):
    parameter = f"rd.iscsi.password=Z{text}"
    escaped = "".join("\\" + each if each in "\\'\"" else each for each in parameter)
    line = f'ro "{escaped}" quiet' if " " in parameter else f"ro {escaped} quiet"
    hidden = cmdline.hide_line(line)
    assert "Z" not in hidden
    assert cmdline.reveal(cmdline.split(hidden), cmdline.split(line)) == ["ro", parameter, "quiet"]


@pytest.mark.parametrize(
    "written", ['nopti cifspass="a b"', ["nopti", '"cifspass=a b"'], ["nopti", {"cifspass": "a b"}]]
)
def test_a_variants_secret_is_hidden_however_it_is_written(written):
    settings = {
        "bench_cmdline": written,
        "bench_variants": [{"name": "v", "cmdline": written}, {"misshapen": {"cmdline": written}}],
    }
    hidden = cmdline.hide_settings(settings, cmdline.hide)
    assert "a b" not in json.dumps(hidden)
    for each in (hidden["bench_cmdline"], hidden["bench_variants"][0]["cmdline"]):
        assert from_user(each, "x") == ["nopti", cmdline.hide("cifspass=a b")]


def test_a_secret_that_nobody_knows_is_never_booted_as_its_placeholder():
    with pytest.raises(HostError, match="cifspass=<hidden"):
        cmdline.reveal([cmdline.hide("cifspass=old")], ["cifspass=new"])


def test_a_reading_holds_no_secret(monkeypatch):
    monkeypatch.setattr(cmdline, "running", lambda: "ro cifspass=SECRET")
    assert state.reading({})["cmdline"] == "ro " + cmdline.hide("cifspass=SECRET")

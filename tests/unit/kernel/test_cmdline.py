import csv
from pathlib import Path

import pytest
from ansible_collections.perflab.mitigations.plugins.plugin_utils.kernel import cmdline
from ansible_collections.perflab.mitigations.plugins.plugin_utils.model.errors import Refused
from hypothesis import given
from hypothesis import strategies as st

WORDS = st.text("ab=$;{}'\"\\ ,", min_size=1, max_size=12)


def as_grub_passes(word):
    """What grub_create_loader_cmdline makes of one argument."""
    escaped = "".join("\\" + each if each in "\\'\"" else each for each in word)
    return f'"{escaped}"' if " " in word else escaped


@given(st.lists(WORDS, max_size=6))
def test_split_undoes_what_grub_does(words):
    assert cmdline.split(" ".join(map(as_grub_passes, words))) == words


@pytest.mark.parametrize(
    ("written", "parameters"),
    [
        ("nopti nopcid", ["nopti", "nopcid"]),
        (["nopti nopcid", "mem=4G"], ["nopti", "nopcid", "mem=4G"]),
        ([{"pti": True}, {"mds": False}, {"kpti": 0}], ["pti=on", "mds=off", "kpti=0"]),
        ({"pti": False}, ["pti=off"]),
        ("console=ttyS0,115200", ["console=ttyS0,115200"]),
        (['acpi_osi="Windows 2015"'], ["acpi_osi=Windows 2015"]),
    ],
)
def test_parameters_as_people_write_them(written, parameters):
    assert cmdline.from_user(written, "x") == parameters


@pytest.mark.parametrize("written", [[None], [True], [{"pti": None}], ["a\n}"], ['a="b'], ["--"], ["perflab.trial=1"]])
def test_what_is_no_parameter_is_refused_by_name(written):
    with pytest.raises(Refused, match="bench_cmdline"):
        cmdline.from_user(written, "bench_cmdline")


def test_a_variant_keeps_the_hosts_parameters_in_order_and_replaces_those_it_names():
    host = "BOOT_IMAGE=/k console=tty1 hugepagesz=1G spectre-v2=on console=ttyS0 hugepagesz=2M quiet panic=-1 -- single"
    composed = cmdline.compose(host, ["spectre_v2=off"], ["quiet"], ["mysql.service"], "perflab.trial=1")
    assert composed[:5] == ["console=tty1", "hugepagesz=1G", "console=ttyS0", "hugepagesz=2M", "spectre_v2=off"]
    assert composed[-4:] == ["systemd.mask=mysql.service", "perflab.trial=1", "--", "single"]
    assert [each for each in composed if each.startswith("panic=")] == ["panic=10"]


def test_a_removal_with_a_value_drops_only_that_one():
    assert cmdline.override(["console=tty1", "console=ttyS0"], [], ["console=tty1"]) == ["console=ttyS0"]


def test_a_parameter_glued_to_another_is_absent():
    assert "spectre_v2=off" not in cmdline.split("ro console=ttyS0,115200n8spectre_v2=off nopti")


def test_a_line_that_grub_would_cut_is_refused():
    with pytest.raises(Refused, match="limit"):
        cmdline.compose("ro", ["x=" + "y" * 2000], [], [], "perflab.trial=1")


def test_other_hosts_command_lines_lose_only_the_loaders_own_words(samples):
    with (samples / "cmdlines.tsv").open() as table:
        for row in csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE):
            kept = [w for w in cmdline.split(row["cmdline"]) if not w.startswith(("BOOT_IMAGE=", "initrd=", "panic="))]
            composed = cmdline.compose(row["cmdline"], [], [], [], "perflab.trial=1")
            assert [word for word in composed if word in kept] == kept, row["name"]


CONSOLES = "console=tty0 console=ttyS0,115200 ro"
PAGES = "hugepagesz=1G hugepages=4 hugepagesz=2M hugepages=512 ro"


@pytest.mark.parametrize(
    ("host", "own", "remove", "booted"),
    [
        (CONSOLES, "console=ttyS0,9600", "", "console=tty0 console=ttyS0,9600 ro"),
        (CONSOLES, "console=ttyS1", "", CONSOLES + " console=ttyS1"),
        (CONSOLES, "console=tty1", "console=tty0", "console=tty1 console=ttyS0,115200 ro"),
        (CONSOLES, "console=tty0", "console", "ro console=tty0"),
        (PAGES, "hugepages=8", "hugepages=4", PAGES.replace("=4", "=8")),
        (PAGES, "hugepages=1024", "", PAGES.replace("512", "1024")),
        (PAGES, "hugepagesz=1024M hugepages=8", "", PAGES.replace("1G hugepages=4", "1024M hugepages=8")),
        (PAGES, "hugepagesz=32M hugepages=8", "", PAGES + " hugepagesz=32M hugepages=8"),
        ("hugepagesz=1G hugepages=4", "hugepages=8", "", "hugepagesz=1G hugepages=8"),
        ("hugepagesz=1G hugepagesz=2M", "hugepagesz=1G hugepages=8", "", "hugepagesz=1G hugepages=8 hugepagesz=2M"),
        ("ip=eth0:dhcp ip=eth1:dhcp", "ip=eth1:auto6", "ip=eth1:dhcp", "ip=eth0:dhcp ip=eth1:auto6"),
        ("cifspass=<hidden:12ab> ro", "", "cifspass=<hidden>", "ro"),
    ],
)
def test_changing_one_of_several_keeps_its_siblings_in_their_order(host, own, remove, booted):
    composed = cmdline.compose(host, own.split(), remove.split(), [], "perflab.trial=1")
    assert composed[: composed.index("panic=10")] == booted.split()


@given(*[st.lists(st.sampled_from([*CONSOLES.split(), *PAGES.split()]), max_size=5)] * 3)
def test_a_variant_gets_all_its_own_parameters_and_what_it_inherits(host, own, remove):
    composed = cmdline.compose(" ".join(host), own, remove, [], "perflab.trial=1")
    expected = own + cmdline.inherited(" ".join(host), own, remove)
    assert sorted(composed[: composed.index("panic=10")]) == sorted(expected)


@pytest.mark.parametrize(
    ("host", "seconds"), [("ro", 300), ("rd.timeout=0", 300), ("rd.timeout=900", 900), ("rd.retry=600", 720)]
)
def test_dracut_gives_up_on_a_missing_root_after_its_retries(host, seconds):
    composed = cmdline.compose(host, [], [], [], "perflab.trial=1")
    assert [each for each in composed if each.startswith("rd.timeout")] == [f"rd.timeout={seconds}"]


def test_a_refusal_does_not_quote_a_secret():
    with pytest.raises(Refused, match="unclosed quote") as refusal:
        cmdline.from_user('cifspass="SECRET', "bench_cmdline")
    assert "SECRET" not in str(refusal.value)


def test_the_lab_guests_command_lines_lose_only_the_loaders_own_word():
    plain, awkward = Path(__file__).with_name("cmdlines.txt").read_text().splitlines()
    assert cmdline.compose(plain, [], [], [], "perflab.trial=1")[: plain.count(" ")] == plain.split()[1:]
    composed = cmdline.compose(awkward, [], [], [], "perflab.trial=1")
    quoted = composed[: composed.index("panic=10")][-3:]
    assert quoted == ["acpi_osi=Windows 2015", "a.b=it's", "rd.iscsi.password=open sesame"]
    assert composed[-3:] == ["perflab.trial=1", "--", "x"]

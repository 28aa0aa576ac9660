import csv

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


def test_real_command_lines_lose_only_the_loaders_own_words(samples):
    with (samples / "cmdlines.tsv").open() as table:
        for row in csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE):
            kept = [w for w in cmdline.split(row["cmdline"]) if not w.startswith(("BOOT_IMAGE=", "initrd=", "panic="))]
            composed = cmdline.compose(row["cmdline"], [], [], [], "perflab.trial=1")
            assert [word for word in composed if word in kept] == kept, row["name"]

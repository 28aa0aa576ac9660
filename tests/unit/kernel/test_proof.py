import pytest
from ansible_collections.perflab.mitigations.plugins.plugin_utils.kernel import proof
from support.campaigns import make_variant
from support.hosts import CMDLINE, STATE, plan_with

NO_PTI = {"meltdown": "Vulnerable", "cpu_flags": "pcid"}


def failures(request, changes, **reading):
    plan, variant = plan_with(**request)
    cmdline = " ".join([CMDLINE, *variant["cmdline"], "perflab.trial=7"])
    entered = {"boot_id": "new", "cmdline": cmdline, "state": STATE | changes, "drift": []} | reading
    return "; ".join(proof.failures(plan, variant, entered, "7", "old"))


@pytest.mark.parametrize(
    ("request_", "changes"),
    [
        ({"cmdline": "nopti"}, NO_PTI),
        ({"cmdline": "mem=8G"}, {"memory_mb": "5900"}),
        ({"cmdline": "nosmt"}, {"smt": "off", "cpus": "4", "mds": "Mitigation: Clear CPU buffers; SMT disabled"}),
        ({"kernel": "5.10"}, {"kernel": "5.10", "kernel_build": "#2", "spectre_v2": "Vulnerable"}),
        ({"packages": {"intel-microcode": "1"}}, {"microcode": "0x20", "mds": "Vulnerable"}),
        ({"process": {"store_bypass": True}}, {"process.store_bypass": "thread mitigated"}),
        ({}, {"memory_mb": "31990"}),
    ],
)
def test_a_variant_that_got_what_it_asked_for_passes(request_, changes):
    assert failures(request_, changes) == ""


@pytest.mark.parametrize(
    ("request_", "changes", "reason"),
    [
        ({"cmdline": "nopti"}, {}, "nopti had no effect"),
        ({"cmdline": "mitigations=off"}, NO_PTI, "spectre_v2 is"),
        ({"cmdline": "pti=on"}, NO_PTI, "the CPU flags lack pti"),
        ({"cmdline": "mem=8G"}, {}, "above the mem= cap"),
        ({"cmdline": "nopti"}, NO_PTI | {"spectre_v2": "Vulnerable"}, "did not ask for: spectre_v2"),
        ({"kernel": "5.10"}, {}, "not 5.10"),
        ({"kernel": "5.10"}, {"kernel": "5.10", "microcode": "0x20"}, "did not ask for: microcode"),
        ({"runtime": {"smt": "off"}}, {}, "smt reads on"),
        ({"expect": {"meltdown": "Vulnerable"}}, {}, "expect has"),
        ({}, {"kernel_build": "#2"}, "kernel_build"),
        ({}, {"smt": "off"}, "smt went"),
    ],
)
def test_a_variant_that_did_not_fails_with_the_reason(request_, changes, reason):
    assert reason in failures(request_, changes)


@pytest.mark.parametrize(
    ("reading", "reason"),
    [
        ({"boot_id": "old"}, "did not reboot"),
        ({"cmdline": "ro nopti perflab.trial=77"}, "lacks perflab.trial=7"),
        ({"cmdline": "console=ttyS0nopti perflab.trial=7"}, "lacks nopti"),
        ({"drift": ["/boot/vmlinuz has changed"]}, "/boot/vmlinuz has changed"),
    ],
)
def test_the_boot_must_be_this_trials(reading, reason):
    assert reason in failures({"cmdline": "nopti"}, NO_PTI, **reading)


@pytest.mark.parametrize(
    ("request_", "changes", "reason"),
    [
        ({"cmdline": ["nopti"]}, {}, "nopti made no difference"),
        ({"packages": {"intel-microcode": "1"}}, {"initramfs_microcode": "1"}, "microcode revision is 0x28 in both"),
        ({"process": {"store_bypass": True}}, {}, "no per-process control of store_bypass"),
        ({"cmdline": ["nopti"]}, NO_PTI, None),
        ({"cmdline": ["nopti", "idle=poll"]}, {}, None),
        ({}, {}, None),
    ],
)
def test_no_change_is_for_mitigations_that_were_asked_for_in_vain(request_, changes, reason):
    found = proof.no_change(make_variant("v", **request_), make_variant("b"), STATE | changes, STATE)
    assert reason in found if reason else found is None

"""The host is unfit for a campaign."""

import pytest
from support.faults import DEFAULT, NOPTI, campaign

pytestmark = pytest.mark.slow

OWN_DATABASE = "postgresql@15-main.service"


def test_an_unfit_host_is_refused_untouched_and_its_own_database_is_held(lab, guest):
    settings = campaign(DEFAULT, NOPTI)
    guest.ssh(f"pg_createcluster 15 main && systemctl enable --now {OWN_DATABASE}")

    guest.write("/run/systemd/container", "lxc\n")
    assert "the host is a container" in lab.run("full_matrix", succeeds=False, **settings)
    guest.ssh("rm /run/systemd/container")

    guest.ssh("grub-editenv /boot/grub/grubenv set next_entry=theirs; yes >/dev/null 2>&1 & echo $! >/run/busy")
    refusal = lab.run("full_matrix", succeeds=False, **settings, bench_max_busy_pct=25)
    for problem in ("one-shot choice pending: theirs", f"{OWN_DATABASE}; add it to bench_hold_units", "% busy"):
        assert problem in refusal
    guest.ssh("grub-editenv /boot/grub/grubenv unset next_entry; kill $(cat /run/busy)")
    guest.ssh("test ! -e /var/lib/perflab")
    assert guest.boots() == 1

    lab.run("full_matrix", **settings, bench_hold_units=[OWN_DATABASE])
    assert lab.summary()["hosts"]["lab1"]["restored"]
    # Once when it was enabled, and once in the default boot at the end.
    assert guest.ssh("grep -c 'ready to accept connections' /var/log/postgresql/postgresql-15-main.log") == "2"
    assert guest.ssh(f"systemctl is-active {OWN_DATABASE}") == "active"

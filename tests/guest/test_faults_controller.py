"""The controller is killed."""

import shutil

import pytest
from support.faults import DEFAULT, NO_SMT, NOPTI, campaign
from support.lab import wait_for


def test_killed_in_a_fetch_and_resumed_from_the_hosts_copy(lab, victim):
    settings = campaign(DEFAULT, NOPTI)
    first = lab.start("full_matrix", **settings)
    victim.wait_for_run(first, 1)
    first.freeze()
    [finished] = wait_for(victim.records, pause=2)
    assert lab.trials() == []

    refusal = lab.run("full_matrix", succeeds=False, **settings, bench_results=str(lab.folder / "second"))
    assert "another campaign is live" in refusal
    assert victim.guest.boot_id() == finished["entered"]["boot_id"]

    first.kill()
    shutil.rmtree(lab.results)
    lab.run("full_matrix", **settings)

    victim.assert_restored_with_nothing_lost()
    assert victim.records()[0] == finished
    assert sorted(victim.measured()) == [(1, "default"), (1, "nopti")]
    assert victim.runs() == 2
    assert lab.summary()["complete"]


@pytest.mark.slow
def test_a_runtime_switch_is_not_left_set_either(lab, victim):
    settings = campaign(NO_SMT, NO_SMT | {"name": "twin"}, bench_grace_seconds=30)
    finished = victim.abandon(lab.start("full_matrix", **settings), run=1)
    for _ in range(2):
        lab.run("restore", **settings)
        assert victim.fingerprint() == victim.original
    assert victim.records() == [finished]

"""plan.yml shows each study at its published size, on a host that cannot run it."""

import pytest
from support.commands import run
from support.lab import REPO


def listed(plan, heading):
    lines = plan.partition(f"  {heading}:\n")[2].splitlines()
    return lines[: next(number for number, line in enumerate(lines) if not line.startswith("    "))]


@pytest.mark.parametrize(
    ("study", "variants", "workloads", "largest"),
    [
        ("2ndquadrant", 6, 8, "scale=10000 clients=16 threads=16 seconds=3600"),
        ("dataegret", 5, 3, "shared_buffers-28GB"),
        ("nordeus", 6, 6, "scale=9000"),
        ("arangodb", 2, 20, "requests=500000"),
    ],
)
def test_the_full_matrix_is_shown(tmp_path, study, variants, workloads, largest):
    plan = run(
        *("ansible-playbook", REPO / "playbooks/plan.yml", "-i", REPO / "inventories/local"),
        *("-e", f"bench_study={study} bench_data_dir={tmp_path}/work"),
        cwd=tmp_path,
        succeeds=None,  # that depends on this machine's disk, memory and kernels
    )
    assert (len(listed(plan, "Variants")), len(listed(plan, "Workloads"))) == (variants, workloads), plan
    assert largest in plan
    assert list(tmp_path.iterdir()) == []

"""Ten real campaigns of two identical variants on this machine. At most one should find a difference."""

import json
import tempfile
from pathlib import Path

from support import tiny_campaign
from support.commands import run

REPO = Path(__file__).resolve().parents[1]
CAMPAIGNS = 10


def campaign(variables, seed):
    with tempfile.TemporaryDirectory() as folder:
        settings = json.dumps(variables | {"bench_seed": seed, "bench_results": folder})
        run("ansible-playbook", REPO / "playbooks/full_matrix.yml", "-i", REPO / "inventories/local", "-e", settings)
        (row,) = tiny_campaign.check_results(Path(folder))["comparisons"]
    print(
        f"  {row['regression_pct']:+5.1f}% ({row['ci_low']:+.1f} to {row['ci_high']:+.1f}) {row['verdict']}", flush=True
    )
    return row["verdict"]


def main():
    print(__doc__)
    workload = {"name": "read", "tool": "pgbench", "scale": 1, "clients": 1, "seconds": 1, "warmup_seconds": 0}
    with tiny_campaign.variables(bench_workloads=[workload], bench_min_rounds=3, bench_max_rounds=10) as variables:
        verdicts = [campaign(variables, seed) for seed in range(1, CAMPAIGNS + 1)]
    print(f"  slower or faster: {verdicts.count('slower') + verdicts.count('faster')} of {CAMPAIGNS}")


if __name__ == "__main__":
    main()

"""A campaign on inventories/local, as a user runs it."""

import json
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from support.commands import run
from support.lab import REPO


class Outcome(NamedTuple):
    seconds: float  # of the whole command
    comparisons: dict  # by variant
    trials: list


def campaign(work, checkout=REPO, **variables):
    with tempfile.TemporaryDirectory() as results:
        settings = json.dumps({"bench_data_dir": str(work), "bench_results": results, **variables})
        started = time.monotonic()
        run(
            "ansible-playbook",
            checkout / "playbooks/full_matrix.yml",
            "-i",
            checkout / "inventories/local",
            "-e",
            settings,
        )
        seconds = time.monotonic() - started
        rows = json.loads(Path(results, "summary.json").read_text())["comparisons"]
        trials = [json.loads(path.read_text()) for path in sorted(Path(results).glob("hosts/*/trials/*.json"))]
    return Outcome(seconds, {row["variant"]: row for row in rows}, trials)


def work_folder():
    """The servers' user must be able to enter it."""
    folder = tempfile.TemporaryDirectory(dir="/var/tmp")
    Path(folder.name).chmod(0o755)
    return folder


def interval(row):
    return f"{row['regression_pct']:+5.1f}% ({row['ci_low']:+.1f} to {row['ci_high']:+.1f})"

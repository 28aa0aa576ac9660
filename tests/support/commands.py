"""The development environment's programs, as a user would run them."""

import os
import subprocess
import sys
from pathlib import Path

BIN = Path(sys.executable).parent


def environment(bin_folder=BIN, **variables):
    """Without the caller's Ansible settings, which could hide a fault in what we ship."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("ANSIBLE_")}
    return kept | {"PATH": f"{bin_folder}:{kept['PATH']}"} | {name: str(value) for name, value in variables.items()}


def run(*argv, cwd=None, succeeds=True, **variables):
    """Returns the standard output, having checked the exit code unless `succeeds` is None."""
    done = subprocess.run(
        argv, cwd=cwd, env=environment(**variables), stdin=subprocess.DEVNULL, capture_output=True, text=True
    )
    assert succeeds in (None, done.returncode == 0), f"{argv}\n{done.stdout[-8000:]}\n{done.stderr[-8000:]}"
    return done.stdout

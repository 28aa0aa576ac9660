"""Runs a Molecule scenario so that it can share the machine with another."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from support.lab import LAB_HOME, REPO, Guest, free_port


def run_scenario(name, **environment):
    port = free_port()
    guest = Guest(LAB_HOME, f"molecule-{port}", port)
    with tempfile.TemporaryDirectory(prefix="perflab-") as scratch:
        Path(scratch).chmod(0o755)  # a database server's user must be able to enter it
        environment |= {
            "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
            "LAB_PORT": str(port),
            "SCRATCH": scratch,
            "MOLECULE_EPHEMERAL_DIRECTORY": f"{scratch}/molecule",
        }
        try:
            # Molecule finds its base by itself only in a git checkout, and would pass without a guest.
            argv = ["molecule", "--base-config", ".config/molecule/config.yml", "test", "--scenario-name", name]
            subprocess.run(argv, cwd=REPO, env=os.environ | environment, stdin=subprocess.DEVNULL, check=True)
        finally:
            guest.discard()

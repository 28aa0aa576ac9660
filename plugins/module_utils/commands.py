"""Running a program on the host."""

import os
import shutil
import subprocess
from typing import Dict, Optional, Sequence

# A non-login shell often lacks the sbin folders.
PATH = os.environ.get("PATH", os.defpath) + ":/usr/local/sbin:/usr/sbin:/sbin"


class HostError(Exception):
    """A failure whose message is for the user."""


def which(program: str) -> Optional[str]:
    return shutil.which(program, path=PATH)


def run(argv: Sequence[str], timeout: float = 600, check: bool = True, env: Optional[Dict[str, str]] = None) -> str:
    """The program's standard output."""
    try:
        done = subprocess.run(
            argv,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=dict(os.environ, LC_ALL="C", PATH=PATH, **(env or {})),
            encoding="utf-8",
            errors="replace",
            timeout=timeout,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise HostError(f"{argv[0]}: {error}") from error
    if check and done.returncode:
        raise HostError(f"{' '.join(argv)} exited with {done.returncode}: {(done.stderr or done.stdout).strip()}")
    return done.stdout

"""What the user that a server runs as can do."""

import os
import pwd
import subprocess
from functools import partial

from .commands import become


def reaches(user: str, path: str) -> bool:
    """Whether the user can enter this folder, or run this program. Only root can ask for another."""
    enter = partial(become, pwd.getpwnam(user)) if os.geteuid() == 0 else None
    return subprocess.call(["test", "-x", path], preexec_fn=enter) == 0

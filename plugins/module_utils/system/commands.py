"""Running a program on the host."""

import os
import pwd
import shutil
import subprocess
from typing import Dict, Optional, Sequence

# A non-login shell often lacks the sbin folders.
PATH = os.environ.get("PATH", os.defpath) + ":/usr/local/sbin:/usr/sbin:/sbin"


class HostError(Exception):
    """A failure whose message is for the user."""


def explain(error: Exception) -> str:
    """An error's message without Python's trimmings."""
    if isinstance(error, OSError) and error.strerror:
        path = error.filename2 or error.filename
        return f"{path}: {error.strerror}" if path else error.strerror
    return str(error)


def server_user() -> str:
    """Who a private database runs as."""
    return "nobody" if os.geteuid() == 0 else pwd.getpwuid(os.geteuid()).pw_name


def become(account: pwd.struct_passwd) -> None:
    """For a child of root, before it runs its program."""
    os.initgroups(account.pw_name, account.pw_gid)
    os.setgid(account.pw_gid)
    os.setuid(account.pw_uid)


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
            check=False,
        )
    except OSError as error:
        raise HostError(f"{argv[0]}: {error.strerror}") from error
    except subprocess.TimeoutExpired as error:
        raise HostError(f"{' '.join(argv)} did not end within {timeout:.0f} s") from error
    if check and done.returncode:
        raise HostError(f"{' '.join(argv)} exited with {done.returncode}: {(done.stderr or done.stdout).strip()}")
    return done.stdout

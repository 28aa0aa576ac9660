"""The folder in which a user's own commands run."""

import os
import pwd
from typing import Any, Dict, List

from ...system import accounts, commands
from ...system.commands import HostError
from .. import data


def find(work: str, folder: str, users: List[str]) -> Dict[str, Any]:
    usual = commands.server_user()
    for user in (each or usual for each in users):
        try:
            pwd.getpwnam(user)
        except KeyError as error:
            raise HostError(f"user: the host has no user {user}") from error
        if user != usual and os.geteuid() != 0:
            raise HostError(f"user: only root can run commands as {user}, and Ansible is {usual}")
        if not accounts.reaches(user, work):
            raise HostError(f"bench_data_dir: the commands run as {user}, who cannot enter {work}")
    return {"folder": folder, "user": usual, "names": data.names(folder)}

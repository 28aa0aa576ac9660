"""The latest summary, as a local fact of Ansible's."""

import contextlib
import os

from ..system import files
from ..system.commands import HostError

PATH = "/etc/ansible/facts.d/mitigations.fact"


def write(summary: str) -> None:
    """Only root may read it: it tells which protections each host of the campaign lacks."""
    if os.path.lexists(PATH) and not _is_a_summary(PATH):
        raise HostError(f"{PATH} is not ours, so the summary was not left there; the results folder has it")
    files.write(PATH, summary, 0o600)


def _is_a_summary(path: str) -> bool:
    with contextlib.suppress(ValueError, TypeError):
        return {"complete", "hosts", "comparisons"} <= set(files.read_json(path))
    return False

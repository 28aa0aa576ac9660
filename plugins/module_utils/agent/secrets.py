"""Notices that a campaign's secret has changed. Only the host has anything that was derived from one."""

import hashlib
import json
import os
from typing import Dict, List

from ..system import files

_ROUNDS = 20_000


def changed(home: str, campaign: str, secrets: Dict[str, str]) -> List[str]:
    """The names of those that differ from the first call's."""
    path = os.path.join(home, "campaigns", campaign, "secrets.json")
    digests = {
        name: hashlib.pbkdf2_hmac("sha256", text.encode(), (campaign + name).encode(), _ROUNDS).hex()
        for name, text in secrets.items()
    }
    if not os.path.exists(path):
        files.write_new(path, json.dumps(digests), 0o600)
    first = files.read_json(path)
    return sorted(name for name, digest in digests.items() if first.get(name, digest) != digest)

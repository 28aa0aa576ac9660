"""Where our files go on the host."""

import os
from typing import Dict, Optional

DEDICATED_HOME = "/var/lib/perflab"


def places(dedicated: bool, work: Optional[str]) -> Dict[str, str]:
    """A dedicated host has one home whatever the work folder, so that every campaign and restore finds the record."""
    work = work or (DEDICATED_HOME + "/work" if dedicated else f"/var/tmp/perflab-{os.geteuid()}")
    home = DEDICATED_HOME if dedicated else os.path.join(work, "home")
    return {"home": home, "work": work, "data": os.path.join(work, "data")}

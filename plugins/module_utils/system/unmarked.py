"""Release 0.1.0 put no mark in its folders. Their contents have to prove that it made them."""

import glob
import os
import re
from typing import Callable, Dict

from . import files

STAMP = "data.perflab"  # beside data, which it could outlive: alone it proves nothing


def was_made_by_us(folder: str) -> bool:
    parent, name = os.path.split(folder)
    in_stamped_data = os.path.basename(parent) == "data" and os.path.isfile(os.path.join(parent, "..", STAMP))
    proof = (_IN_DATA if in_stamped_data and name in _IN_DATA else _IN_WORK).get(name)
    return bool(proof and os.access(folder, os.R_OK | os.X_OK) and proof(folder))


def _holds_only(pattern: str) -> Callable[[str], bool]:
    def proof(folder: str) -> bool:
        names = os.listdir(folder)
        return bool(names) and all(re.fullmatch(pattern, name) for name in names)

    return proof


def _is_home(folder: str) -> bool:
    return bool(glob.glob(os.path.join(glob.escape(folder), "agent", "*", "perflab_agent")))


def _is_run_folder(folder: str) -> bool:
    quoted = folder.replace("\\", "\\\\").replace("'", "''")
    lines = files.read_value(os.path.join(folder, "server.conf")).splitlines()
    return f"unix_socket_directories = '\"{quoted}\"'" in lines and not os.path.exists(folder + "/PG_VERSION")


def _is_arangodb_data(folder: str) -> bool:
    launcher = os.path.join(folder, "..", "..", "arangodb", "launch.sh")
    return os.path.isfile(launcher) and _holds_only("database|apps|temp|pid|log")(folder)


def _is_arangodb_package(folder: str) -> bool:
    names = r"[0-9a-f]{64}(\.(draft|deb|rpm|gz))?|launch\.sh|password"
    return _holds_only(names)(folder) and bool(glob.glob(os.path.join(glob.escape(folder), "[0-9a-f]" * 64 + "*")))


_IN_WORK: Dict[str, Callable[[str], bool]] = {"home": _is_home, "pg": _is_run_folder, "arangodb": _is_arangodb_package}
_IN_DATA: Dict[str, Callable[[str], bool]] = {
    "postgresql": _holds_only(r"(pgbench-\d+|tpch-[\d.]+|dump-[0-9a-f]{12})\.pg[\d.]+|copy|loading"),
    "arangodb": _is_arangodb_data,
}

"""The data sets on the host, one cluster folder each. A folder gets its data set's name only when it is whole."""

import glob
import os
from typing import Dict, List

from ...system import commands, files

CHUNK_BYTES = 1 << 20


def sizes(folder: str) -> Dict[str, int]:
    """The bytes of tables and indexes in each cluster."""
    clusters = glob.glob(os.path.join(glob.escape(folder), "*"))
    return {os.path.basename(cluster): sum(map(os.path.getsize, _relation_files(cluster))) for cluster in clusters}


def make_empty(cluster: str, user: str) -> None:
    files.remove_folder(cluster)
    os.makedirs(os.path.dirname(cluster), exist_ok=True)
    files.make_private_folder(cluster, user)


def publish(cluster: str, pristine: str) -> None:
    """Loading runs without fsync, so the data must reach the disk before its name does."""
    if os.path.exists(os.path.join(cluster, "postmaster.pid")):
        raise commands.HostError("PostgreSQL did not shut down cleanly after loading")
    os.sync()
    os.rename(cluster, pristine)


def flush() -> None:
    os.sync()


def drop_caches() -> None:
    os.sync()
    with open("/proc/sys/vm/drop_caches", "w") as control:
        control.write("3")


def read_all(cluster: str) -> None:
    """Prewarm the kernel's cache, for builds without pg_prewarm."""
    for path in _relation_files(cluster):
        with open(path, "rb") as file:
            while file.read(CHUNK_BYTES):
                pass


def _relation_files(cluster: str) -> List[str]:
    # Numbers below 16384 are the catalogs', and there are a thousand such files.
    return glob.glob(os.path.join(glob.escape(cluster), "base", "[0-9]*", "[0-9]" * 5 + "*"))

"""What is particular to a PostgreSQL cluster's folder."""

import glob
import os
import socket
import struct
from typing import Dict, List

from ...system import commands, files
from .. import data

CHUNK_BYTES = 1 << 20


def sizes(folder: str) -> Dict[str, int]:
    """The bytes of tables and indexes in each cluster."""
    return {name: sum(map(os.path.getsize, _relation_files(os.path.join(folder, name)))) for name in data.names(folder)}


def unlock(cluster: str) -> None:
    """After a power cut the lock may name a stranger, and PostgreSQL would refuse to start."""
    files.remove(os.path.join(cluster, "postmaster.pid"))


def check_ready(socket_path: str) -> None:
    """What pg_isready does, without starting a program: a server that is still starting refuses with 57P03."""
    request = struct.pack("!I", 3 << 16) + b"user\0bench\0database\0postgres\0\0"
    try:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.connect(socket_path)
            connection.sendall(struct.pack("!I", 4 + len(request)) + request)
            answer = connection.recv(4096)
            if answer.startswith(b"R"):
                # Leave in good order, once the session is ready for a query.
                while answer and not answer.endswith(b"Z\0\0\0\5I"):
                    answer = connection.recv(4096)
                connection.sendall(b"X\0\0\0\4")
    except OSError as error:
        raise commands.HostError(f"PostgreSQL does not answer: {error.strerror}") from error
    if not answer or b"C57P03\0" in answer:
        raise commands.HostError("PostgreSQL is still starting")


def confirm_shutdown(cluster: str) -> None:
    if os.path.exists(os.path.join(cluster, "postmaster.pid")):
        raise commands.HostError("PostgreSQL did not shut down cleanly after loading")


def read_all(cluster: str) -> None:
    """Prewarm the kernel's cache, for builds without pg_prewarm."""
    for path in _relation_files(cluster):
        with open(path, "rb") as file:
            while file.read(CHUNK_BYTES):
                pass


def _relation_files(cluster: str) -> List[str]:
    # Numbers below 16384 are the catalogs', and there are a thousand such files.
    return glob.glob(os.path.join(glob.escape(cluster), "base", "[0-9]*", "[0-9]" * 5 + "*"))

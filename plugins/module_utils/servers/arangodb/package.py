"""Unpacks ArangoDB into the work folder. No package script runs, so no service or default instance appears."""

import glob
import json
import os
import re
import secrets
import shutil
import socket
from typing import Any, Dict, List

from ...system import commands, files
from ...system.commands import HostError
from . import server as arangodb

SERVER = "usr/sbin/arangod"
# Each gets the archive and the folder as its last two arguments.
UNPACKERS = {
    ".deb": ["dpkg-deb", "--extract"],
    ".rpm": ["sh", "-c", 'cd "$1" && rpm2cpio "$0" | cpio -id --quiet --no-absolute-filenames --no-preserve-owner'],
    ".gz": ["sh", "-c", 'tar --no-same-owner -xzf "$0" -C "$1"'],
}
PROGRAMS = {".deb": ["dpkg-deb"], ".rpm": ["rpm2cpio", "cpio"], ".gz": ["tar", "gzip"]}
LAUNCHER = """\
# Arguments: a file for the process id, a file for the output, and the server's command.
echo $$ >"$1"
exec >"$2" 2>&1
shift 2
exec "$@"
"""


def host_problems(name: str, port: int, data: str) -> List[str]:
    problems = [
        f"bench_arangodb: the host lacks {program}, which unpacks {name}"
        for program in PROGRAMS.get(os.path.splitext(name)[1], [])
        if not commands.which(program)
    ]
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind(("127.0.0.1", port))
        except OSError as error:
            # An interrupted campaign may have left our own server there.
            if not arangodb.running(_paths(data)):
                problems.append(f"bench_arangodb.port: cannot listen on {port}: {error.strerror}")
    return problems


def locate(work: str, sha256: str, name: str) -> Dict[str, Any]:
    """Where the package belongs, and whether it is already unpacked there."""
    folder = os.path.join(work, "arangodb")
    os.makedirs(folder, exist_ok=True)
    root = os.path.join(folder, sha256.lower())
    return {"root": root, "archive": root + os.path.splitext(name)[1], "unpacked": os.path.isdir(root)}


def unpack(archive: str, root: str, sha256: str) -> Dict[str, bool]:
    draft = root + ".draft"
    try:
        found = files.sha256(archive)
        if found != sha256.lower():
            raise HostError(f"the ArangoDB package has the SHA-256 {found}, not the given sha256 {sha256}")
        os.makedirs(draft, exist_ok=True)
        commands.run(UNPACKERS[os.path.splitext(archive)[1]] + [archive, draft])
        # A tarball has one folder above usr.
        servers = glob.glob(f"{glob.escape(draft)}/{SERVER}") + glob.glob(f"{glob.escape(draft)}/*/{SERVER}")
        if not servers:
            raise HostError(f"the ArangoDB package has no {SERVER}: give the server's, which includes arangobench")
        top = servers[0][: -len(SERVER)]
        os.chmod(top, 0o755)
        os.sync()
        os.rename(top, root)
    finally:
        files.remove(archive)
        shutil.rmtree(draft, ignore_errors=True)
    return {"changed": True}


def prepare(root: str, data: str, port: str, version: str, settings: List[str]) -> Dict[str, Any]:
    """Check the unpacked server, make root's password once, and describe the instance."""
    share = f"{root}/usr/share/arangodb3/"
    environment = {"ICU_DATA": share, "ICU_DATA_LEGACY": share, "TZ_DATA": share + "tzdata"}
    arangod = [f"{root}/{SERVER}", "--configuration=none"]
    found = re.search(r"\d+\.\d+\.\d+", commands.run([*arangod, "--version"], env=environment))
    if not found or found.group() != version:
        raise HostError(f"the package holds ArangoDB {found and found.group()}, not {version}: correct its version key")
    # Early 3.3 cannot list its options. It refuses an unknown one when it starts.
    if not version.startswith("3.3."):
        known = json.loads(commands.run([*arangod, "--dump-options"], env=environment))
        unusable = [name for name in settings if name not in known or known[name].get("obsolete")]
        if unusable:
            raise HostError(f"settings: ArangoDB {version} lacks or would ignore {', '.join(unusable)}")

    instance: Dict[str, Any] = {
        "root": root,
        "version": version,
        "port": int(port),
        "environment": environment,
        **_paths(data),
        "launcher": f"{os.path.dirname(root)}/launch.sh",
        "password_file": f"{os.path.dirname(root)}/password",
        "user": commands.server_user(),
    }
    files.write(instance["launcher"], LAUNCHER)
    is_new = not os.path.exists(instance["password_file"])
    if is_new:
        files.write_new(instance["password_file"], secrets.token_hex(24), 0o600)
    return {"changed": is_new, "instance": instance}


def _paths(data: str) -> Dict[str, str]:
    folder = os.path.join(data, "arangodb")
    return {"folder": folder, "pid_file": f"{folder}/pid", "log_file": f"{folder}/log"}

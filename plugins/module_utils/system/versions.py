"""Orders versions, and turns those that a user asks for into ones that exist, or says which do."""

import re
from typing import List, Optional, Tuple

from .commands import HostError

_MOST_LISTED = 40
# As in 6.12.43+deb13-amd64 and 5.10.0-0.bpo.9-amd64: these belong to the version.
_DEBIAN_TAG = re.compile(r"[.+~](deb\d+(u\d+)?|bpo\d*)")


def version_key(version: str) -> List[Tuple[int, str]]:
    """By runs of digits and of letters, with a number newer than any letters, as rpm and GRUB order kernels."""
    return [(int(part), "") if part.isdigit() else (-1, part) for part in re.findall(r"\d+|[a-zA-Z]+", version)]


def means(wanted: str, version: str) -> bool:
    """Red Hat's versions may be given without their distribution tag: 2.1-22.2 for 2.1-22.2.el7."""
    return bool(re.fullmatch(re.escape(wanted) + r"(\.(el|fc)\d[\d_]*)?", version))


def choose(name: str, wanted: str, versions: List[str]) -> str:
    matches = [version for version in versions if means(wanted, version)]
    if len(matches) == 1:
        return matches[0]
    raise HostError(f"{name} {wanted} is not in the host's package lists. {listing(versions)}")


def listing(versions: List[str]) -> str:
    if not versions:
        return "They have no version of it: enable its repository, or give a file or url with a sha256."
    newest = sorted(versions, key=version_key)[-_MOST_LISTED:]
    return f"{'These exist' if len(newest) == len(versions) else 'The newest that exist'}: {', '.join(newest)}."


def previous_version(history: List[str], installed: str) -> Optional[str]:
    """The version that the installed one replaced. A change that was undone, such as a pin, does not count."""
    path: List[str] = []
    for version in [*history, installed]:
        path = [*path[: path.index(version)], version] if version in path else [*path, version]
    return path[-2] if len(path) > 1 else None


def previous_release(releases: List[str], running: str) -> Optional[str]:
    """The newest kernel of the same flavour that is older than the running one."""
    older = [release for release in same_flavour(releases, running) if version_key(release) < version_key(running)]
    return max(older, key=version_key) if older else None


def same_flavour(releases: List[str], like: str) -> List[str]:
    return [release for release in releases if _flavour(release) == _flavour(like)]


def _flavour(release: str) -> Tuple[List[str], str]:
    """What updates leave alone: the words in the version, such as uek or rt, and an ending such as -generic or +64k."""
    version, *ending = re.split(r"([-+](?:[a-z]|\d+k).*)", _DEBIAN_TAG.sub("", release), maxsplit=1)
    return re.findall(r"[a-z]+", version), "".join(ending)

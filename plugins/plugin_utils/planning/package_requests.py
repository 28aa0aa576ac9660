"""The controller's part in checking requested kernels and packages: their form, and the files that it must send."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from ...module_utils.packages.kernel_images import RELEASE
from ...module_utils.system import files
from ..model.errors import Refused

_NAME = r"[A-Za-z0-9][A-Za-z0-9._+-]*"
_VERSION = r"\d[A-Za-z0-9._+~:^-]*"
_PREVIOUS = "|previous|previous_or_current"


def problems(variants: list[dict[str, Any]], pins: dict[str, Any], pins_name: str) -> list[str]:
    found = _package_problems(pins_name, pins, _VERSION)
    for variant in variants:
        where = f"bench_variants[{variant['name']}]"
        found += _package_problems(f"{where}.packages", variant["packages"], _VERSION + _PREVIOUS)
        if variant["kernel"]:
            found += _problems(f"{where}.kernel", variant["kernel"], RELEASE + _PREVIOUS, {"release"})
    return found


def _package_problems(where: str, packages: dict[str, Any], pattern: str) -> list[str]:
    found = [f"{where}: {name!r} is no package name." for name in packages if not re.fullmatch(_NAME, name)]
    return found + [text for name, wanted in packages.items() for text in _problems(f"{where}.{name}", wanted, pattern)]


def _problems(where: str, wanted: Any, pattern: str, more_keys: set[str] | None = None) -> list[str]:
    try:
        if isinstance(wanted, dict):
            _check_source({key: value for key, value in wanted.items() if value}, more_keys or set())
        elif not isinstance(wanted, str):
            raise Refused(f"{wanted!r} is not text. Quote the version.")
        elif not re.fullmatch(pattern, wanted):
            raise Refused(f"{wanted!r} is no exact version.")
    except Refused as refusal:
        return [f"{where}: {refusal}"]
    return []


def _check_source(source: dict[str, Any], more_keys: set[str]) -> None:
    if set(source) - more_keys not in ({"file", "sha256"}, {"url", "sha256"}):
        raise Refused(f"give a file or a url, with its sha256. It has: {', '.join(source) or 'nothing'}.")
    if not all(isinstance(value, str) for value in source.values()):
        raise Refused("its values must be text. Quote them.")
    if not re.fullmatch(r"[0-9a-fA-F]{64}", source["sha256"]):
        raise Refused("sha256 must be 64 hexadecimal digits.")
    if "url" in source:
        url = urlsplit(source["url"])
        if url.scheme not in ("http", "https") or "@" in url.netloc or url.query:
            raise Refused("the url must be http or https, with no credentials or query, since it is recorded.")
        return
    path = Path(source["file"]).expanduser()
    if not path.is_file():
        raise Refused(f"the controller has no file {path}.")
    digest = files.sha256(str(path))
    if digest != source["sha256"].lower():
        raise Refused(f"{path} has the sha256 {digest}, not the one given.")

"""Keeps secrets out of the plan, and so out of everything that is stored or shown.

Each is replaced by a text that names its variable. It is put back only in the request that goes to the host.
"""

from __future__ import annotations

import re
from typing import Any, TypeVar, cast

from .errors import Refused
from .plan import Plan

T = TypeVar("T")
Secrets = dict[str, str]  # by the text that stands for each

CONFIG_FILE = "bench_postgresql.config_file.settings"
STAND_IN = re.compile(r"<hidden: ([^<>]*)>")
# Mappings whose keys are the user's own names.
_OPEN_MAPPINGS = ("settings", "env", "own")
_SECRET_NAME = re.compile(
    r"passw(or)?d(?!_encryption)|passphrase|secret|token|credential|conninfo"
    r"|(?<![a-z])(pass|pwd?|pin|(api)?keys?|jwt|salt|dsn|ur[il]|auth)(?![a-z])",
    re.IGNORECASE,
)
_LOOKS_LIKE_A_KEY = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[A-Za-z0-9+/=_-]{20,}")
# A password inside a longer text. One that the shell takes from the environment is no secret here.
_EMBEDDED = re.compile(
    r"""(://[^\s:/@]*:)([^\s@$<][^\s@]*)(?=@)|((?:passw(?:or)?d|secret|token)=['"]?)([^\s'"$<][^\s'";&]*)""",
    re.IGNORECASE,
)


def is_secret(name: str, value: Any) -> bool:
    if isinstance(value, bool) or not isinstance(value, str | int | float) or value in ("", "on", "off"):
        return False
    text = str(value)
    looks_secret = _EMBEDDED.search(text) or (_LOOKS_LIKE_A_KEY.fullmatch(text) and not text.startswith("/"))
    return not STAND_IN.fullmatch(text) and bool(_SECRET_NAME.search(name) or looks_secret)


def stand_in(variable: str) -> str:
    return f"<hidden: {re.sub('[<>]', '_', variable)}>"


def variable_of(text: str) -> str:
    return STAND_IN.sub(r"\1", text)


def hidden(value: T, variable: str, found: Secrets) -> T:
    """The value without its secrets, which are added to `found`."""
    return cast(T, _hidden(value, variable, found, None))


def hidden_settings(given: dict[str, Any], found: Secrets) -> dict[str, Any]:
    """Servers' settings and workloads may hold secrets, which are added to `found`."""
    result = dict(given)
    for key, value in given.items():
        if key == "bench_workloads":
            result[key] = hidden(value, key, found)
        elif isinstance(value, dict) and "settings" in value:
            result[key] = value | {"settings": hidden(value["settings"], f"{key}.settings", found)}
    return result


def hidden_plan(plan: Plan) -> Plan:
    """Release 0.1.0 stored them in clear. One that is not among its variables came from PostgreSQL's file."""
    found: Secrets = {}
    inputs = hidden_settings(plan["inputs"], found)
    stand_ins = {text: name for name, text in found.items()}

    def setting(name: str, value: Any) -> Any:
        return stand_ins.get(str(value), stand_in(f"{CONFIG_FILE}.{name}")) if is_secret(name, value) else value

    def without(options: dict[str, Any]) -> dict[str, Any]:
        inner = {key: without(value) for key, value in options.items() if isinstance(value, dict)}
        named = {key: {n: setting(n, v) for n, v in options[key].items()} for key in inner if key in _OPEN_MAPPINGS}
        return options | inner | named

    return {**plan, "inputs": inputs, "workloads": [{**w, "options": without(w["options"])} for w in plan["workloads"]]}


def revealed(value: T, secrets: Secrets) -> T:
    def secret(match: re.Match[str]) -> str:
        if match[0] not in secrets:
            raise Refused(f"{match[1]}: secrets are not stored with the results; set this variable again")
        return secrets[match[0]]

    if isinstance(value, dict):
        return cast(T, {key: revealed(each, secrets) for key, each in value.items()})
    if isinstance(value, list):
        return cast(T, [revealed(each, secrets) for each in value])
    return cast(T, STAND_IN.sub(secret, value)) if isinstance(value, str) else value


def _hidden(value: Any, variable: str, found: Secrets, name: str | None) -> Any:
    """`name` is the user's own name for the value, if it has one."""
    if isinstance(value, dict):
        is_open = variable.rpartition(".")[2] in _OPEN_MAPPINGS
        return {k: _hidden(each, f"{variable}.{k}", found, str(k) if is_open else None) for k, each in value.items()}
    if isinstance(value, list):
        labels = (each.get("name", n) if isinstance(each, dict) else n for n, each in enumerate(value))
        return [_hidden(each, f"{variable}[{label}]", found, name) for label, each in zip(labels, value, strict=True)]
    if name is not None and is_secret(name, value):
        found[stand_in(variable)] = str(value)
        return stand_in(variable)
    return _without_passwords(value, variable, found) if isinstance(value, str) else value


def _without_passwords(text: str, variable: str, found: Secrets) -> str:
    numbers = iter(range(1, len(text) + 1))

    def replace(match: re.Match[str]) -> str:
        label = stand_in(f"{variable}, password {next(numbers)}")
        found[label] = match[2] or match[4]
        return (match[1] or match[3]) + label

    return _EMBEDDED.sub(replace, text)

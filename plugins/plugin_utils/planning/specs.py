"""Validates users' values against argument specs, with errors that name the variable and the cause."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from typing import Any

from ansible.module_utils.common.arg_spec import ArgumentSpecValidator

from ..kernel.cmdline import as_text
from ..model.errors import Refused

Options = dict[str, dict[str, Any]]
_SCALARS = {"int": "a whole number", "float": "a number", "bool": "true or false"}


def nearest(word: str, valid: Iterable[str]) -> str:
    choices = sorted(valid)
    close = get_close_matches(word.lower(), choices, 1)
    return f"did you mean {close[0]}?" if close else f"choose from {', '.join(choices)}"


def validated(given: dict[str, Any], options: Options, where: str = "") -> dict[str, Any]:
    """The values in their proper types, with defaults filled in and None for the rest."""
    problems: list[str] = []
    result = ArgumentSpecValidator(options).validate(_tidy(given, options, where, problems))
    problems = problems or [f"{where.rstrip('.')}: {message}".lstrip(": ") for message in result.error_messages]
    if problems:
        raise Refused(*problems)
    return dict(result.validated_parameters)


def _tidy(given: dict[str, Any], options: Options, where: str, problems: list[str]) -> dict[str, Any]:
    """Catch what Ansible's validator lets through, or reports without saying where."""
    tidy = {}
    for key, value in given.items():
        found = list(_problems(key, value, options))
        problems += [f"{where}{key}: {problem}" for problem in found]
        if found:
            continue
        spec = options[key]
        if spec.get("type", "str") == "str":
            value = as_text(value, where + key)
        elif "options" in spec and isinstance(value, dict):
            value = _tidy(value, spec["options"], f"{where}{key}.", problems)
        elif "options" in spec:
            value = [_tidy(item, spec["options"], f"{where}{key}[{n}].", problems) for n, item in enumerate(value)]
        tidy[key] = value
    problems += [
        f"{where}{key} is missing" for key, spec in options.items() if spec.get("required") and key not in given
    ]
    return tidy


def _problems(key: str, value: Any, options: Options) -> Iterator[str]:
    if key not in options:
        yield f"unknown; {nearest(key, options)}"
        return
    spec = options[key]
    kind = spec.get("type", "str")
    if value is None or (isinstance(value, str) and not value.strip()):
        yield "is blank; give it a value, or leave it out"
    elif kind == "dict" and not isinstance(value, dict):
        yield f"must be a mapping, not {value!r}"
    elif spec.get("elements") == "dict" and not (isinstance(value, list) and all(isinstance(i, dict) for i in value)):
        yield f"must be a list of mappings, not {value!r}"
    elif kind in ("str", "path", "int", "float", "bool") and isinstance(value, (list, dict)):
        yield f"must be a single value, not {value!r}"
    elif kind in ("int", "float") and isinstance(value, bool) and "choices" not in spec:
        yield f"must be a number, not {as_text(value, key)}"
    elif kind in _SCALARS and not _converts(value, kind):
        yield f"must be {_SCALARS[kind]}, not {value!r}"
    elif kind == "str" and "choices" in spec and as_text(value, key) not in spec["choices"]:
        yield f"{as_text(value, key)} is not valid; {nearest(as_text(value, key), map(str, spec['choices']))}"


def _converts(value: Any, kind: str) -> bool:
    return not ArgumentSpecValidator({"value": {"type": kind}}).validate({"value": value}).error_messages

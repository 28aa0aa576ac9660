"""Variants and comparisons from the settings."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from typing import Any

from ...module_utils.system.cmdline import HIDDEN, blank
from ..kernel import cmdline, merging, mitigations
from ..model.errors import Refused
from ..model.plan import Comparison, Variant
from ..model.settings import Settings
from .specs import nearest

MOST_VARIANTS = 32
MOST_COMPARISONS = 100


def default_variants(host_cmdline: str) -> list[dict[str, Any]]:
    """The unmitigated one comes first, so that a positive percentage is what the mitigations cost."""
    host = cmdline.for_kernel(cmdline.split(host_cmdline))
    already_off = "mitigations=off" in host
    wanted = "mitigations=auto" if already_off else "mitigations=off"
    other = {
        "name": "mitigated" if already_off else "unmitigated",
        "cmdline": [wanted],
        "cmdline_remove": [each for each in cmdline.override(host, [wanted]) if mitigations.defeats(each, wanted)],
    }
    return [{"name": "today"}, other] if already_off else [other, {"name": "today"}]


def name_problems(variable: str, names: list[str]) -> Iterator[str]:
    for name in names:
        if not re.fullmatch(r"\w[\w.+=@-]{0,63}", name):
            yield f"{variable}: the name {name!r} must be at most 64 letters, digits and _ . + = @ -"
    for name, count in Counter(name.lower() for name in names).items():
        if count > 1:
            yield f"{variable}: duplicate name {name}"


def build(settings: Settings) -> list[Variant]:
    given = settings["bench_variants"] or []
    if not 2 <= len(given) <= MOST_VARIANTS:
        raise Refused(f"bench_variants: give 2 to {MOST_VARIANTS} variants, not {len(given)}")
    common = cmdline.from_user(settings["bench_cmdline"] or [], "bench_cmdline")
    variants = [_variant(each, common) for each in given]
    problems = list(name_problems("bench_variants", [each["name"] for each in variants]))
    problems += [f"bench_cmdline: {problem}" for problem in parameter_problems(common)]
    if not problems:
        for variant in variants:
            problems += [f"{where(variant)}.cmdline: {each}" for each in parameter_problems(variant["cmdline"])]
    if settings["bench_plan"]:
        stored = (blank(each) for variant in variants for each in variant["cmdline"] + variant["cmdline_remove"])
        problems += [
            f"bench_plan: a plan does not keep the secret in {each}; give the campaign's own variables instead"
            for each in dict.fromkeys(filter(HIDDEN.search, stored))
        ]
    if problems:
        raise Refused(*problems)
    return variants


def comparisons(settings: Settings, variants: list[Variant]) -> tuple[str, list[Comparison]]:
    """The campaign's baseline, and its pairs."""
    names = [each["name"] for each in variants]
    given = settings["bench_comparisons"]
    baseline = settings["bench_baseline"] or (given[0]["baseline"] if given else names[0])
    pairs: list[Comparison] = given or [{"variant": name, "baseline": baseline} for name in names if name != baseline]
    if len(pairs) > MOST_COMPARISONS:
        raise Refused(f"bench_comparisons: {len(pairs)} pass the limit of {MOST_COMPARISONS}")
    used = {name for pair in pairs for name in (pair["variant"], pair["baseline"])}
    named = {**dict.fromkeys(sorted(used), "bench_comparisons"), baseline: "bench_baseline"}
    problems = [f"{key}: there is no variant {n}; {nearest(n, names)}" for n, key in named.items() if n not in names]
    for (variant, other), count in Counter((pair["variant"], pair["baseline"]) for pair in pairs).items():
        if variant == other or count > 1:
            problems.append(
                f"bench_comparisons: {variant} is compared with {'itself' if count == 1 else other + ' twice'}"
            )
    problems = problems or [f"bench_comparisons: no comparison uses {name}" for name in names if name not in used]
    if problems:
        raise Refused(*problems)
    return baseline, pairs


def defeats(host_cmdline: str, own: list[str], remove: list[str]) -> Iterator[str]:
    for theirs in dict.fromkeys(cmdline.inherited(host_cmdline, own, remove)):
        for ours in (each for each in own if mitigations.defeats(theirs, each)):
            yield f"the host boots with {theirs}, which would defeat {ours}; add {theirs} to cmdline_remove"


def needs_reboot(variant: Variant) -> bool:
    return bool(variant["cmdline"] or variant["cmdline_remove"] or variant["kernel"] or variant["packages"])


def where(variant: Variant) -> str:
    return f"bench_variants[{variant['name']}]"


def _variant(given: dict[str, Any], common: list[str]) -> Variant:
    place = f"bench_variants[{given['name']}]"
    own = cmdline.from_user(given["cmdline"] or [], place + ".cmdline")
    remove = cmdline.from_user(given["cmdline_remove"] or [], place + ".cmdline_remove")
    if not isinstance(given["kernel"], (str, dict, type(None))):
        raise Refused(f"{place}.kernel: {given['kernel']!r} is not a release as uname -r prints it")
    runtime = {name: value for name, value in (given["runtime"] or {}).items() if value is not None}
    return {
        "name": given["name"],
        "cmdline": merging.merge(common, own, remove),
        "cmdline_remove": remove,
        "kernel": given["kernel"],
        "packages": given["packages"] or {},
        "runtime": {name: value if name == "smt" else str(int(value)) for name, value in runtime.items()},
        "process": {name: value for name, value in (given["process"] or {}).items() if value is not None},
        "expect": {
            name: cmdline.as_text(text, f"{place}.expect.{name}") for name, text in (given["expect"] or {}).items()
        },
        "group": given["group"],
    }


def parameter_problems(parameters: list[str]) -> Iterator[str]:
    yield from filter(None, map(mitigations.misspelling, parameters))
    for first, second in combinations(parameters, 2):
        if mitigations.contradict(first, second):
            yield f"{first} and {second} are contradictory"

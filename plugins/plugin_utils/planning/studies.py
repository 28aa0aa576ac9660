"""Turns a file in presets/ into bench_* settings that suit one host.

A preset has `settings` and `notes`, and `cases` that add to both when the host has the trait under `when`.
A variant's `old` says what goes back, and to which version unless bench_study_versions has one.
"""

from __future__ import annotations

from pathlib import Path
from typing import Any

import yaml

from ..kernel import cmdline
from ..model.errors import Refused
from ..model.facts import Facts
from ..model.settings import Settings, section
from ..servers.arangodb import instance as arangodb
from .shrink import shrink

PRESETS = Path(__file__).with_name("presets")
NAMES = tuple(sorted(path.stem for path in PRESETS.glob("*.yml")))

# The x86 studies state these themselves, and their user cannot add a cmdline_remove.
STUDIED_PARAMETERS = {"mitigations", "nopti", "pti", "nopcid", "spectre_v2", "nospectre_v2", "spectre_v2_user"}
MICROCODE_PACKAGES = {
    ("Debian", "intel"): "intel-microcode",
    ("Debian", "amd"): "amd64-microcode",
    ("RedHat", "intel"): "microcode_ctl",
    ("RedHat", "amd"): "linux-firmware",
}


def expand(settings: Settings, facts: Facts) -> dict[str, Any]:
    """The bench_* defaults of settings["bench_study"], and `notes` on where they depart from the study."""
    name = settings["bench_study"] or ""
    versions = settings.get("bench_study_versions") or {}
    size = settings.get("bench_study_size", 1)
    preset = _load(name, versions, size, facts)

    traits = _traits(facts, versions, section(settings, "arangodb"))
    study, notes = preset["settings"], preset["notes"]
    for case in preset.get("cases", []):
        if traits[case["when"]]:
            study |= case.get("settings", {})
            study["bench_workloads"] = [
                workload | case.get("in_each_workload", {})
                for workload in study["bench_workloads"]
                if case.get("drop_workloads_with") not in workload
            ]
            notes += case.get("notes", [])

    inherited = _inherited(facts["cmdline"]) if preset.get("x86_only") else []
    study["bench_variants"] = [_variant(variant, versions, facts, inherited) for variant in study["bench_variants"]]
    if inherited:
        notes.append(f"Every variant drops this host's own {', '.join(inherited)}.")
    if pins := _pins(versions, facts):
        study["bench_packages"] = pins
    if size < 1:
        study = shrink(study, size)
        notes.append(f"Shrunk to {size:g} of its size, so the results say nothing about the full size.")
    if preset.get("any_workloads") and settings.get("bench_workloads"):
        del study["bench_workloads"]
    return {**study, "notes": [f"{name}: {note}" for note in notes]}


def _load(name: str, versions: dict[str, Any], size: float, facts: Facts) -> dict[str, Any]:
    if name not in NAMES:
        raise Refused(f"bench_study: {name!r} is not one of {', '.join(NAMES)}")
    preset: dict[str, Any] = yaml.safe_load((PRESETS / f"{name}.yml").read_bytes())
    problems = [
        f"bench_study_versions.{key}: {name} takes only {', '.join(preset['versions'])}"
        for key in versions
        if key not in preset["versions"]
    ]
    if not 0 < size <= 1:
        problems.append(f"bench_study_size: {size} is not above 0 and at most 1")
    architecture = facts["hardware"]["architecture"]
    if preset.get("x86_only") and architecture != "x86_64":
        problems.append(f"bench_study: {name} switches x86 mitigations, and this host is {architecture}")
    if problems:
        raise Refused(*problems)
    return preset


def _traits(facts: Facts, versions: dict[str, Any], arangodb_package: dict[str, Any]) -> dict[str, bool]:
    state = facts["state"]
    flags = state["cpu_flags"].split()
    switches = "pti_enabled" in state and "ibrs_enabled" in state
    if "old_microcode" in versions:
        microcode = versions["old_microcode"] != "none"
    else:
        microcode = (facts["os_family"], facts["cpu_vendor"]) in MICROCODE_PACKAGES and not facts["hardware"]["virtual"]
    arangodb_version = arangodb.stated_version(arangodb_package)
    return {
        "no_pcid": "pcid" not in flags,
        "no_ibrs": "ibrs" not in flags or (facts["cpu_vendor"] != "intel" and not switches),
        "no_switches": not switches,
        # The kernels that gained retp_enabled made ibpb_enabled read-only.
        "independent_switches": switches and "retp_enabled" not in state,
        "coupled_switches": switches and "retp_enabled" in state,
        "nothing_pinned": not {"microcode", "firmware"} & versions.keys(),
        "microcode_compared": microcode,
        "microcode_not_compared": not microcode,
        "no_mmfiles": arangodb_version is not None and arangodb_version >= arangodb.MMFILES_REMOVED,
        "no_batches": arangodb_version is not None and arangodb_version >= arangodb.BATCHES_IGNORED,
    }


def _inherited(host_cmdline: str) -> list[str]:
    return sorted({cmdline.name(parameter) for parameter in cmdline.split(host_cmdline)} & STUDIED_PARAMETERS)


def _variant(written: dict[str, Any], versions: dict[str, Any], facts: Facts, inherited: list[str]) -> dict[str, Any]:
    variant = dict(written)
    old = variant.pop("old", {})
    if "kernel" in old:
        variant["kernel"] = versions.get("old_kernel", old["kernel"])
    elif "new_kernel" in versions:
        variant["kernel"] = versions["new_kernel"]
    if "microcode" in old:
        version = versions.get("old_microcode", old["microcode"])
        variant["packages"] = {_microcode_package(facts, "old_microcode"): version}
    replaced = {cmdline.name(parameter) for parameter in variant.get("cmdline", [])}
    if dropped := [name for name in inherited if name not in replaced]:
        variant["cmdline_remove"] = dropped
    return variant


def _pins(versions: dict[str, Any], facts: Facts) -> dict[str, Any]:
    pins = {}
    if "microcode" in versions:
        pins[_microcode_package(facts, "microcode")] = versions["microcode"]
    if "firmware" in versions:
        pins["linux-firmware"] = versions["firmware"]
    return pins


def _microcode_package(facts: Facts, key: str) -> str:
    package = MICROCODE_PACKAGES.get((facts["os_family"], facts["cpu_vendor"]))
    if package is None:
        raise Refused(f"bench_study_versions.{key}: there is no microcode package for this host's CPU")
    return package

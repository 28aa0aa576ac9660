"""How a variant's parameters replace those that it inherits."""

from __future__ import annotations

import re
from collections.abc import Iterable

# Each occurrence adds to the others, so a variant's own replaces none of the host's.
ADDITIVE = {
    *("systemd.mask", "systemd.wants", "systemd.setenv", "modprobe.blacklist", "nmi_watchdog"),
    *("rd.lvm.lv", "rd.lvm.vg", "rd.md.uuid", "rd.dm.uuid", "rd.luks.uuid", "rd.luks.name"),
    *("rd.driver.blacklist", "rd.driver.pre", "rd.driver.post"),
}
# There is one for each device or page size, and their order has a meaning.
SIBLINGS = {"console", "hugepagesz", "hugepages"}
USUAL_HUGE_PAGE = "2M"


def name(parameter: str) -> str:
    return parameter.partition("=")[0].replace("-", "_")


def value(parameter: str) -> str:
    return parameter.partition("=")[2]


def size(text: str) -> int | None:
    found = re.fullmatch(r"(\d+)([kmgt]?)", text.lower())
    return int(found[1]) << 10 * " kmgt".index(found[2] or " ") if found else None


def override(parameters: Iterable[str], own: list[str], remove: Iterable[str] = ()) -> list[str]:
    """What remains of the parameters beside a variant's own. A removal is a name, or a name with one value."""
    theirs = list(parameters)
    dropped = _dropped(theirs, own, list(remove))
    return [each for index, each in enumerate(theirs) if index not in dropped]


def merge(parameters: list[str], own: list[str], remove: list[str]) -> list[str]:
    """What remains and then the variant's own, except that a sibling takes the place of the one that it replaces."""
    dropped, places = _dropped(parameters, own, remove), _places(parameters, own, remove)
    slots = [[] if index in dropped else [each] for index, each in enumerate(parameters)]
    last: list[str] = []
    size_slot = last
    for index, each in enumerate(own):
        slot = slots[places[index]] if index in places else size_slot if name(each) == "hugepages" else last
        slot.append(each)
        size_slot = slot if name(each) == "hugepagesz" else size_slot
    return [each for slot in [*slots, last] for each in slot]


def _dropped(parameters: list[str], own: list[str], remove: list[str]) -> set[int]:
    singled_out = _singled_out(parameters, remove)
    # Whoever removes one of several by its value means to keep the others.
    replaced = {name(each) for each in own} - ADDITIVE - SIBLINGS
    replaced -= {name(parameters[index]) for index in singled_out}
    names = replaced | {name(each) for each in remove if "=" not in each}
    by_name = {index for index, each in enumerate(parameters) if name(each) in names}
    return by_name | {*singled_out, *_places(parameters, own, remove).values()}


def _singled_out(parameters: list[str], remove: list[str]) -> list[int]:
    exact = {(name(each), value(each)) for each in remove if "=" in each}
    return [index for index, each in enumerate(parameters) if (name(each), value(each)) in exact]


def _places(parameters: list[str], own: list[str], remove: list[str]) -> dict[int, int]:
    """For each of the variant's siblings that replaces a parameter, the index of that parameter."""
    default_size = [USUAL_HUGE_PAGE, *(value(each) for each in parameters + own if name(each) == "default_hugepagesz")]
    theirs, ours = _subjects(parameters, default_size[-1]), _subjects(own, default_size[-1])
    singled_out = _singled_out(parameters, remove)
    places: dict[int, int] = {}
    for index, each in enumerate(own):
        if name(each) not in SIBLINGS or name(each) in remove:
            continue
        kin = [at for at, other in enumerate(parameters) if name(other) == name(each) and at not in places.values()]
        same = [at for at in kin if theirs[at] == ours[index]]
        removed = [at for at in kin if at in singled_out]
        if name(each) != "hugepages":
            candidates = same + removed
        elif "hugepagesz" in map(name, own[:index]):
            candidates = same
        else:  # a count that names no size
            candidates = removed + same + kin[-1:]
        if candidates:
            places[index] = candidates[0]
    return places


def _subjects(parameters: list[str], page_size: str) -> list[object]:
    """The device or page size that each parameter is about, if it is one of the siblings."""
    subjects: list[object] = []
    for each in parameters:
        page_size = value(each) if name(each) in ("hugepagesz", "default_hugepagesz") else page_size
        subjects.append(value(each).partition(",")[0] if name(each) == "console" else size(page_size))
    return subjects

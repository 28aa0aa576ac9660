"""Installs and holds exact versions, and puts the originals back."""

from typing import Any, Dict, List

from ..system.commands import HostError
from ..system.versions import means
from .manager import Package
from .record import Record

UNSAVABLE = "{} {} is installed but can no longer be downloaded, and so could not be put back."


def to_install(record: Record, pins: Dict[str, Any]) -> List[str]:
    """The files of the pins that are not yet installed."""
    installed = record.manager.installed()
    paths = []
    for name, wanted in pins.items():
        if name in installed and not isinstance(wanted, dict) and means(wanted, installed[name]):
            continue
        path = record.package_file(name, wanted)
        if record.manager.identify(path).version != installed.get(name):
            paths.append(path)
    return paths


def save_originals(record: Record, pins: Dict[str, Any], paths: List[str]) -> None:
    """Refuses a change that could not be undone; then keeps every package that the change replaces."""
    transaction = record.manager.simulate(paths)
    if transaction.removes:
        raise HostError(f"Pinning {', '.join(pins)} would remove {', '.join(transaction.removes)}.")
    held = sorted(set(record.data["marks"]["held"]).intersection(transaction.installs).difference(pins))
    if held:
        raise HostError(f"Pinning {', '.join(pins)} would change {', '.join(held)}, which the host holds.")
    installed = record.manager.installed()
    for name in sorted(set(transaction.installs) - set(record.data["originals"])):
        if name in installed:
            if installed[name] not in record.manager.available([name])[name]:
                raise HostError(UNSAVABLE.format(name, installed[name]))
            record.downloaded(record.manager.spec(Package(name, installed[name])))
        record.data["originals"][name] = installed.get(name)
    record.save()


def hold(record: Record, names: List[str], renew: bool) -> bool:
    """Returns whether a hold was set. Red Hat's name a version, and so are renewed after an installation."""
    unheld = names if renew else sorted(set(names) - set(record.manager.marks()["held"]))
    if unheld:
        record.data["pinned"] = sorted({*record.data["pinned"], *names})
        record.save()
        record.manager.mark("held", unheld, True)
    return bool(unheld)


def put_back(record: Record, shielded: bool) -> None:
    manager, originals = record.manager, record.data["originals"]
    if originals:
        installed = manager.installed()
        changed = [name for name, version in originals.items() if version and installed.get(name) != version]
        added = [name for name, version in originals.items() if not version]
        # dnf's lock on a package outlives the package, so it goes first.
        _clear_holds(record)
        manager.put_back([record.package_file(name, originals[name]) for name in changed], added, shielded)
    touched = {*originals, *record.data["pinned"]}
    if not touched:
        return
    touched &= set(manager.installed())
    for mark, now in manager.marks().items():
        before = set(record.data["marks"][mark])
        for wanted, names in ((True, before - set(now)), (False, set(now) - before)):
            if names & touched:
                manager.mark(mark, sorted(names & touched), wanted)


def unfinished(record: Record) -> bool:
    """Whether the saved packages are still needed."""
    installed = record.manager.installed()
    return any(installed.get(name) != version for name, version in record.data["originals"].items())


def _clear_holds(record: Record) -> None:
    held = sorted(set(record.data["pinned"]).intersection(record.manager.marks()["held"]))
    if held:
        record.manager.mark("held", held, False)

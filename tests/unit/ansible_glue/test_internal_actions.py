from support.lab import REPO


def test_internal_actions_have_no_page_and_ansible_test_expects_none():
    """ansible-doc lists modules, so an action without one stays out of a user's sight."""
    actions = {path.name for path in REPO.glob("plugins/action/*.py")}
    internal = actions - {path.name for path in REPO.glob("plugins/modules/*.py")}
    assert internal == {name for name in actions if name.startswith("_")}
    for ignored in REPO.glob("tests/sanity/ignore-*.txt"):
        excused = {line.split()[0] for line in ignored.read_text().splitlines() if " action-plugin-docs" in line}
        assert excused == {f"plugins/action/{name}" for name in internal}

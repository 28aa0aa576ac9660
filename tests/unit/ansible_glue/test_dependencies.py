import pytest
from ansible_collections.perflab.mitigations.plugins.plugin_utils.ansible_glue import dependencies
from ansible_collections.perflab.mitigations.plugins.plugin_utils.model.errors import Refused


def test_all_that_is_missing_is_named_with_its_remedy(monkeypatch):
    monkeypatch.setattr(dependencies, "LIBRARIES", ("scipy", "absent_library"))
    with pytest.raises(Refused) as refusal:
        dependencies.require(("ansible.posix", "absent.collection"))
    assert [problem.rpartition(": ")[2] for problem in refusal.value.problems] == [
        "pip install absent_library",
        "ansible-galaxy collection install absent.collection",
    ]

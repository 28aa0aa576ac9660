import runpy

from ansible_collections.perflab.mitigations.plugins.plugin_utils.model.settings import Settings, Tuning
from ansible_collections.perflab.mitigations.plugins.plugin_utils.planning import keys, settings
from support.lab import REPO

GENERATOR = runpy.run_path(str(REPO / "docs/variables.py"))


def test_the_page_is_current():
    assert (REPO / "docs/variables.md").read_text() == GENERATOR["page"](), "run: make variables"


def test_nested_options_become_rows():
    inner = {"on": {"description": ["Either C(a|b).", "B(Mind).\n"], "type": "bool", "default": False}}
    outer = {"x": {"description": "X.", "type": "list", "elements": "dict", "required": True, "options": inner}}
    assert list(GENERATOR["rows"](outer)) == [
        "| `x` | list of dict | required | X. |",
        r"| `x.on` | bool | `false` | Either `a\|b`. **Mind**. |",
    ]


def test_the_type_of_the_settings_names_every_variable():
    variables = keys.campaign()["options"].keys() - {settings.SECRET} | {"bench_tuning"}
    assert Settings.__annotations__.keys() == variables
    assert Tuning.__annotations__.keys() == keys.sections()["tuning"]["options"].keys()

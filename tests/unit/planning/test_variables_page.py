import runpy

from support.lab import REPO

GENERATOR = runpy.run_path(str(REPO / "docs/variables.py"))


def test_the_page_is_current():
    assert (REPO / "docs/variables.md").read_text() == GENERATOR["page"](), "run: python docs/variables.py"


def test_nested_options_become_rows():
    inner = {"on": {"description": ["Either C(a|b).", "B(Mind).\n"], "type": "bool", "default": False}}
    outer = {"x": {"description": "X.", "type": "list", "elements": "dict", "required": True, "options": inner}}
    assert list(GENERATOR["rows"](outer)) == [
        "| `x` | list of dict | required | X. |",
        r"| `x.on` | bool | `false` | Either `a\|b`. **Mind**. |",
    ]

"""Writes variables.md, beside this file, from the roles' argument specs."""

import json
import re
from pathlib import Path

import yaml

PAGE = Path(__file__).with_suffix(".md")
ROLES = PAGE.resolve().parents[1] / "roles"
OPENING = """\
# Variables

Generated from the roles' `meta/argument_specs.yml` by `python docs/variables.py`. A name with a dot is a key of the
one before it.
"""


def page():
    specs = {
        path.parents[1].name: yaml.safe_load(path.read_text())["argument_specs"]
        for path in sorted(ROLES.glob("*/meta/argument_specs.yml"))
    }
    campaign = specs.pop("campaign")
    parts = [OPENING, "## A campaign\n", *(section(None, entry) for entry in campaign.values() if entry.get("options"))]
    parts += [section(f"`bench_{role}`", spec["campaign"]) for role, spec in specs.items() if "campaign" in spec]
    parts += ["## Workloads\n"]
    parts += [section(f"`tool: {role}`", spec["workload"]) for role, spec in specs.items() if "workload" in spec]
    parts += ["## Roles used alone\n"]
    parts += [section(f"`{role}`", spec["main"]) for role, spec in specs.items()]
    return "\n".join(parts)


def section(title, entry):
    lines = [f"### {title}", ""] if title else []
    lines += [f"{prose(entry['short_description'])}. {prose(entry.get('description', ''))}".strip()]
    if entry.get("options"):
        lines += ["", "| Name | Type | Default | Meaning |", "|---|---|---|---|", *rows(entry["options"])]
    return "\n".join(lines) + "\n"


def rows(options, prefix=""):
    for name, option in options.items():
        kind = option.get("type", "str").replace("raw", "any")
        if "elements" in option:
            kind += f" of {option['elements'].replace('raw', 'any')}"
        default = "required" if option.get("required") else code(option["default"]) if "default" in option else ""
        meaning = prose(option["description"])
        if "choices" in option:
            meaning += f" One of {', '.join(map(code, option['choices']))}."
        cells = [code(prefix + name), kind, default, meaning]
        yield "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"
        yield from rows(option.get("options", {}), f"{prefix}{name}.")


def prose(description):
    """Ansible's markup as Markdown."""
    text = " ".join((description if isinstance(description, str) else " ".join(description)).split())
    return re.sub(r"\bB\(([^)]*)\)", r"**\1**", re.sub(r"\b[CIMOVE]\(([^)]*)\)", r"`\1`", text))


def code(value):
    return f"`{value if value and isinstance(value, str) else json.dumps(value)}`"


if __name__ == "__main__":
    PAGE.write_text(page())

"""Numbers as spreadsheets write them. One file has one decimal mark."""

from __future__ import annotations

import re

from .reading import refusal

OTHER_MARK = {".": ",", ",": "."}
SPACERS = " '\u00a0\u202f\u2019"
PATTERNS = {
    mark: re.compile(
        rf"\+?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{other}{SPACERS}]\d{{3}})+)(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?",
        re.ASCII,
    )
    for mark, other in OTHER_MARK.items()
}
PLAIN = {mark: str.maketrans(mark, ".", other + SPACERS) for mark, other in OTHER_MARK.items()}


def to_float(text: str, mark: str) -> float:
    return float(text.translate(PLAIN[mark]))


def decimal_mark(cells: list[tuple[int, str]], delimiter: str, stated: str | None, notes: list[str]) -> str:
    """The mark under which every cell, given with its line, is a number."""
    usual = "," if delimiter == ";" else "."
    marks = [stated] if stated else [usual, OTHER_MARK[usual]]
    misfits = {mark: next((cell for cell in cells if not PATTERNS[mark].fullmatch(cell[1])), None) for mark in marks}
    fitting = [mark for mark in marks if not misfits[mark]]
    if not fitting:
        line, text = max(filter(None, misfits.values()))
        is_number = any(pattern.fullmatch(text) for pattern in PATTERNS.values())
        cause = "has another decimal mark than the other values" if is_number else "is not a positive number"
        raise refusal(f"line {line}", f"{text[:40]!r} {cause}")
    doubtful = [cell for cell in cells if OTHER_MARK[usual] in cell[1]] if len(fitting) > 1 else []
    if not doubtful:
        return fitting[0]

    line, text = doubtful[0]
    remedy = "Set bench_import_decimal to '.' or ','"
    if len(doubtful) < len(cells):
        raise refusal(f"line {line}", f"{text!r} may have a decimal mark or a thousands separator. {remedy}.")
    # Every value has the same doubt, so the percentages are the same either way.
    mark = "." if delimiter == "," else OTHER_MARK[usual]
    notes.append(f"Values such as {text} were read as {to_float(text, mark):g}. {remedy} if that is wrong.")
    return mark

"""The tables and queries derived from TPC-H."""

from __future__ import annotations

import os
import shutil
import sys
from decimal import Decimal
from pathlib import Path

from ...model.errors import Refused

FILES = Path(__file__).with_name("sql")
TABLES = ("region", "nation", "supplier", "customer", "part", "partsupp", "orders", "lineitem")
NUMBERS = range(1, 23)


def query(number: int, scale: float) -> str:
    text = (FILES / "queries" / f"{number:02d}.sql").read_text(encoding="utf-8")
    return text.replace(":scale", decimal(scale))


def decimal(scale: float) -> str:
    return f"{Decimal(str(scale)).normalize():f}"


def generator(chosen: str | None) -> str:
    """The tpchgen-cli on the controller that is copied to the host."""
    found = shutil.which(chosen or "tpchgen-cli", path=f"{Path(sys.executable).parent}:{os.environ.get('PATH', '')}")
    if not found and chosen:
        raise Refused(f"bench_tpch.generator: {chosen} is not a program on the controller")
    if not found:
        raise Refused("tool: tpch needs tpchgen-cli on the controller: pip install tpchgen-cli")
    return os.path.abspath(found)


def load_statements(program: str, scale: float) -> dict[str, str]:
    """By step name. Rows stream from the generator into COPY, so no raw file takes disk space."""
    statements = {"create the tables": (FILES / "tables.sql").read_text(encoding="utf-8")}
    for table in TABLES:
        command = f"{program} csv --stdout --scale-factor {decimal(scale)} --tables {table}"
        # In the transaction that empties a table, COPY needs no log and writes its rows frozen.
        copy = f"TRUNCATE {table}; COPY {table} FROM PROGRAM '{command}' (FORMAT csv, HEADER, FREEZE)"
        statements[f"load {table} from tpchgen-cli"] = copy
    return statements | {"index": (FILES / "indexes.sql").read_text(encoding="utf-8")}

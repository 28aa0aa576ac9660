import csv
import io
import subprocess
from decimal import Decimal

import duckdb
import pytest
from ansible_collections.perflab.mitigations.plugins.plugin_utils.tools.tpch import suite
from support.postgres import Bench, workload

SCALE = 0.1
SUITE = workload("suite", "tpch", scale=SCALE, warmup=False)


@pytest.fixture(scope="module")
def bench():
    with Bench() as bench:
        bench.provision(SUITE)
        yield bench


@pytest.fixture(scope="module")
def oracle(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tpch")
    subprocess.run([suite.generator(None), "csv", "-s", str(SCALE), "-o", folder], check=True)
    database = duckdb.connect()
    database.execute((suite.FILES / "tables.sql").read_text())
    for table in suite.TABLES:
        database.execute(f"COPY {table} FROM '{folder}/{table}.csv' (HEADER)")
    return database


def is_same(text, expected):
    """DuckDB averages and divides in floating point, and does not pad char(n)."""
    if isinstance(expected, float):
        return float(text) == pytest.approx(expected, rel=1e-12)
    if isinstance(expected, int | Decimal):
        return Decimal(text) == expected
    return text.rstrip() == str(expected).rstrip()


def test_all_answers_equal_duckdbs(bench, oracle):
    bench.execute(bench.steps(SUITE)["setup"])
    for number in suite.NUMBERS:
        query = suite.query(number, SCALE)
        expected = oracle.execute(query).fetchall()
        rows = list(csv.reader(io.StringIO(bench.sql(f"COPY ({query.rstrip().rstrip(';')}) TO STDOUT (FORMAT csv)"))))
        assert expected and expected[0][0] is not None, f"query {number} selects nothing"
        assert len(rows) == len(expected), number
        for row, wanted in zip(rows, expected, strict=True):
            assert all(is_same(*pair) for pair in zip(row, wanted, strict=True)), (number, row, wanted)


def test_a_run_times_every_query(bench):
    measured = bench.measure(SUITE)
    assert len(measured.queries) == 22
    assert min(measured.queries.values()) < measured.value < max(measured.queries.values())
    assert "not comparable" in measured.notes[0]


def test_the_estimate_covers_the_data(bench):
    (size,) = bench.host["sizes"].values()
    assert size < SUITE["options"]["server"]["data"]["bytes"] < 1.3 * size
    assert not list(bench.work.rglob("upload"))


def test_a_late_query_leaves_no_mean(bench, tmp_path):
    (tmp_path / "late.sql").write_text("SELECT pg_sleep(30)")
    (tmp_path / "quick.sql").write_text("SELECT count(*) FROM nation;")
    files = [str(tmp_path / "late.sql"), str(tmp_path / "quick.sql")]
    measured = bench.measure(workload("own", "tpch", scale=SCALE, query_files=files, timeout_seconds=0.5))
    assert measured.value is None
    assert measured.queries["late"] is None
    assert measured.queries["quick"] > 0

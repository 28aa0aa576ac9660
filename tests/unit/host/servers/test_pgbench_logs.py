import json
import math

from ansible_collections.perflab.mitigations.plugins.module_utils.servers.postgresql import pgbench_logs
from hypothesis import given
from hypothesis import strategies as st


@given(st.lists(st.integers(1, 10**7), min_size=1), st.integers(1, 100))
def test_percentiles_are_nearest_ranks_over_all_threads(tmp_path_factory, microseconds, percentile):
    run = tmp_path_factory.mktemp("run[1]")
    lines = [f"0 {number} {latency} 0 1798772323 384 12\n" for number, latency in enumerate(microseconds)]
    (run / "pgbench_log.7").write_text("".join(lines[::2]))
    (run / "pgbench_log.7.1").write_text("".join(lines[1::2]) + "1 9 failed 0 1798772323 384 12\n")
    expected = sorted(microseconds)[math.ceil(percentile * len(microseconds) / 100) - 1] / 1000
    assert json.loads(pgbench_logs.latencies(str(run), [percentile])) == {str(percentile): expected}
    assert not list(run.iterdir())


def test_the_seconds_before_a_window_are_counted_over_all_threads(tmp_path):
    (tmp_path / "pgbench_log.7").write_text("100 5 0 0\n101 7 0 0\n102 11 0 0\n")
    (tmp_path / "pgbench_log.7.1").write_text("100 1 0 0\n101 2 0 0\n102 3 0 0\n103 0 0 0\n")
    assert json.loads(pgbench_logs.counts(str(tmp_path), since=102)) == {"before": 15, "seconds": [14, 0]}

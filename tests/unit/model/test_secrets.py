import json

import pytest
from ansible_collections.perflab.mitigations.plugins.module_utils.agent import secrets as on_host
from ansible_collections.perflab.mitigations.plugins.plugin_utils.model import secrets
from ansible_collections.perflab.mitigations.plugins.plugin_utils.model.errors import Refused
from hypothesis import given
from hypothesis import strategies as st
from support.campaigns import make_plan, make_workload
from support.hosts import draft

URI = "postgres://someone:made-up-secret@db.example.org/shop"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("app.jwt_secret", "word"),
        ("app.encryptionPassword", 1234),
        ("pgsodium.key", "word"),
        ("app.upstream", URI),
        ("app.link", "host=db password=word"),
        ("app.signing", "c2VjcmV0MHNlY3JldDBzZWNyZXQw"),
    ],
)
def test_secrets(name, value):
    assert secrets.is_secret(name, value)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("password_encryption", "scram-sha-256"),
        ("authentication_timeout", "1min"),
        ("shared_preload_libraries", "pg_stat_statements,auto_explain"),
        ("enable_partitionwise_join", True),
        ("rocksdb.block-cache-size", 8589934592),
    ],
)
def test_ordinary_settings(name, value):
    assert not secrets.is_secret(name, value)


TEXT = st.lists(st.sampled_from(["password=", "://a:", "@", " ", "'", "x", "$", "token=", "9"])).map("".join)


@given(TEXT, TEXT)
def test_what_is_hidden_comes_back_and_hiding_twice_changes_nothing(setting, command):
    workloads, found = [{"name": "w", "run": command, "settings": {"a.secret": setting, "b": [setting]}}], {}
    hidden = secrets.hidden(workloads, "bench_workloads", found)
    assert secrets.revealed(hidden, found) == workloads
    assert secrets.hidden(hidden, "bench_workloads", {}) == hidden


def test_a_plan_holds_none_even_where_a_list_names_workloads():
    workload = {"name": "w", "tool": "pgbench", "settings": {"app.key": ["made-up-secret-a", "made-up-secret-b"]}}
    made = draft(postgresql={"settings": {"app.upstream": URI}}, workloads=[workload])
    assert len(made.plan["workloads"]) == 2
    assert "made-up-secret" not in json.dumps([made.plan, made.settings])


def test_one_that_was_not_given_again_is_named():
    with pytest.raises(Refused, match=r"^bench_postgresql\.settings\.app\.key: secrets are not stored"):
        secrets.revealed(secrets.hidden({"app.key": "word"}, "bench_postgresql.settings", {}), {})


def test_a_plan_of_the_first_release_is_read_as_a_new_one_is_written(tmp_path):
    (tmp_path / "my.conf").write_text("app.token = 'made-up-secret-1'")
    section = {"config_file": str(tmp_path / "my.conf"), "settings": {"app.upstream": URI}}
    new = draft(postgresql=section).plan
    own = {"app.token": "made-up-secret-1", "app.upstream": URI}
    old = make_plan(workloads=[make_workload("w", options={"server": {"own": own}})])
    read = secrets.hidden_plan(old | {"inputs": {"bench_postgresql": section}})
    assert read["inputs"]["bench_postgresql"]["settings"] == new["inputs"]["bench_postgresql"]["settings"]
    assert read["workloads"][0]["options"]["server"]["own"] == new["workloads"][0]["options"]["server"]["own"]


def test_the_host_alone_can_tell_that_one_has_changed(tmp_path):
    assert on_host.changed(str(tmp_path), "c", {"a": "one", "b": "two"}) == []
    assert on_host.changed(str(tmp_path), "c", {"a": "one", "b": "three"}) == ["b"]
    assert (tmp_path / "campaigns/c/secrets.json").stat().st_mode & 0o777 == 0o600

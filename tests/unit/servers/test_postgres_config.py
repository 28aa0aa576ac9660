import pytest
from ansible_collections.perflab.mitigations.plugins.plugin_utils.model.errors import Refused
from ansible_collections.perflab.mitigations.plugins.plugin_utils.servers.postgresql import config
from hypothesis import given
from hypothesis import strategies as st


@given(st.dictionaries(st.from_regex(r"my\.[a-z]{1,8}", fullmatch=True), st.text(st.characters(codec="utf-8"))))
def test_any_text_survives_the_file(tmp_path_factory, settings):
    path = tmp_path_factory.mktemp("conf") / "postgresql.conf"
    path.write_text(config.render(settings), encoding="utf-8")
    assert config.read_file(path) == settings


def test_a_production_file_keeps_its_tuning_and_loses_its_addresses_and_secrets(tmp_path):
    (tmp_path / "conf.d").mkdir()
    (tmp_path / "conf.d" / "10.conf").write_text("work_mem 64MB\njit = on")
    (tmp_path / "postgresql.conf").write_text(
        "# comment\n"
        "Shared_Buffers=2GB # why\n"
        "work_mem = 1MB\n"
        "search_path = '\"$user\", it''s\\101 # text'\n"
        "data_directory = '/srv/real'\n"
        "primary_conninfo = 'password=secret'\n"
        "archive_command = 'cp %p /srv/archive'\n"
        "include_if_exists 'absent.conf'\n"
        "include_dir = 'conf.d'\n"
    )
    campaign = {"config_file": str(tmp_path / "postgresql.conf"), "settings": {"jit": False, "fsync": True}}
    assert config.own_settings(campaign, {"FSYNC": False}) == {
        "shared_buffers": "2GB",
        "work_mem": "64MB",
        "search_path": '"$user", it\'sA # text',
        "jit": "off",
        "fsync": "off",
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("work_mem = 4 MB", "line 1"),
        ("\nwork_mem =", "line 2"),
        ("include 'postgresql.conf'", "includes itself"),
        ("include_dir 'conf.d'", "cannot read .*conf.d"),
        ("#" * (config.MB + 1), "limit of 1 MB"),
    ],
    ids=range(5),
)
def test_a_bad_file_is_refused(tmp_path, text, cause):
    (tmp_path / "postgresql.conf").write_text(text)
    with pytest.raises(Refused, match=f"bench_postgresql.config_file: .*{cause}"):
        config.read_file(tmp_path / "postgresql.conf")


@pytest.mark.parametrize(
    "settings", [{"listen_addresses": "*"}, {"Include": "x"}, {"a = 1\nb": 1}, {"work_mem": None}, {"work_mem": {}}]
)
def test_bad_settings_are_refused(settings):
    with pytest.raises(Refused, match=r"^settings"):
        config.own_settings({}, settings)


@pytest.mark.parametrize(("text", "size"), [("128", config.MB), ("1.5GB", 1536 * config.MB), ("64 kB", 65536)])
def test_sizes(text, size):
    assert config.size({"shared_buffers": text}, "shared_buffers") == size

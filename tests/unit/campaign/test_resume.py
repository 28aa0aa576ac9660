import json

import pytest
from ansible_collections.perflab.mitigations.plugins.module_utils.system import cmdline
from ansible_collections.perflab.mitigations.plugins.plugin_utils.campaign import resume
from ansible_collections.perflab.mitigations.plugins.plugin_utils.model.errors import Refused
from ansible_collections.perflab.mitigations.plugins.plugin_utils.records.store import HostStore
from support.hosts import CMDLINE, draft, make_facts

ATTEMPT = {"number": 1, "round": 1, "variant": "today", "started": 0, "seconds": 1, "entered": {}, "failure": "panic"}
ENDING = {"ended": "", "restored": False, "differences": [], "error": None}
DAMAGE = ["", '{"number": 1', "null", "[]", "{}", "\0\0\0"]


@pytest.fixture
def store(tmp_path, monkeypatch):
    """An unfinished campaign as results/latest."""
    monkeypatch.chdir(tmp_path)
    store = HostStore(tmp_path / "results/first", "db1")
    store.add("plan.json", draft().plan)
    store.add_numbered("raw", 1, ATTEMPT)
    store.add_numbered("trials", 1, {**ATTEMPT, "state": {}, "runs": {}, "disturbances": []})
    store.add_numbered("endings", 1, ENDING)
    resume.link_latest(tmp_path / "results/first")
    return store


def chosen():
    return resume.results_folder(None, ["db1"], resume=True).name


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_trial_is_judged_again_and_kept(store, damage):
    trial = store.folder / "trials/00001.json"
    trial.write_text(damage)
    (again,) = store.load()["trials"]
    assert (again["failure"], chosen(), store.numbers("trials")) == ("panic", "first", [])
    store.add_numbered("trials", 1, again)
    assert trial.with_name("00001.json.damaged-1").read_text() == damage
    with pytest.raises(FileExistsError):
        store.add_numbered("trials", 1, again)


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("names", [["plan.json"], ["endings/00001.json"], ["trials/00001.json", "raw/00001.json"]])
def test_other_damage_leads_to_a_new_folder(store, names, damage):
    for name in names:
        (store.folder / name).write_text(damage)
    assert chosen() != "first"


def test_a_trial_is_never_left_out_in_silence(store):
    for kind in ("trials", "raw"):
        (store.folder / kind / "00001.json").write_text("")
    with pytest.raises(Refused, match=r"00001\.json is damaged(?s:.*)name a new folder"):
        resume.stored_plan(draft().plan, store, None, resume=True)


def test_a_stray_copy_is_no_trial(store):
    (store.folder / "trials/00001 (copy).json").write_text("")
    assert len(store.load()["trials"]) == 1


def test_an_unwritable_folder_or_a_latest_of_the_users_is_refused(tmp_path):
    (tmp_path / "latest").write_text("theirs")
    with pytest.raises(Refused, match="bench_results: cannot write in"):
        resume.check_writable(tmp_path / "latest/new", ["db1"], linked=False)
    with pytest.raises(Refused, match="in the way"):
        resume.check_writable(tmp_path / "new", ["db1"], linked=True)
    resume.check_writable(tmp_path / "new", ["db1"], linked=False)
    assert [path.name for path in tmp_path.iterdir()] == ["latest"]


def plan_with(host_secret="SECRET", own_secret="SECRET"):
    """In clear, as the first release stored it."""
    facts = make_facts(cmdline=f"{CMDLINE} rd.iscsi.password={host_secret}")
    return draft(facts, cmdline=[f"cifspass={own_secret}"]).plan


@pytest.mark.parametrize("changed", ["host_secret", "own_secret"])
def test_a_plan_in_clear_is_shown_hidden_and_resumes_unless_a_secret_changed(tmp_path, changed):
    store, old = HostStore(tmp_path, "db1"), plan_with()
    store.add("plan.json", old)
    store.add_numbered("endings", 1, ENDING | {"differences": ["cmdline: was ro cifspass=SECRET, is ro"]})
    assert "SECRET" not in json.dumps(store.load())

    on_host, fresh = cmdline.hide_plan(old), cmdline.hide_plan(plan_with())
    for copy in (on_host, None):
        assert resume.stored_plan(fresh, store, copy, resume=True)["id"] == old["id"]
    with pytest.raises(Refused, match=r"was .*<hidden:.*, and is .*<hidden:"):
        resume.stored_plan(cmdline.hide_plan(plan_with(**{changed: "ANOTHER"})), store, on_host, resume=True)


def test_a_plan_with_a_variants_secret_cannot_be_repeated(tmp_path):
    HostStore(tmp_path, "db1").add("plan.json", plan_with())
    for source in (tmp_path, tmp_path / "hosts/db1/plan.json"):
        with pytest.raises(Refused, match="does not keep the secret in cifspass=<hidden>;"):
            draft(plan=str(source))

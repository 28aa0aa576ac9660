"""The workflow's playbooks under ansible-runner, as AWX starts them, with a survey's answers as strings."""

import base64
import gzip
import json

import ansible_runner
import pytest
from support import tiny_campaign
from support.commands import environment
from support.lab import REPO

SURVEY = {"bench_study": "none", "bench_max_rounds": "3", "bench_fail_when": "none"}


@pytest.fixture
def launch(tmp_path):
    with tiny_campaign.variables(bench_min_rounds="3", bench_results=str(tmp_path / "results")) as variables:

        def launch(playbook, **answers):
            job = ansible_runner.run(
                private_data_dir=tmp_path,
                project_dir=str(REPO),
                playbook=f"playbooks/{playbook}.yml",
                inventory=str(REPO / "inventories/local"),
                extravars=variables | SURVEY | {"awx_job_id": 1} | answers,
                envvars=environment(),
                suppress_env_files=True,
                quiet=True,
            )
            with job.stdout as stdout:
                output = stdout.read()
            (stats,) = [event for event in job.events if event["event"] == "playbook_on_stats"]
            return job.status, output, stats["event_data"].get("artifact_data", {})

        yield launch


def test_plan_run_and_restore_with_a_gate_that_matches(launch, tmp_path):
    gate = "comparisons[?trials > `0`]"
    status, output, _ = launch("plan", bench_fail_when=gate)
    assert status == "successful", output
    assert "second" in output

    status, output, artifacts = launch("full_matrix", bench_fail_when=gate)
    assert status == "failed", output
    summary = tiny_campaign.check_results(tmp_path / "results")
    assert artifacts["mitigations"]["comparisons"] == summary["comparisons"]
    assert summary["comparisons"][0]["trials"] == 3
    assert "bench_fail_when" in json.dumps(artifacts["mitigations_failures"])
    report = gzip.decompress(base64.b64decode(artifacts["mitigations_report"]))
    assert report == (tmp_path / "results/report.html").read_bytes()

    # A workflow hands a job's artifacts to the next as extra variables.
    status, output, _ = launch("restore", bench_fail_when=gate, **artifacts)
    assert status == "successful", output


def test_none_means_no_study_and_no_gate(launch):
    status, output, artifacts = launch("full_matrix", bench_min_rounds="1", bench_max_rounds="1")
    assert status == "successful", output
    assert artifacts["mitigations"]["comparisons"][0]["verdict"] == "unreplicated"

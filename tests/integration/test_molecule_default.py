from support.molecule import run_scenario


def test_provisioning_is_idempotent_and_a_local_campaign_runs():
    run_scenario("default")

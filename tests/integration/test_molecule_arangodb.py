from support.molecule import run_scenario


def test_the_role_alone_and_in_a_campaign():
    run_scenario("arangodb")

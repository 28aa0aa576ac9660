from support.molecule import run_scenario


def test_the_grub_role_alone():
    run_scenario("grub")

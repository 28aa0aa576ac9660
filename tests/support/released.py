"""The first release, from this repository's history."""

import subprocess

import pytest
from support.lab import REPO

FIRST_RELEASE = "8aa1bd3"


def checkout(folder):
    archive = subprocess.run(["git", "archive", FIRST_RELEASE], cwd=REPO, capture_output=True)
    if archive.returncode:
        pytest.skip("this copy has no history")
    folder.mkdir(exist_ok=True)
    subprocess.run(["tar", "-xC", folder], input=archive.stdout, check=True)
    return folder

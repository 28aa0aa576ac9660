import os
import signal
import subprocess
from pathlib import Path

import pytest
from ansible_collections.perflab.mitigations.plugins.module_utils.system import files, processes


def test_a_family_is_found_elders_first_and_only_by_its_start_time():
    with subprocess.Popen(["sh", "-c", "sleep 60 & echo $!; wait"], stdout=subprocess.PIPE) as shell:
        child = int(shell.stdout.readline())
        try:
            assert processes.family(processes.identify([shell.pid])) == [shell.pid, child]
            assert processes.family({str(shell.pid): "0"}) == []
        finally:
            os.kill(child, signal.SIGKILL)


@pytest.mark.skipif(
    files.read_value("/proc/2/comm") != "kthreadd" or not Path("/proc/2/task/2/children").exists(),
    reason="the kernel's threads are not listed here",
)
def test_the_kernels_threads_are_not_read():
    table = processes.everyone()
    assert os.getpid() in table
    assert 3 not in table

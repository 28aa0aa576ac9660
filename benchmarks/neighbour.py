"""A neighbour that comes and goes: one busy process, at work and at rest for 0.5 to 8 seconds at a time."""

import random
import subprocess
import sys
import time
from contextlib import contextmanager

BUFFER_BYTES = 32 << 20


@contextmanager
def beside_a_neighbour():
    with subprocess.Popen([sys.executable, __file__]) as neighbour:
        try:
            yield
        finally:
            neighbour.kill()


def main():
    draws, buffer = random.Random(1), bytearray(BUFFER_BYTES)
    while True:
        until = time.monotonic() + draws.uniform(0.5, 8)
        while time.monotonic() < until:
            buffer.reverse()  # takes caches and memory bandwidth as well as a CPU
        time.sleep(draws.uniform(0.5, 8))


if __name__ == "__main__":
    main()

"""The cost of an answer, which is wall seconds times the square of the interval's half-width: now, and as released.

Campaigns of a fixed number of rounds alternate between the sides, and each side's pairs are pooled.
"""

import argparse
import math
import tempfile
from collections import defaultdict
from contextlib import ExitStack, nullcontext
from pathlib import Path
from statistics import variance

from local import campaign, work_folder
from neighbour import beside_a_neighbour
from scipy.stats import t
from support import released
from support.lab import REPO

ROUNDS = 5


def variants():
    has_control = "thread vulnerable" in Path("/proc/self/status").read_text()
    third = {"name": "store_bypass", "process": {"store_bypass": True}} if has_control else {"name": "triplet"}
    return [{"name": "plain"}, {"name": "twin"}, third]


def log_ratios(trials):
    """Each variant's against plain, round by round."""
    values = {(each["round"], each["variant"]): each["runs"]["read_only"][0]["value"] for each in trials}
    return [
        (name, math.log(value / values[number, "plain"])) for (number, name), value in values.items() if name != "plain"
    ]


def compare(sides, campaigns):
    seconds, pairs = defaultdict(float), defaultdict(lambda: defaultdict(list))
    for seed in range(campaigns):
        for name, run in list(sides.items())[:: -1 if seed % 2 else 1]:
            outcome = run(bench_seed=seed, bench_min_rounds=ROUNDS, bench_max_rounds=ROUNDS)
            seconds[name] += outcome.seconds
            for variant, ratio in log_ratios(outcome.trials):
                pairs[name][variant].append(ratio)

    costs = {}
    for name, by_variant in pairs.items():
        count = sum(map(len, by_variant.values()))
        noise = 100 * math.sqrt(sum(map(variance, by_variant.values())) / len(by_variant))
        half_width = t.ppf(0.975, count - len(by_variant)) * noise / math.sqrt(campaigns * ROUNDS)
        costs[name] = seconds[name] * half_width**2
        print(
            f"  {name:16} {count} pairs in {seconds[name]:4.0f} s, noise of a pair {noise:5.2f}%, "
            f"half-width {half_width:5.2f}: {costs['released'] / costs[name]:5.1f} times less",
            flush=True,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--campaigns", type=int, default=4, help="for each side (default: 4, which is 40 pairs)")
    parser.add_argument("--only", choices=["quiet", "neighbour"])
    arguments = parser.parse_args()
    with ExitStack() as stack:
        old = released.checkout(Path(stack.enter_context(tempfile.TemporaryDirectory())))

        def side(checkout, **fixed):
            work = stack.enter_context(work_folder())

            def run(**variables):
                return campaign(work, checkout, bench_variants=variants(), **fixed, **variables)

            run(bench_max_rounds=1)  # loads the data
            return run

        sides = {
            "released": side(old),
            "taking turns": side(REPO),
            "one after another": side(REPO, bench_interleave=False),
        }
        for name, surroundings in (("quiet", nullcontext), ("neighbour", beside_a_neighbour)):
            if arguments.only in (None, name):
                print(name, flush=True)
                with surroundings():
                    compare(sides, arguments.campaigns)


if __name__ == "__main__":
    main()

"""How often the verdicts are wrong and how many trials they take, on simulated hosts under the real scheduler."""

import argparse
from concurrent.futures import ProcessPoolExecutor
from statistics import fmean, geometric_mean

from ansible_collections.perflab.mitigations.plugins.plugin_utils.analysis.summary import summarize
from support.campaigns import make_plan, run_campaign

NORDEUS = (5, 8, 20, 23, 34)
DATA_EGRET = (4.9, 10.5, 2.4, 1.7)
MIXED = (4.9, 10.5, 2.4, 1.7, 0, 5, 8, 20, 23, 34, -3)
VARIANT_COUNTS = (1, 4, 11)
NOISIER = {"equal noise": {}, "one variant 3x noisier": {"v0": 3}, "baseline 3x noisier": {"base": 3}}


def outcome(effects, conditions, seed):
    """Of one campaign: any direction claimed, all intervals right, its trials, and the share with a verdict."""
    truth = {f"v{index}": effect for index, effect in enumerate(effects)}
    plan = make_plan(["base", *truth], runs=1, seed=seed)
    campaign = run_campaign(plan, effects=truth, run_noise=0, seed=repr((effects, conditions, seed)), **conditions)
    rows = summarize([campaign])["comparisons"]
    return (
        any(row["verdict"] in ("slower", "faster") for row in rows),
        all(row["ci_low"] <= truth[row["variant"]] <= row["ci_high"] for row in rows),
        len(campaign["trials"]),
        fmean(row["verdict"] in ("slower", "faster", "equivalent") for row in rows),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--campaigns", type=int, default=2000, help="for each figure")
    count = parser.parse_args().campaigns

    with ProcessPoolExecutor() as pool:

        def simulate(effects, **conditions):
            outcomes = pool.map(outcome, [effects] * count, [conditions] * count, range(count), chunksize=100)
            return [fmean(column) for column in zip(*outcomes, strict=True)]

        print(f"{count} campaigns a figure. Columns: {', '.join(map(str, VARIANT_COUNTS))} variants and a baseline.")
        print("\nAny false slower or faster, with drift and 5% slow boots (target: at most 5%)")
        for noise in (0.5, 1, 3):
            rates = [simulate([0] * size, noise=noise, drift=0.3, slow_boots=5)[0] for size in VARIANT_COUNTS]
            print(f"  {noise}% noise".ljust(40), *(f"{rate:7.1%}" for rate in rates), flush=True)

        print("\nAll intervals hold the truth, at 1% noise (target: at least 94%)")
        for title, effects in {"no effect": [0] * len(MIXED), "effects": MIXED}.items():
            for name, noisier in NOISIER.items():
                rates = [simulate(effects[:size], noise=1, noisier=noisier)[1] for size in VARIANT_COUNTS]
                print(f"  {title}, {name}".ljust(40), *(f"{rate:7.1%}" for rate in rates), flush=True)

        print("\nTrials against a fixed 12 rounds (target: 2.2 times fewer, deciding at least 90%)")
        savings = []
        for effects in (NORDEUS, DATA_EGRET):
            for noise in (0.5, 1):
                _, _, trials, decided = simulate(effects, noise=noise)
                fixed = 12 * (len(effects) + 1)
                savings.append(fixed / trials)
                figures = f"{trials:5.1f} of {fixed}  {savings[-1]:.2f}x  {decided:.1%} decided"
                print(f"  {effects} at {noise}% noise".ljust(40), figures, flush=True)
        print("  geometric mean".ljust(40), f"{geometric_mean(savings):.2f}x")


if __name__ == "__main__":
    main()

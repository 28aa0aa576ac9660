"""inventories/local as it ships: how soon it is within 1.5 points, and whether taking turns changes a real cost."""

from local import campaign, interval, work_folder


def main():
    print(__doc__)
    with work_folder() as work:
        sharp = campaign(work, bench_precision_pct=1.5)
        if any(row["ci_low"] is None for row in sharp.comparisons.values()):
            raise SystemExit("This CPU and kernel have no per-process controls.")
        for name, row in sharp.comparisons.items():
            widest = max(row["regression_pct"] - row["ci_low"], row["ci_high"] - row["regression_pct"])
            print(f"  {name:16} {interval(row)}, at most {widest:.2f} points a side, in {row['trials']} rounds")
        print(f"  The whole command, with loading the data: {sharp.seconds:.0f} s", flush=True)

        rounds = {"bench_min_rounds": 6, "bench_max_rounds": 6}
        alone = campaign(work, bench_interleave=False, **rounds).comparisons
        for name, row in sharp.comparisons.items():
            overlap = row["ci_low"] <= alone[name]["ci_high"] and alone[name]["ci_low"] <= row["ci_high"]
            print(f"  {name:16} {interval(alone[name])} one after another: they {'agree' if overlap else 'DISAGREE'}")


if __name__ == "__main__":
    main()

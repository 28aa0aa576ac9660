"""Forty real campaigns of two identical variants, half of them taking turns. At most four should find a difference."""

from collections import Counter

from local import campaign, interval, work_folder

CAMPAIGNS = 40
SETTINGS = {
    "bench_variants": [{"name": "first"}, {"name": "second"}],
    "bench_workloads": [{"name": "read", "tool": "pgbench", "scale": 1, "seconds": 1}],
    "bench_max_rounds": 4,
}


def main():
    print(__doc__)
    verdicts = Counter()
    with work_folder() as work:
        for seed in range(CAMPAIGNS):
            way = "in turns" if seed % 2 else "one after another"
            row = campaign(work, bench_seed=seed, bench_interleave=bool(seed % 2), **SETTINGS).comparisons["second"]
            verdicts[way, row["verdict"]] += 1
            print(f"  {interval(row)} {row['verdict']}, {way}", flush=True)
    for (way, verdict), count in sorted(verdicts.items()):
        print(f"  {way}: {count} {verdict}")


if __name__ == "__main__":
    main()

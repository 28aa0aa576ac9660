"""Simulated machine minutes of the default campaign and each study, against a fixed 12 rounds of the same plan."""

from statistics import fmean

from ansible_collections.perflab.mitigations.plugins.plugin_utils.analysis.schedule import Progress
from ansible_collections.perflab.mitigations.plugins.plugin_utils.analysis.summary import summarize
from support.campaigns import run_campaign
from support.hosts import draft

CAMPAIGNS = 100
DATA_EGRET = {
    "pti_pcid": (4.9, 3.7, 4.0),
    "pti_nopcid": (10.5, 7.0, 7.9),
    "nopti_pcid": (2.4, 1.8, 1.3),
    "nopti_nopcid": (1.7, 2.1, 1.4),
}
NORDEUS = {"all_off": 5, "pti": 8, "ibrs": 20, "ibpb": 23, "all_on": 34}


def second_quadrant(variant, workload):
    if workload["axes"]["scale"] == 10000 or "nopti" in variant:
        return 0
    return 12.5 if variant.endswith("nopcid") else 3


# What each study reported, or the middle of its range. The default campaign's and last_update's are assumptions.
EFFECTS = {
    None: lambda variant, workload: 10 if workload["name"] == "read_only" else 5,
    "2ndquadrant": second_quadrant,
    "arangodb": lambda variant, workload: 8.5 if workload["axes"]["engine"] == "mmfiles" else 0,
    "dataegret": lambda variant, workload: DATA_EGRET[variant][
        ("1GB", "8GB", "28GB").index(workload["axes"]["shared_buffers"])
    ],
    "last_update": lambda variant, workload: 5 if variant in ("today", "old_kernel") else 0,
    "nordeus": lambda variant, workload: NORDEUS[variant] if workload["name"] == "read-scale-1000" else 0,
}


def with_own_state(trial):
    """Variants with equal states would close at once, as no_change."""
    trial["state"] = {"meltdown": trial["variant"]}


def simulate(plan, effects, noise):
    campaigns = [
        run_campaign(plan, tamper=with_own_state, effects=effects, noise=noise, seed=seed) for seed in range(CAMPAIGNS)
    ]
    minutes = fmean(sum(trial["seconds"] for trial in campaign["trials"]) for campaign in campaigns) / 60
    rows = [row for campaign in campaigns for row in summarize([campaign])["comparisons"]]
    return minutes, fmean(row["verdict"] in ("slower", "faster", "equivalent") for row in rows)


def main():
    print(f"Machine minutes, the mean of {CAMPAIGNS} simulated campaigns")
    for study, effect in EFFECTS.items():
        plan = draft(dedicated_host=True, **({"study": study} if study else {})).plan
        others = [variant["name"] for variant in plan["variants"] if variant["name"] != plan["baseline"]]
        effects = {(name, each["name"]): effect(name, each) for name in others for each in plan["workloads"]}
        fixed = sum(Progress(plan, []).forecast()[1]) / 60
        line = f"  {study or 'default':12} fixed {fixed:6.0f}"
        for noise in (0.5, 1):
            minutes, decided = simulate(plan, effects, noise)
            line += f" | {noise}% noise {minutes:6.0f}  {fixed / minutes:.1f}x  {decided:4.0%} decided"
        print(line, flush=True)


if __name__ == "__main__":
    main()

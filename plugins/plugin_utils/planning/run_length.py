"""How long a run should be, once a pilot has shown how noisy its seconds are."""

from __future__ import annotations

import math

# A longer run cannot remove the difference between two boots, or two starts of a server. On quiet servers it is this.
BETWEEN_TRIALS_PCT = 0.5
SHORTEST_SECONDS, LONGEST_SECONDS = 2, 60


def seconds(noise_pct: float, trial_seconds: float, runs: int) -> int:
    """`trial_seconds` is what a new trial costs before anything is measured.

    A trial that measures for T seconds has the variance between^2 + noise^2 / T, and costs trial_seconds + T. The
    product of the two, which is the machine time for a given interval, is least at this T.
    """
    best = noise_pct / BETWEEN_TRIALS_PCT * math.sqrt(trial_seconds)
    return min(max(round(best / runs), SHORTEST_SECONDS), LONGEST_SECONDS)

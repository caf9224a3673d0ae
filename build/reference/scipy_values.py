"""Writes SciPy's values for test/domain/statistics.

Usage: python build/reference/scipy_values.py  (needs numpy and scipy)
"""
import json
from pathlib import Path

import numpy as np
import scipy
from scipy import stats

OUT = Path(__file__).parents[2] / "test/domain/statistics/scipy.json"
random = np.random.default_rng(7)


def sample(passages, gain):
    """Per passage: its questions, and how many each of two runs gets right."""
    questions = random.integers(1, 10, passages)
    ease = random.beta(2, 2, passages)
    a = random.binomial(questions, ease)
    b = random.binomial(questions, np.clip(ease + gain, 0, 1))

    def percentile(sums):
        def mean(sums, questions, axis):
            return 100 * sums.sum(axis) / questions.sum(axis)

        result = stats.bootstrap(
            (sums, questions), mean, paired=True, method="percentile", n_resamples=100_000, batch=5000, rng=random
        )
        return list(result.confidence_interval)

    flips = stats.permutation_test(
        (b - a,), np.sum, permutation_type="samples", n_resamples=2**18, batch=5000, rng=random
    )
    return {
        "questions": questions.tolist(),
        "a": a.tolist(),
        "b": b.tolist(),
        "score": percentile(a),
        "difference": percentile(b - a),
        "p": flips.pvalue,
    }


discordant = [(0, 1), (0, 5), (3, 3), (4, 5), (25, 28), (2, 19), (40, 25), (30, 520), (0, 1000), (4800, 5200)]
values = {
    "scipy": scipy.__version__,
    "student": [[df, stats.t.ppf(0.975, df)] for df in (1, 2, 3, 4, 5, 6, 9, 17, 249, 1023)],
    "mcnemar": [[b, c, stats.binomtest(b, b + c).pvalue] for b, c in discordant],
    "samples": [sample(12, 0.15), sample(18, 0.1), sample(250, 0.03)],
}
OUT.write_text(json.dumps(values) + "\n")

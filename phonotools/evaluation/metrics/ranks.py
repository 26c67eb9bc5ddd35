"""Rank correlations: Spearman's rho, Kendall's tau-b, and Goodman and Kruskal's gamma."""

from functools import partial

import numpy as np

from phonotools.evaluation.metrics.linear import partial_correlation, partial_p
from phonotools.evaluation.metrics.metric import Metric, Sample, Share
from phonotools.evaluation.metrics.significance import concordance_p, rank_correlation_p
from phonotools.streams.arrays import Floats, ratio


def spearman(sample: Sample, weights: Floats) -> dict[str, Floats]:
    """Pearson's r between the ranks, with the ranks of any controls held constant."""
    orders, counts = sample.orders, weights.astype(np.int64)
    ranks = [each.midranks(counts) for each in (orders.score, orders.gold, *orders.controls)]
    return {"spearman": partial_correlation(ranks, weights)[0]}


def concordance(sample: Sample, weights: Floats) -> dict[str, Floats]:
    """Compare the orders of all pairs; gamma ignores tied pairs and tau-b does not."""
    orders, counts = sample.orders, weights.astype(np.int64)
    by_score, by_gold = orders.score.untied_pairs(counts), orders.gold.untied_pairs(counts)
    by_both = by_score + by_gold - orders.joint.untied_pairs(counts)
    excess = by_both - 2.0 * orders.discordant_pairs(counts)
    return {
        "kendall": ratio(excess, np.sqrt(by_score * by_gold.astype(float))),
        "gamma": ratio(excess, by_both),
        "excess": excess,
    }


def _spearmans_test(sample: Sample) -> float:
    rho = spearman(sample, sample.whole)["spearman"].item()
    return partial_p(rho, sample) if sample.controls else rank_correlation_p(rho, sample.orders)


def _kendalls_test(sample: Sample) -> float:
    return concordance_p(concordance(sample, sample.whole)["excess"].item(), sample.orders)


_ranked = partial(Metric, better="higher", sees="order", usual_for=["ratings"])
METRICS = (
    _ranked("spearman", spearman, test=_spearmans_test, usual_for=["ratings", "controlled"]),
    _ranked("kendall", concordance, test=_kendalls_test),
    _ranked("gamma", concordance, test=_kendalls_test, share=Share(least=-1)),
)

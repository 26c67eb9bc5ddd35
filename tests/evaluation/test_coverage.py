"""Default 95% intervals hold the truth about that often. `make coverage` tries more cases."""

import pytest
from helpers.simulated_studies import coverage


@pytest.mark.parametrize(
    ("kind", "n", "metric"),
    [
        ("gradient", 15, "pearson"),
        ("categorical", 20, "gamma"),
        ("trials", 30, "spearman"),
        ("control-null", 40, "added-r2"),
        ("labels", 20, "recall"),
        ("threshold-noise", 64, "accuracy"),
        ("threshold", 40, "f1"),
        ("pairs", 20, "choice"),
        ("words", 50, "bits"),
    ],
)
def test_intervals_cover(kind, n, metric):
    covered = coverage(kind, n, studies=120, resamples=200, metric=metric)
    assert covered["model", metric] >= 0.9
    assert covered["difference", metric] >= 0.85


def test_the_simulation_sees_a_threshold_that_is_fitted_to_the_test():
    options = {"metric": "accuracy", "threshold": "in-sample"}
    assert coverage("threshold-noise", 64, 60, 200, **options)["model", "accuracy"] < 0.5


def test_the_simulation_sees_trials_counted_as_items():
    assert coverage("trials", 30, 60, 200, metric="pearson", by="row")["model", "pearson"] < 0.7

"""Tests of the user's own constraints: against enumeration, on shuffled and planted lexicons."""

from itertools import product

import numpy as np
import pytest
from helpers import EXAMPLES
from scipy.optimize import minimize
from scipy.stats import chi2, poisson

import phonotools as pt
from phonotools.learners.maxent.weighing import p_value

CHANCES = {"a": 0.5, "e": 0.3, "o": 0.1, "i": 0.06, "u": 0.04}


def independent(seed, count=1000):
    random = np.random.default_rng(seed)
    vowels = random.choice(list(CHANCES), (count, 4), p=list(CHANCES.values()))
    return [
        " ".join(word[:n]) for word, n in zip(vowels, random.integers(2, 5, count), strict=True)
    ]


def weighed(words, constraints, **options):
    return pt.learn(words, "maxent", constraints=constraints, **options).rows.to_pylist()


def test_a_pair_of_rare_classes_is_no_constraint():
    words = independent(0)
    row, *baseline = weighed(words, ["[+high] [+high]"])
    assert row["weight"] < 0.3 and row["p"] > 0.05 and row["ratio"] == pytest.approx(1, abs=0.3)
    weights = {each["factor"]: each["weight"] for each in baseline if each["role"] == "baseline"}
    assert weights == pytest.approx({v: np.log(0.5 / p) for v, p in CHANCES.items()}, abs=0.2)
    (alone,) = weighed(words, ["[+high] [+high]"], baseline="none")
    assert alone["weight"] > 2


def test_p_is_calibrated_on_shuffled_lexicons():
    words = pt.tier(EXAMPLES / "turkish.txt", "vowels")["tier:vowels"].to_pylist()
    vowels, ends = " ".join(words).split(), np.cumsum([len(word.split()) for word in words])
    constraints = ["[αback] [-αback]", "[+high] [+high]", "[α] [α]", "⋊ [+round]", "o u"]
    random, rows = np.random.default_rng(0), []
    for _ in range(40):
        shuffled = [" ".join(word) for word in np.split(random.permutation(vowels), ends[:-1])]
        rows += weighed(shuffled, constraints)[: len(constraints)]
    p = np.array([row["p"] for row in rows])
    assert 0.005 <= (p < 0.05).mean() <= 0.07
    assert 0.15 <= (p < 0.25).mean() <= 0.3
    assert np.mean([row["weight"] > 1.645 * row["se"] for row in rows]) <= 0.07


def test_a_planted_constraint_is_found_with_its_weight():
    random, words = np.random.default_rng(1), independent(1, 6000)
    is_back = [np.isin(word.split(), list("aou")) for word in words]
    survives = [random.random() < np.exp(-np.count_nonzero(np.diff(each))) for each in is_back]
    words = [word for word, kept in zip(words, survives, strict=True) if kept]
    planted, idle, *_ = weighed(words, ["[αback] [-αback]", "[+high] [+high]"])
    assert planted["p"] < 1e-9 and idle["p"] > 0.05
    assert abs(planted["weight"] - 1) < 2.5 * planted["se"] < 0.15


def test_se_and_lr_equal_those_of_enumeration():
    strings = ["".join(each) for each in product("aeo", repeat=3)]
    pairs = [{"aa"}, {"ae", "oe"}]
    features = np.array(
        [
            [*(sum(s[i : i + 2] in each for i in (0, 1)) for each in pairs), *map(s.count, "eo")]
            for s in strings
        ]
    )
    counts = np.random.default_rng(0).poisson(40 * np.exp(-features @ [0.6, 0.3, 0.4, 0.9]))

    def fit(columns, precision=0):
        x = features[:, columns]

        def loss(w):
            return (
                counts @ x @ w
                + counts.sum() * np.log(np.exp(-x @ w).sum())
                + (precision * w) @ w / 2
            )

        return minimize(loss, np.zeros(len(columns)))

    words = np.repeat([" ".join(each) for each in strings], counts).tolist()
    rows, precision = weighed(words, ["a a", "{a o} e"])[:2], np.array([1, 1, 0, 0])
    weights = fit([0, 1, 2, 3], precision).x
    spread = np.cov(features.T, aweights=np.exp(-features @ weights), bias=True)
    errors = np.linalg.inv(counts.sum() * spread + np.diag(precision)).diagonal() ** 0.5
    for i, row in enumerate(rows):
        lr = 2 * (fit([1 - i, 2, 3]).fun - fit([0, 1, 2, 3]).fun)
        wanted = pytest.approx((weights[i], errors[i], lr), abs=2e-3, rel=2e-3)
        assert (row["weight"], row["se"], row["lr"]) == wanted


def test_p_is_exact_for_few_violations_and_the_usual_for_many():
    assert p_value(0, 2 * 1.4) == pytest.approx(poisson.cdf(0, 1.4), rel=1e-3)
    assert p_value(2, 2 * (4 + 2 * np.log(2 / 6))) == pytest.approx(poisson.cdf(2, 6), rel=1e-3)
    assert p_value(1e5, 4) == pytest.approx(chi2.sf(4, 1) / 2, rel=0.01)
    assert p_value(7, 0) == 1


def test_a_constraint_that_another_implies_is_not_significant():
    words = [word for word in independent(2, 3000) if "a e" not in word and "o e" not in word]
    wide, narrow, *_ = weighed(words, ["{a o} e", "a e"])
    assert wide["p"] < 1e-9 and narrow["p"] > 0.5


def test_a_fitted_grammar_gives_its_own_constraints_back(tmp_path):
    words = pt.tier(pt.tier(EXAMPLES / "turkish.txt", "vowels"), "all")
    constraints = {"tier": ["vowels", "all"], "factor": ["[αback] [-αback]", "[-syll,α] [α]"]}
    first = pt.learn(words, "maxent", constraints=constraints)
    pt.write_grammar(first, tmp_path / "g.tsv")
    assert weighed(words, tmp_path / "g.tsv") == first.rows.to_pylist()
    baseline = first.rows["factor"].to_pylist()[2:]
    assert sorted(baseline) == sorted(first.inventory)
    good, bad = pt.score(["k a r a k e l e", "k a r e k a l e"], tmp_path / "g.tsv")[-1].to_pylist()
    assert good - bad == pytest.approx(2 * first.rows["weight"][0].as_py())


def test_the_baseline_of_onsets_is_free_beside_other_tiers():
    words = pt.tier(pt.tier(EXAMPLES / "turkish.txt", "onset"), "vowels")
    _, *baseline = weighed(words, {"tier": ["vowels"], "factor": ["a e"]})
    assert all(row["observed"] == pytest.approx(row["expected"], abs=0.1) for row in baseline)


def test_what_the_baseline_says_is_not_tested(caplog):
    row, *_ = weighed(independent(0), ["[+high]"])
    assert (row["weight"], row["p"]) == (0, None) and "--baseline none" in caplog.text


def test_counts_are_repeats_for_the_weights_but_no_new_evidence(caplog):
    caplog.set_level("INFO")
    forms = [word for word in independent(0, 300) if "e a" not in word or len(word) == 3]
    once, repeated = (weighed(each, ["e a"], sigma=1000)[0] for each in (forms, forms * 9))
    assert repeated["p"] < once["p"] < 0.01 and "effective" not in caplog.text
    counted = weighed({"form": forms, "count": [9] * len(forms)}, ["e a"], sigma=1000)[0]
    assert f"effective number, {len(forms)} rows" in caplog.text
    for name in ("weight", "observed", "expected"):
        assert counted[name] == pytest.approx(repeated[name])
    for name in ("se", "lr", "p"):
        assert counted[name] == pytest.approx(once[name], rel=0.02)


def test_p_is_calibrated_under_token_counts():
    zipf, constraints = 200_000 // np.arange(1, 301), ["a a", "[+high] []", "a e", "[α] [α]"]
    lexicons = ({"form": independent(seed, 300), "count": zipf} for seed in range(15))
    p = [row["p"] for words in lexicons for row in weighed(words, constraints)[:4]]
    assert np.mean(np.array(p) < 0.05) <= 0.1


@pytest.mark.parametrize("factor", ["ae", "# a", "V V", "{a x} e", "[+high,+low] a", "a ."])
def test_a_constraint_that_cannot_match_is_refused(factor):
    with pytest.raises(pt.DataError):
        weighed(["a . e", "i o u"], [factor])


def test_a_star_or_a_repeat_changes_nothing():
    words, plain = independent(0, 200), ["[+high] [+high]", "{a e} o", "a i"]
    starred = ["*[+high] [+high]", "* {a e} o", "*a i", "a i"]
    assert weighed(words, {"tier": ["tier:all"] * 4, "factor": starred}) == weighed(words, plain)


def test_a_segment_that_is_a_star_means_itself():
    assert weighed(["* a", "a a *"], ["* a"])[0]["factor"] == "* a"


def test_csv_is_known_by_its_ending(tmp_path):
    for name in ("c.csv", "c.txt"):
        (tmp_path / name).write_text('factor,name\n"[+high,+back] a",mine\n')
    assert weighed(independent(0, 50), tmp_path / "c.csv")[0]["factor"] == "[+high,+back] a"
    with pytest.raises(pt.DataError, match="looks like CSV"):
        weighed(independent(0, 50), tmp_path / "c.txt")


def test_constraints_from_a_pipe_serve_every_resample(sh):
    result = sh(
        f"pt-learn {EXAMPLES / 'turkish.txt'} --model maxent --stability 3 "
        "--constraints <(printf '[+syll] [+syll]\\n[+back,+high] a\\n') | grep -v '^##'"
    )
    assert result.rows[0]["stability"] == "1"

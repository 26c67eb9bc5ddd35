"""The second tutorial runs as typed, on the real file, and finds what it says."""

import csv
import re
import shutil

from helpers import public, shell
from helpers.pages import MANUAL, examples

PAGE = MANUAL / "phonotools-experiment.7.rst"


def test_the_experiment(tmp_path):
    shutil.copy(public("CUNY-CL/wikipron/data/scrape/tsv/kat_geor_broad.tsv"), tmp_path)
    result = shell("\n".join(examples(PAGE)), tmp_path)

    def rows(name):
        return list(
            csv.DictReader((tmp_path / name).read_text("utf-8").splitlines(), delimiter="\t")
        )

    stimuli = rows("stimuli.tsv")
    assert [row["condition"] for row in stimuli] == ["low", "high"] * 30
    assert not {row["form"] for row in stimuli} & {row["form"] for row in rows("words.tsv")}
    d = {name: float(d) for name, d in re.findall(r"pt-match: (\w+): .* d = ([\d.]+)", result.err)}
    assert d.pop("bigram") > 2
    assert max(d.values()) <= 0.1

    found = {row["model"]: row for row in rows("results.tsv") if row["metric"] == "pearson"}
    assert {row["n"] for row in found.values()} == {"60"}
    assert 0.6 < float(found["bigram"]["value"]) < float(found["(ceiling)"]["value"])
    for other in ("positional", "density"):
        assert abs(float(found[other]["value"])) < 0.3
        assert float(found[f"{other} - bigram"]["high"]) < 0
    partial = {(row["model"], row["metric"]): float(row["value"]) for row in rows("partial.tsv")}
    assert partial["bigram", "added-r2"] > 0.4
    assert r"\begin{tabular}" in (tmp_path / "results.tex").read_text("utf-8")

"""The tutorial runs as typed, on the real file, and prints what it says."""

import shutil

import pytest
from helpers import EXAMPLES, public, shell
from helpers.pages import MANUAL, examples, outputs, prose

PAGE = MANUAL / "phonotools-tutorial.7.rst"


def test_the_tutorial(tmp_path):
    pytest.importorskip("matplotlib")
    shutil.copy(public("CUNY-CL/wikipron/data/scrape/tsv/tur_latn_broad.tsv"), tmp_path)
    shutil.copy(EXAMPLES / "turkish-nonce.tsv", tmp_path)
    result = shell("\n".join(examples(PAGE)), tmp_path)
    page = prose(PAGE)

    def rows(name):
        return [line.split("\t") for line in (tmp_path / name).read_text("utf-8").splitlines()[1:]]

    assert " ".join(outputs(PAGE)[0].split()) in " ".join(result.out.split())
    assert "kept a e i o u y ø ɯ" in result.err
    assert "Rare: 58 segments" in result.out
    assert f"keeps {len(rows('words.tsv')):,} rows" in page
    assert round(5 * len(rows("exceptions.tsv")) / len(rows("words.tsv"))) == 2
    assert f"right on {float(rows('default.tsv')[0][2]) * 64:.0f} of the 64" in page
    accuracy = {row[0]: float(row[2]) for row in rows("results.tsv") if row[1] == "accuracy"}
    assert max(accuracy, key=accuracy.get) == "filter-theta-0.5"
    assert accuracy["(selected)"] < accuracy["filter-theta-0.5"]
    assert [row[2] for row in rows("stimuli.tsv")] == ["licit", "illicit"] * 20
    for name in ("sweep", "harmony", "ratios"):
        assert (tmp_path / f"{name}.pdf").read_bytes().startswith(b"%PDF")

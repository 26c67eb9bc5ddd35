"""pt-show's pictures: what they hold, that labels keep apart, and that the bytes repeat."""

from itertools import combinations

import numpy as np
import pyarrow as pa
import pytest
from helpers import EXAMPLES
from helpers.samples import AWKWARD, RATED

import phonotools as pt
from phonotools.evaluation.evaluate import evaluate
from phonotools.reports.show import show

matplotlib = pytest.importorskip("matplotlib")


def turkish():
    return pt.learn(pt.tier(EXAMPLES / "turkish.txt", "vowels"), theta_max=0.3)


def crowded():
    """Words of 48 segments, some of them wide."""
    segments = [letter + mark for letter in "ptkbdmnwaeiu" for mark in ("", "ː", "ʲ", "ʷː")]
    return [" ".join(segments)]


def judged():
    draw = np.random.default_rng(0)
    rating = draw.random(40)
    return pa.table(
        {
            "form": [" ".join(draw.choice(list("ptkaɯʃ$_"), 5)) for _ in rating],
            "rating": rating,
            "$kind$": ["_a", "$b$"] * 20,
            "score:$x_1$": np.round(rating * 2) / 2,
            "score:m-theta-0.1": rating + draw.random(40),
            "score:m-theta-0.5": rating + draw.random(40),
        }
    )


def results():
    return evaluate(judged(), "rating", bootstrap=30, metric="spearman")


def drawn_texts(figure):
    """Each text that is drawn, with its box."""
    found = []
    draw = matplotlib.text.Text.draw

    def record(text, renderer):
        if text.get_visible() and text.get_text():
            found.append((text, matplotlib.text.Text.get_window_extent(text, renderer)))
        draw(text, renderer)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(matplotlib.text.Text, "draw", record)
        figure.canvas.draw()
    return found


REPORTS = {
    "matrix": lambda: show(pt.learn(crowded())),
    "awkward": lambda: show(pt.learn([" ".join([*AWKWARD, "$a$", "$$"])], edges=True)),
    "ratio": lambda: show(turkish(), "ratio"),
    "weights": lambda: show(pt.learn(["p a t", "t a k"], "ngram", k=3)),
    "inventory": lambda: show(crowded()),
    "ratings": lambda: show(judged(), gold="rating", group="$kind$"),
    "names": lambda: show(judged(), gold="rating", score="$x_1$", labels=True),
    "labels": lambda: show(judged(), gold="$kind$", positive="_a"),
    "intervals": lambda: show(results(), "intervals"),
    "curve": lambda: show(results()),
}


@pytest.mark.parametrize("name", REPORTS)
def test_labels_are_plain_text_inside_the_picture_and_apart(name):
    figure = REPORTS[name]().figure()
    texts = drawn_texts(figure)
    assert len(texts) > 5
    for text, box in texts:
        assert not text.get_parse_math(), text
        assert all(figure.bbox.padded(1).contains(*corner) for corner in box.corners()), text
    for (a, box_a), (b, box_b) in combinations(texts, 2):
        assert not box_a.padded(-0.5).overlaps(box_b.padded(-0.5)), (a, b)


def test_the_statuses_differ_in_greyscale():
    figure = show(turkish()).figure()
    figure.canvas.draw()
    grey = np.asarray(figure.canvas.buffer_rgba())[::-1, :, :3] @ [0.299, 0.587, 0.114]
    shades = {}
    for down, row in enumerate(show(turkish(), "matrix").table().to_pylist()):
        for across, status in enumerate(list(row.values())[1:]):
            x, y = figure.axes[0].transData.transform((across + 0.2, down + 0.5))
            shades.setdefault(status, set()).add(round(grey[int(y), int(x)]))
    (licit,), (exception,), (gap,) = (
        shades[status] for status in ("licit", "attested but banned", "unattested")
    )
    assert licit + 40 < exception < gap - 40


def test_a_scatter_plot_has_the_items_and_their_line():
    axes = show(RATED, gold="rating", by="form").figure().axes[0]
    points, line = (each.get_xydata() for each in axes.lines)
    assert points.tolist() == [[-1, 4.5], [-3.5, 1], [-2, 2]]
    assert line[:, 1] == pytest.approx(np.polyval(np.polyfit(*points.T, 1), line[:, 0]))
    assert "ρ = 1.00, n = 3" in axes.get_title("left")


def test_intervals_are_drawn_where_they_are():
    rows = results().to_pylist()
    axes = show(results(), "intervals").figure().axes[0]
    bars = [list(line.get_xdata()) for line in axes.lines[::2]]
    assert bars == [[row["low"], row["high"]] for row in rows if row["kind"] == "model"]


def test_a_learning_curve_has_the_mean_of_the_samples():
    table = {"size": [100, 10, 10], "model": ["m"] * 3, "metric": ["f1"] * 3, "value": [9, 2, 4]}
    (line,) = show(table).figure().axes[0].lines
    assert line.get_xydata().tolist() == [[10, 3], [100, 9]]


def test_a_character_that_the_font_lacks_is_named(caplog):
    figure = show(["ɯ ʃ t͡ʃ ã ˥ 語"]).figure()
    labels = {label.get_text() for label in figure.axes[0].get_xticklabels()}
    assert labels == {"ɯ", "ʃ", "t͡ʃ", "ã", "˥", "‹U+8A9E›"}
    assert "the font lacks 語" in caplog.text


@pytest.mark.parametrize(
    ("to", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")]
)
def test_the_same_input_gives_the_same_bytes(to, start, tmp_path, monkeypatch):
    show(turkish()).write(tmp_path / f"a.{to}")
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1")
    with matplotlib.rc_context({"font.size": 20, "savefig.facecolor": "red"}):
        show(turkish()).write(tmp_path / "b", to)
    data = (tmp_path / "b").read_bytes()
    assert data == (tmp_path / f"a.{to}").read_bytes()
    assert data.startswith(start)


def test_svg_is_well_formed_whatever_the_segments(tmp_path):
    from xml.etree import ElementTree

    show(["< & --> ]]> <b> --"]).write(tmp_path / "a.svg")
    tags = {each.tag.partition("}")[2] for each in ElementTree.parse(tmp_path / "a.svg").iter()}
    assert "path" in tags
    assert "b" not in tags


def test_without_matplotlib(sh):
    hide = "import sys; sys.modules['matplotlib'] = None; from phonotools.cli.show import main"
    script = f'PYTHONPATH={EXAMPLES.parent.parent} python -c "{hide}; main()"'
    assert "Size" in sh(script, "p a\n").out
    message = sh(f"{script} -o a.png", "p a\n", status=2).err
    assert message == "pt-show: pictures need matplotlib; run: pip install matplotlib\n"


def test_the_largest_weights_are_drawn_whichever_their_sign():
    weights = [-9, *np.linspace(0.1, 5, 50)]
    rows = pa.table({"factor": [f"p t s{n}" for n in range(51)], "weight": weights})
    drawn = [bar.get_width() for bar in show(rows, "rows").figure().axes[0].patches]
    assert drawn == pytest.approx([*weights[:-40:-1], -9])


def test_each_label_has_its_shares_of_the_statuses():
    table = {"form": list("ptkbd"), "ok": list("nnnny"), "score:g": [0, 0, 0, 1, 1]}
    bars = show(table, gold="ok", positive="y").figure().axes[0].patches
    assert [bar.get_height() for bar in bars] == [25, 100, 75, 0]


def test_a_heat_map_has_the_first_segment_down():
    rows = pa.table({"factor": ["p a", "a a"], "weight": [3, 1]})
    (mesh, *_) = show(rows, segments="p a").figure().axes[0].collections
    assert mesh.get_array().tolist() == [[0, 3], [0, 1]]

"""Write one of the benchmark's inputs: inputs.py NAME FOLDER DATA. All of them are seeded."""

import sys
from pathlib import Path

import numpy as np
import pyarrow as pa

import phonotools as pt

TELL = "hutengdai/exception-filtering-phonotactic-learner/data/turkish/TurkishLearningData.txt"
PLAIN = "p t k b d ɡ m n ŋ f s ʃ x v z ʒ l r j w".split()  # noqa: SIM905
VOWELS = "a e i o u".split()  # noqa: SIM905


def language(random, words, syllables=(1, 4), segments=25):
    """Words of a made-up language, with skewed frequencies, gaps and a few clusters."""
    marks = [each + creak for creak in ("", "̰") for each in ("", "ʷ", "ʲ", "ː", "ˤ", "ʰ")]
    consonants = [c + mark for mark in marks for c in PLAIN][: segments * 4 // 5]
    marks = ("", "ː", "̃", "̰", "̤", "̃ː")
    qualities = VOWELS + ["y", "ø", "ɛ", "ɔ", "ɯ"] * (segments > 150)
    vowels = [v + mark for mark in marks for v in qualities][: segments // 5]
    clusters = [f"{first} {second}" for first in "ptkfs" for second in "lrw"]

    def draw(choices, size):
        weights = 1 / (2 + random.permutation(len(choices)))
        return np.array(choices, object)[
            random.choice(len(choices), size, p=weights / weights.sum())
        ]

    lengths = random.integers(syllables[0], syllables[1] + 1, words)
    size = lengths.sum()
    codas = [""] * 12 + [" " + each for each in consonants[6:12]]
    parts = (
        draw(consonants + clusters, size) + " " + draw(vowels, size) + draw(codas, size)
    ).tolist()
    ends = np.cumsum(lengths).tolist()
    return [" ".join(parts[start:end]) for start, end in zip([0, *ends], ends, strict=False)]


def compounds(random, data, words):
    """A Turkish word and the first half of another: 26 bytes a word, and few of them repeat."""
    lexicon = (data / TELL).read_text(encoding="utf-8").splitlines()
    halves = [" " + " ".join(word.split()[: len(word.split()) // 2 + 1]) for word in lexicon]
    heads, tails = (random.choice(np.array(each, object), words) for each in (lexicon, halves))
    return (heads + tails).tolist()


def columns(name, data):
    random = np.random.default_rng(0)
    if name == "cmudict":
        return pt.read(data / "cmusphinx/cmudict/cmudict.dict", "cmudict")
    if name == "english":
        common = {"only": data / "en-wl/wordlist/alt12dicts/2of4brif.txt", "first_variant": True}
        return pt.read(data / "cmusphinx/cmudict/cmudict.dict", "cmudict", strip="stress", **common)
    if name == "nonce":
        english = columns("english", data)
        models = [pt.learn(english, model) for model in ("ngram", "neighbours", "positional")]
        drawn = (
            pt.generate(models[0], length=n, number=5000, exclude=english) for n in range(4, 8)
        )
        return pt.score(pa.concat_tables(drawn), models)
    if name == "many-ratings":
        ratings, *noise = random.normal(size=(3, 20_000))
        return {"rating": ratings, "score:a": ratings + noise[0], "score:b": ratings + noise[1]}
    if name == "yoruba":
        path = data / "CUNY-CL/wikipron/data/scrape/tsv/yor_latn_broad.tsv"
        return {"form": pt.read(path, "wikipron", strip="tone")["form"]}
    if name == "ratings":
        ratings = random.normal(size=100)
        return {"rating": ratings, "score:g": ratings + random.normal(size=100)}
    if name.startswith("turkish-"):
        return {"form": compounds(random, data, int(name.partition("-")[2]))}
    if name == "wide":
        extra = {f"note{i}": random.integers(0, 1000, 20_000) for i in range(100)}
        return {"form": language(random, 20_000), **extra}
    shapes = {
        "small": {"words": 2_000},
        "medium": {"words": 100_000, "syllables": (3, 5)},
        "million": {"words": 1_000_000, "syllables": (3, 5)},
        "150-segments": {"words": 20_000, "segments": 150},
        "300-segments": {"words": 20_000, "segments": 300},
        "long-words": {"words": 20_000, "syllables": (10, 20)},
    }
    return {"form": language(random, **shapes[name])}


def main(name, folder, data):
    table = pa.table(columns(name, Path(data)))
    if name in ("small", "medium", "million", "150-segments", "long-words", "wide", "yoruba"):
        table = table.append_column("rating", [np.random.default_rng(1).integers(1, 8, len(table))])
    for to in ("arrow", "tsv"):
        pt.write_table(table, Path(folder, f"{name}.{to}"), to)


if __name__ == "__main__":
    main(*sys.argv[1:])

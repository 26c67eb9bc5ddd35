"""The speed targets, as ratios of wall times taken side by side."""

import shutil
from typing import NamedTuple

from tabulate import tabulate
from timing import FLOOR, medians, need, prepare, run

AWK = "mawk" if shutil.which("mawk") else "awk"
AWK_LOOP = f"""{AWK} '
BEGIN {{ split("a e i o u y ø ɯ", v, " "); for (i in v) {{ vowel[v[i]]; vowel[v[i] ":"] }} }}
{{ tier = ""; for (i = 1; i <= NF; i++) if ($i in vowel) tier = tier " " $i; count[tier]++ }}
END {{ for (tier in count) print count[tier], tier }}' turkish-5000000.tsv"""
YARDSTICKS = {"floors": FLOOR, AWK: AWK_LOOP}
MAX_STREAM_MEGABYTES = 300

TELL = "$DAI/turkish/TurkishLearningData.txt"
ENGLISH = "$DAI/english/EnglishLearningData.txt"
QUECHUA = "--features $BUFIA/quechua/quechua_features.txt $BUFIA/quechua/quechua.txt"
CMUDICT = "pt-read --from cmudict $DATA/cmusphinx/cmudict/cmudict.dict"
MAXENT = "pt-learn --model maxent -k 3"
WARGAMAY = (
    "features=$GG/wargamay/Features.txt; pt-tier all $GG/wargamay/LearningData.txt"
    f" | pt-tier vowels --features $features | {MAXENT} --max-constraints 100 --features $features"
)
ITALIAN = "$DATA/CUNY-CL/wikipron/data/scrape/tsv/ita_latn_broad.tsv"


class Target(NamedTuple):
    command: str
    most: float
    unit: str = "floors"


TARGETS = {
    "gaps": Target("pt-learn english.tsv", 4),
    "count": Target(f"pt-count {TELL}", 3),
    "sketch": Target(f"pt-sketch --from wikipron {ITALIAN}", 40),
    "filter-turkish": Target(f"pt-tier vowels {TELL} | pt-learn --theta-max 0.5", 3),
    "filter-english": Target(f"pt-learn --model filter {ENGLISH}", 2),
    "filter-polish": Target("pt-learn --model filter $DAI/polish/PolsihLearningData.txt", 2),
    "learn-5-million": Target("pt-tier vowels turkish-5000000.tsv | pt-learn", 0.5, AWK),
    "score-5-million": Target("pt-score vowels.g -i turkish-5000000.tsv", 0.6, AWK),
    "syllabify": Target("pt-syllabify cmudict.tsv", 3.3),
    "swg": Target(f"{CMUDICT} | pt-syllabify | pt-learn --model swg", 8),
    "maxent-english": Target(f"{MAXENT} --features $DAI/english/EnglishFeatures.txt {ENGLISH}", 12),
    "maxent-turkish": Target(
        f"pt-tier vowels {TELL} | {MAXENT} --theta-max 0.7 "
        "--features $DAI/turkish/TurkishFeatures.txt",
        40,
    ),
    "gain": Target(f"{MAXENT} --search gain --max-constraints 300 english.tsv", 30),
    "wargamay-gain": Target(f"{WARGAMAY} --search gain", 100),
    "wargamay-accuracy": Target(WARGAMAY, 300),
    "loglinear": Target("pt-learn --model loglinear english-40000.tsv", 20),
    "loglinear-150": Target("pt-learn --model loglinear 150-segments.tsv", 25),
    "loglinear-300": Target("pt-learn --model loglinear 300-segments.tsv", 100),
    "bufia-2": Target(f"pt-learn --model bufia -k 2 --max-features 3 {QUECHUA}", 5),
    "bufia-3": Target(f"pt-learn --model bufia -k 3 --max-features 2 {QUECHUA}", 40),
    "precedence": Target(f"pt-learn --model attested --relation precedence {TELL}", 4),
    "auto": Target(f"pt-tier auto {TELL}", 20),
    **{
        model: Target(
            f"pt-learn --model {model} turkish-18000.tsv > {model}.g; "
            f"pt-score {model}.g -i turkish-200000.tsv",
            6,
        )
        for model in ("ngram", "positional")
    },
    "bootstrap": Target("pt-eval --gold rating --bootstrap 10000 ratings.tsv", 10),
    "bootstrap-large": Target("pt-eval --gold rating --bootstrap 2000 many-ratings.tsv", 60),
    "gen": Target("pt-gen --length 8 -n 100000 pairs.g", 8),
    "gen-like": Target("pt-gen loglinear.g --like english-1000.tsv --exclude english.tsv", 20),
    "match": Target(
        "pt-match --contrast neighbours --match length,ngram,positional -n 100 nonce.tsv", 15
    ),
    "help": Target("pt-learn --help", 1),
}


def report(names, peers, rounds):
    """Print each target's ratio, and say whether all were met. `peers` maps names to commands."""
    need("turkish-5000000", "turkish-200000", "turkish-18000", "cmudict", "english", "nonce")
    need("ratings", "many-ratings", "150-segments", "300-segments")
    prepare("pt-learn --model loglinear english.tsv > loglinear.g")
    prepare("awk 'NR == 1 || NR % 42 == 0 && n++ < 1000' english.tsv > english-1000.tsv")
    prepare(f"pt-tier vowels {TELL} | pt-learn --theta-max 0.5 > vowels.g")
    prepare(f"pt-learn --model filter {TELL} > pairs.g")
    prepare("awk 'NR == 1 || NR % 3 == 0 && n++ < 40000' cmudict.tsv > english-40000.tsv")
    rows, met = [], True
    for name in names or TARGETS:
        command, most, unit = TARGETS[name]
        ours, yardstick = medians([command, YARDSTICKS[unit]], rounds)
        ratio = ours.seconds / yardstick.seconds
        fits = unit == "floors" or ours.megabytes <= MAX_STREAM_MEGABYTES
        verdict = ours.error or yardstick.error or ("met" if ratio <= most and fits else "MISSED")
        met &= verdict == "met"
        against = _against(run(peers[name]), ours) if name in peers else ""
        rows.append([name, ours.seconds, ours.megabytes, ratio, most, unit, verdict, against])
    headers = ["job", "seconds", "MB", "ratio", "target", "unit", "", "peer" if peers else ""]
    print(tabulate(rows, headers, floatfmt=["", ".2f", ".0f", ".2f", "g"]))
    return met


def _against(peer, ours):
    return peer.error or f"{peer.seconds:.1f} s, {peer.seconds / ours.seconds:.1f}× ours"

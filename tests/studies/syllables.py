"""How many words pt-syllabify divides as other people's lists do: syllables.py DATA [MORE].

French, Italian and Korean are in DATA. The other lists are scored if a folder MORE is given, with
copies of WuggyCode/wuggy_language_plugin_data and open-dict-data/ipa-dict under those names.

Each list is put into IPA. A word counts once, and only if its syllables spell it and have one vowel
or diphthong each. `like` learns from 500 of the words, and is tested on the others.
"""

import logging
import random
import re
import sys
from pathlib import Path
from unicodedata import normalize

import pyarrow as pa

import phonotools as pt

WUGGY = "WuggyCode/wuggy_language_plugin_data/{0}/{0}.txt"
IPA_DICT = "open-dict-data/ipa-dict/data/{}.txt"
KOREAN = "CUNY-CL/wikipron/data/scrape/tsv/kor_hang_narrow.tsv"
VOWELS = "aeiouyæɑɒɔəɛɤɪøœʉʊ"
EXAMPLES = 500

ESTONIAN = "[aeiouæɤyø]"
# language: (its file, what is one segment besides a letter, rewritings in order)
LISTS = {
    "french": (
        WUGGY.format("phonetic_french"),
        "",
        "R>ʁ E>ɛ @>ɑ̃ O>ɔ Z>ʒ 5>ɛ̃ §>ɔ̃ S>ʃ °>ə 9>œ 2>ø 8>ɥ N>ɲ G>ŋ 1>œ̃",
    ),
    "italian": (
        WUGGY.format("phonetic_italian"),
        "",
        "E>ɛ O>ɔ c>t͡ʃ g>d͡ʒ G>ɡ z>d͡z Z>t͡s L>ʎ S>ʃ N>ɲ",
    ),
    "estonian": (
        WUGGY.format("orthographic_estonian"),
        ESTONIAN * 2,
        "ä>æ õ>ɤ ü>y ö>ø š>ʃ ž>ʒ",
    ),
    "serbian": (
        WUGGY.format("orthographic_serbian_latin"),
        "",
        "lj>ʎ nj>ɲ dž>d͡ʒ š>ʃ č>t͡ʃ c>t͡s h>x ć>t͡ɕ ž>ʒ đ>d͡ʑ v>ʋ",
    ),
    "dutch": (IPA_DICT.format("nl"), "ɛi|œy|ɑu|ɔu", "ʤ>d͡ʒ"),
    "spanish": (
        WUGGY.format("orthographic_spanish"),
        "",
        "ch>t͡ʃ h> qu>k c(?=[ei])>θ c>k z>θ g(?=[ei])>χ gu(?=[ei])>g j>χ ll>ʎ ñ>ɲ v>b ü>w y>j "
        "i(?=[aeou])>j u(?=[aeio])>w (?<=[aeo])i>j (?<=[aeo])u>w -x>k-s x>ks r>ɾ ɾɾ|^ɾ>r",
    ),
    "basque": (
        WUGGY.format("orthographic_basque"),
        "[aeou]i|[ae]u",
        "tz|ts>t͡s tx>t͡ʃ z>s x>ʃ r>ɾ ɾɾ>r ll>ʎ [cq]>k tt>c dd>ɟ j>x y>j",
    ),
    "portuguese": (IPA_DICT.format("pt_BR"), "tʃ|dʒ|[aeo]\u0303ʊ\u0303", "y>j"),
}


def divided_words(path, units, rewritings):
    """The list's words, as segments with dots between syllables."""
    lines = normalize("NFC", path.read_text("utf-8")).splitlines()
    rows = [line.split("\t")[:2] for line in lines if "\t" in line]
    if "ipa-dict" in path.parts:
        texts = [normalize("NFD", re.sub("[/'ˈ]", "", sounds)) for _, sounds in rows]
    else:
        texts = [parts for word, parts in rows if re.sub("[-_]", "", parts) == word]
    text = "\n".join(texts)
    for rewriting in rewritings.split():
        text = re.sub(*rewriting.split(">"), text, flags=re.MULTILINE)
    segment = re.compile(f"(?:{units or '(?!)'}|.\u0361.|.)[ː\u0303]*")
    syllable = f"[^{VOWELS}.]*[{VOWELS}]\\S*[^{VOWELS}.]*"
    words = {}
    for word in text.splitlines():
        spaced = " ".join(segment.findall(re.sub("[-_]", ".", word)))
        is_plain = not re.search("[^\\w .\u0303\u0361]|[ãé]", spaced)
        if is_plain and re.fullmatch(f"{syllable}( \\. {syllable})*", spaced):
            words.setdefault(spaced.replace(" . ", " "), normalize("NFC", spaced))
    return list(words.values())


def share_right(words, **options):
    forms = pa.table({"form": [word.replace(" . ", " ") for word in words]})
    ours = pt.syllabify(forms, **options)["syllables"].to_pylist()
    return sum(a == b for a, b in zip(ours, words, strict=True)) / len(words), len(words)


def main(data, more=None):
    logging.disable(logging.WARNING)
    print("model", "metric", "value", "n", sep="\t")
    for language, (path, *notation) in LISTS.items():
        if not (folder := data if language in ("french", "italian") else more):
            continue
        words = divided_words(Path(folder, path), *notation)
        random.Random(0).shuffle(words)
        print(language, "default", *share_right(words), sep="\t")
        print(language, "like", *share_right(words[EXAMPLES:], like=words[:EXAMPLES]), sep="\t")
        print(language, "lexicon", *share_right(words, onsets="lexicon"), sep="\t")
    codas = pt.syllabify(pt.read(Path(data, KOREAN), "wikipron"), long=True)["coda"].to_pylist()
    simple = sum(" " not in coda for coda in codas)
    print("korean", "simple-codas", simple / len(codas), len(codas), sep="\t")


if __name__ == "__main__":
    main(*sys.argv[1:])

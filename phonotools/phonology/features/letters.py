"""The letters of the IPA, laid out as in its charts, and the features of each row and column.

The features are those of Hayes (2009), but for the departures in phonotools-features(7).
"""

Values = dict[str, int]  # one segment's features: 1, -1, or 0 for unspecified


def parse_values(values: str) -> Values:
    """Read values such as `+voice -nasal 0tense`."""
    return {value[1:]: {"+": 1, "-": -1, "0": 0}[value[0]] for value in values.split()}


_DEFAULTS = """-syllabic -long -nasal -spread_glottis -glottalized -labial -round -labiodental
    -dental -coronal -lateral -dorsal -tap -trill -click"""
_APPROXIMANT = "+sonorant +continuant +approximant"
_STOP = "+consonantal -sonorant -continuant -approximant -delayed_release"
_FRICATIVE = "+consonantal -sonorant +continuant -approximant +delayed_release"

# manner: (features, voiceless letters, voiced letters)
_MANNERS = {
    "stop": (_STOP, "ptʈȶckqʡʔ", "bdɖȡɟɡɢ"),
    "implosive": (f"{_STOP} +glottalized", "", "ɓɗᶑʄɠʛ"),
    "click": (f"{_STOP} +click", "ʘǀǃǂǁ", ""),
    "fricative": (_FRICATIVE, "ɸfθsɬʃʂꞎɕçɧxʍχħʜh", "βvðzɮʒʐʑʝɣʁʕʢɦ"),
    "nasal": ("+consonantal +sonorant -continuant -approximant +nasal", "", "mɱnɳȵɲŋɴ"),
    "trill": (f"+consonantal {_APPROXIMANT} +trill", "", "ʙrʀ"),
    "tap": (f"+consonantal {_APPROXIMANT} +tap", "", "ⱱɾɺɽ"),
    "liquid": (f"+consonantal {_APPROXIMANT}", "", "lɫɭȴʎʟ"),
    "glide": (f"-consonantal {_APPROXIMANT}", "", "ʋɹɻjɥɰw"),
}

# Where the body of the tongue is. Only a sound that has its main closure there is also [+dorsal].
PALATAL = "+high -low +front -back"
VELAR = "+high -low -front +back"
UVULAR = "-high -low -front +back"
PHARYNGEAL = "-high +low -front +back"
_ALVEOLAR = "+coronal +anterior -distributed -strident"
POSTALVEOLAR = "+coronal -anterior +distributed -strident"

# (where the closure is, features, letters). Letters with the same closure are homorganic.
_PLACES = (
    ("lips", "+labial", "pbɓʘɸβmʙ"),
    ("lips", "+labial +labiodental", "fvɱⱱʋ"),
    ("ridge", f"{_ALVEOLAR} +distributed +dental", "θðǀ"),
    ("ridge", _ALVEOLAR, "tdɗǃǁszɬɮnrɾɺl"),
    ("ridge", f"{_ALVEOLAR} {UVULAR}", "ɫ"),
    ("ridge", POSTALVEOLAR, "ʃʒɹ"),
    ("ridge", f"{POSTALVEOLAR} -distributed", "ʈɖᶑʂʐꞎɳɽɭɻ"),
    ("ridge", f"{_ALVEOLAR} +distributed {PALATAL}", "ȶȡɕʑȵȴ"),
    ("ridge", f"{POSTALVEOLAR} +dorsal +high -low", "ɧ"),
    ("palate", f"{POSTALVEOLAR} +dorsal {PALATAL}", "cɟʄǂçʝɲʎ"),
    ("palate", f"+dorsal {PALATAL} +tense", "jɥ"),
    ("velum", "+dorsal +high -low", "kɡɠxɣŋʟ"),
    ("velum", f"+dorsal {VELAR} +tense", "ɰwʍ"),
    ("uvula", f"+dorsal {UVULAR}", "qɢʛχʁɴʀ"),
    ("pharynx", PHARYNGEAL, "ħʕ"),
    ("pharynx", f"{PHARYNGEAL} +glottalized", "ʡʜʢ"),
    ("glottis", "+glottalized", "ʔ"),
    ("glottis", "-consonantal +spread_glottis", "hɦ"),
)

CENTRAL = "-front +back +central"
# Each row has the front, central and back vowels, unrounded then rounded; a dot is a gap.
_HEIGHTS = (
    ("+high -low +tense +atr", "iy ɨʉ ɯu"),
    ("+high -low -tense -atr", "ɪʏ ᵻᵿ .ʊ"),
    ("-high -low +tense +atr", "eø ɘɵ ɤo"),
    ("-high -low -tense -atr", "ɛœ ɜɞ ʌɔ"),
    ("-high -low -tense -atr +reduced", ".. ə. .."),
    ("-high +low -tense -atr +reduced", ".. ɐ. .."),
    ("-high +low -atr", "æɶ a. ɑɒ"),
)
_BACKNESS = ("+front -back -central", CENTRAL, "-front +back -central")
_VOWEL = f"+syllabic -consonantal {_APPROXIMANT} +voice +dorsal -stress -reduced -diphthong"

_EXTRAS = (
    ("+strident", "szʃʒʂʐɕʑɧ"),
    ("+lateral", "ǁɬɮꞎɺlɫɭȴʎʟ"),
    ("+labial +round", "wʍɥ"),
    ("-consonantal +spread_glottis", "ʍ"),
)


def _letters() -> dict[str, Values]:
    chart: dict[str, Values] = {}
    for manner, voiceless, voiced in _MANNERS.values():
        for voice, letters in (("-voice", voiceless), ("+voice", voiced)):
            chart |= {letter: parse_values(f"{_DEFAULTS} {manner} {voice}") for letter in letters}
    for *_, values, letters in (*_PLACES, *_EXTRAS):
        for letter in letters:
            chart[letter] |= parse_values(values)
    for height, row in _HEIGHTS:
        for backness, pair in zip(_BACKNESS, row.split(), strict=True):
            for lips, letter in zip(("", "+labial +round"), pair, strict=True):
                chart[letter] = parse_values(f"{_DEFAULTS} {_VOWEL} {height} {backness} {lips}")
    del chart["."]
    # The apical vowels of Sinologists.
    for letter, vowel, anterior in ("ɿɨ+", "ʅɨ-", "ʮʉ+", "ʯʉ-"):
        chart[letter] = chart[vowel] | parse_values(f"{_ALVEOLAR} {anterior}anterior")
    return chart


LETTERS = _letters()
MANNER = {letter: name for name, (_, *rows) in _MANNERS.items() for letter in "".join(rows)}
CLOSURE = {letter: closure for closure, _, letters in _PLACES for letter in letters}

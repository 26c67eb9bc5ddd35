"""Where a segment stands in the usual charts of consonants and vowels."""

from phonotools.phonology.features import arpabet, ipa
from phonotools.phonology.features.letters import Values, parse_values

MANNERS = (
    "plosive", "implosive", "click", "affricate", "fricative", "lateral fricative", "nasal",
    "trill", "tap", "lateral", "approximant",
)  # fmt: skip
PLACES = (
    "bilabial", "labiodental", "dental", "alveolar", "postalveolar", "retroflex",
    "alveolo-palatal", "palatal", "velar", "labial-velar", "uvular", "pharyngeal", "glottal",
)  # fmt: skip
HEIGHTS = ("close", "near-close", "close-mid", "mid", "open-mid", "near-open", "open")
BACKNESSES = ("front", "central", "back")
DIPHTHONG = "diphthong"

# In each list the first entry that fits decides: some letters, or some feature values.
_MANNERS = (
    ("click", "+click"), ("implosive", "ɓɗᶑʄɠʛ"), ("affricate", "-continuant +delayed_release"),
    ("plosive", "-continuant -sonorant"), ("nasal", "-continuant"), ("trill", "+trill"),
    ("tap", "+tap"), ("lateral fricative", "-sonorant +lateral"), ("fricative", "-sonorant"),
    ("lateral", "+lateral"), ("approximant", "+sonorant"),
)  # fmt: skip
_PLACES = (
    ("palatal", "jɥ"), ("labial-velar", "+labial +dorsal"), ("labiodental", "+labiodental"),
    ("bilabial", "+labial"), ("dental", "+dental"), ("alveolo-palatal", "ɕʑȶȡȵȴ"),
    ("palatal", "+coronal +dorsal"), ("alveolar", "ɹ"), ("alveolar", "+anterior"),
    ("retroflex", "-distributed"), ("postalveolar", "+coronal"), ("uvular", "qɢʛχʁɴʀ"),
    ("palatal", "+dorsal -consonantal +front"), ("velar", "+dorsal"), ("pharyngeal", "ħʕʡʜʢ"),
    ("glottal", "-dorsal"),
)  # fmt: skip
_HEIGHTS = (
    (DIPHTHONG, "+diphthong"), ("near-close", "ɪʏʊᵻᵿ"), ("close", "+high"), ("near-open", "æɐ"),
    ("open", "+low"), ("mid", "ə"), ("close-mid", "eøɘɵɤo"), ("open-mid", "-high"),
)  # fmt: skip
_BACKNESSES = (("front", "+front"), ("central", "+central"), ("back", "+back"))


def articulation(segment: str, notation: str = "ipa") -> tuple[str, str] | None:
    """A consonant's manner and place, or a vowel's height (or DIPHTHONG) and backness."""
    if notation == "arpabet":
        segment = arpabet.IN_IPA.get(segment.rstrip("012"), "")
    features, spelt = ipa.features_of(segment) or {}, ipa.respell(segment)
    if "syllabic" not in features:
        return None
    lists = (_HEIGHTS, _BACKNESSES) if "central" in features else (_MANNERS, _PLACES)
    row, column = (next(n for n, test in each if _fits(test, spelt, features)) for each in lists)
    return row, column


def _fits(test: str, spelt: str, features: Values) -> bool:
    if test[0] in "+-":
        return parse_values(test).items() <= features.items()
    return any(letter in spelt for letter in test)

"""Features for ARPABET, the notation of the CMU Pronouncing Dictionary.

The system is the kind that Hayes & Wilson (2008) use for English phonotactics: place, nasality
and laterality are privative, and a feature is left out where English has no contrast in it, so
only obstruents have [voice] and [continuant]. No phone is [+long]: [tense] does that work.
"""

from phonotools.phonology.features.letters import Values, parse_values

NAMES = (
    "syllabic", "consonantal", "approximant", "sonorant", "continuant", "nasal", "voice",
    "spread_glottis", "glottalized", "labial", "coronal", "anterior", "strident", "lateral", "tap",
    "dorsal", "high", "low", "back", "round", "tense", "diphthong", "reduced", "long", "stress",
    "primary", "front",
)  # fmt: skip
PRIVATIVE = (
    "nasal", "lateral", "tap", "labial", "coronal", "dorsal", "spread_glottis", "glottalized",
)  # fmt: skip

_SPELLINGS = """
    AA=ɑ AE=æ AH=ʌ AO=ɔ AW=a͡ʊ AX=ə AXR=ɚ AY=a͡ɪ EH=ɛ ER=ɝ EY=e͡ɪ IH=ɪ IX=ɨ IY=i OW=o͡ʊ
    OY=ɔ͡ɪ UH=ʊ UW=u UX=ʉ B=b CH=t͡ʃ D=d DH=ð DX=ɾ EL=l̩ EM=m̩ EN=n̩ ENG=ŋ̍ F=f G=ɡ HH=h
    HV=ɦ JH=d͡ʒ K=k L=l M=m N=n NG=ŋ NX=ɾ̃ P=p Q=ʔ R=ɹ S=s SH=ʃ T=t TH=θ V=v W=w WH=ʍ Y=j
    Z=z ZH=ʒ
"""
IN_IPA = dict(each.split("=") for each in _SPELLINGS.split())

_OBSTRUENTS = "P B T D K G Q CH JH F V TH DH S Z SH ZH HH HV"
_NASALS = "M N NG NX EM EN ENG"
_LIQUIDS = "L EL DX"
_GLIDES = "R W WH Y"
_VOWELS = "IY IH IX UW UX UH EY EH OW OY AH AX ER AXR AE AA AO AY AW"

# Each row gives values to some phones, and overrides the rows above it.
_ROWS = (
    (f"{_OBSTRUENTS} {_NASALS} {_LIQUIDS} {_GLIDES}", "-syllabic +consonantal -long"),
    (_OBSTRUENTS, "-sonorant -approximant -continuant -voice"),
    (_NASALS, "+sonorant -approximant +nasal"),
    (f"{_LIQUIDS} {_GLIDES} {_VOWELS}", "+sonorant +approximant"),
    (f"{_GLIDES} {_VOWELS}", "-consonantal"),
    ("EM EN ENG EL", "+syllabic"),
    ("F V TH DH S Z SH ZH HH HV", "+continuant"),
    ("B D G JH V DH Z ZH HV", "+voice"),
    ("HH HV WH", "+spread_glottis"),
    ("Q", "+glottalized"),
    ("P B F V M EM W WH", "+labial"),
    ("T D TH DH S Z N NX EN L EL DX", "+coronal +anterior -strident"),
    ("CH JH SH ZH R ER AXR", "+coronal -anterior -strident"),
    ("S Z CH JH SH ZH", "+strident"),
    ("L EL", "+lateral"),
    ("DX NX", "+tap"),
    ("K G NG ENG", "+dorsal"),
    (_VOWELS, "+syllabic -long -high -low +back -round +tense -diphthong -reduced"),
    ("IY IH IX UW UX UH Y W WH", "+high"),
    ("AE AA AO AY AW", "+low"),
    ("IY IH IX UX EY EH AE Y", "-back"),
    ("W WH", "+back"),
    ("UW UX UH OW OY AO AW W WH", "+round"),
    ("IH IX UH EH AH AX AE", "-tense"),
    ("AY AW OY", "+diphthong"),
    ("AX IX AXR", "+reduced"),
)
STRESSES = {"0": "-stress -primary", "1": "+stress +primary", "2": "+stress -primary"}


def _chart() -> dict[str, Values]:
    chart: dict[str, Values] = {}
    for phones, values in _ROWS:
        for phone in phones.split():
            chart.setdefault(phone, {}).update(parse_values(values))
    for features in chart.values():
        if "back" in features:
            features["front"] = -features["back"]
    return chart | {
        phone + digit: features | parse_values(values)
        for phone, features in chart.items()
        if features["syllabic"] > 0
        for digit, values in STRESSES.items()
    }


_CHART = _chart()
SEGMENTS = tuple(_CHART)


def features_of(segment: str) -> Values | None:
    """The features of a phone, with or without a stress digit; None if it is not ARPABET."""
    return dict(_CHART[segment]) if segment in _CHART else None

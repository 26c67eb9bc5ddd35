"""Features for any IPA segment: those of its letters, changed by its diacritics."""

import re
import unicodedata
from typing import NamedTuple

from phonotools.phonology.features import letters as chart
from phonotools.phonology.features.letters import CLOSURE, LETTERS, MANNER, Values, parse_values

NAMES = (
    "syllabic", "consonantal", "sonorant", "continuant", "delayed_release", "approximant", "tap",
    "trill", "click", "nasal", "voice", "spread_glottis", "glottalized", "round", "labial",
    "labiodental", "dental", "coronal", "anterior", "distributed", "strident", "lateral", "dorsal",
    "high", "low", "back", "front", "central", "tense", "atr", "reduced", "long", "stress",
    "primary", "diphthong", "glide_first", "glide_high", "glide_low", "glide_front", "glide_round",
    "tone_high", "tone_low", "tone_extreme", "tone_rising", "tone_falling", "tone_downstep",
)  # fmt: skip

TIES = "\u0361\u035c"
STRESS_MARKS = "ˈˌ"
LENGTH_MARKS = "ː:ˑ"
BOUNDARIES = ".+-=‿‖|#_"

# Pitches from 1 (lowest) to 5, for accents, tone letters and superscript digits.
_PITCHES = {
    "\u030b": "5", "\u0301": "4", "\u0304": "3", "\u0300": "2", "\u030f": "1", "\u0302": "42",
    "\u030c": "24", "\u1dc4": "34", "\u1dc5": "23", "\u1dc6": "32", "\u1dc7": "43",
    "\u1dc8": "242", "\u1dc9": "424",
    **dict(zip("˩˨˧˦˥꜖꜕꜔꜓꜒⁰¹²³⁴⁵⁶⁷⁸⁹", "12345123450123456789", strict=True)),
}  # fmt: skip
TONE_MARKS = "".join(_PITCHES) + "ꜜꜛ↓↑↗↘⁻"
# A tone may be glottalized, breathy or long: ˦ˀ˥, ˧˩̤.
_TONE = re.compile(f"ˀ?(?:[{TONE_MARKS}][ˀːˑ\u0324\u0330]*)+|[0-9]+")

# Other ways to write a letter or a diacritic.
_SPELLINGS = str.maketrans({
    "g": "ɡ", "ʦ": "t͡s", "ʣ": "d͡z", "ʧ": "t͡ʃ", "ʤ": "d͡ʒ", "ʨ": "t͡ɕ", "ʥ": "d͡ʑ", "ꭧ": "ʈ͡ʂ",
    "ꭦ": "ɖ͡ʐ", "ɚ": "ə˞", "ɝ": "ɜ˞", "ɩ": "ɪ", "ɷ": "ʊ", "ǝ": "ə", "ε": "ɛ", "ᴀ": "a",
    "ᴇ": "e\u031e", "’": "ʼ", "ˁ": "ˤ", "↓": "ꜜ", "˔": "\u031d", "˕": "\u031e", "˖": "\u031f",
    "˗": "\u0320",
})  # fmt: skip

# Small letters for a release, a transition or a colouring.
_SUPERSCRIPTS = "ᵊᵃᵄᵅᵉᵋᶦⁱᵒᵓᵘᶷʸᵇᵈᶢᵍᵖᵗᵏᶠᵛᶿᶞˢᶻᶴᶾᶝᶽᶳᶼˣᵡᶹʵ"
# marks: (their effect on a consonant, on a vowel); None where IPA does not put them.
_DIACRITICS: dict[str, tuple[str | None, str | None]] = {
    LENGTH_MARKS: ("+long", "+long"),
    "ʰʱ": ("+spread_glottis", "+spread_glottis"),
    "\u0324": ("+spread_glottis +voice", "+spread_glottis"),  # breathy
    "ʼ'ˀ\u0330": ("+glottalized", "+glottalized"),  # ejective, creaky
    "\u0325\u030a": ("-voice", "-voice"),
    "\u032c": ("+voice", ""),
    "\u0303ⁿᵐᵑᶮᶯᶬᶰ": ("+nasal", "+nasal"),
    "\u0329\u030d": ("+syllabic +consonantal -stress", ""),
    "\u032f\u0311": ("", "-syllabic 0stress 0reduced 0diphthong"),
    "ʷ": ("+round", ""),
    "ᵝ": ("", "+labial"),  # compressed lips
    "ʲ": (chart.PALATAL, ""),
    "ᶣ": (f"{chart.PALATAL} +round", ""),
    "ˠ\u0334": (chart.VELAR, ""),
    "ʶ": (chart.UVULAR, ""),
    "ˤ": (chart.PHARYNGEAL, "-tense -atr"),
    "˞ʳʴ": ("", chart.POSTALVEOLAR),
    "ˡ": ("+lateral", None),
    "\u0348": ("+tense", "+tense"),  # fortis
    "\u0349": ("-tense", "-tense"),  # lenis
    "\u0318": ("", "+tense +atr"),  # advanced tongue root
    "\u0319": ("", "-tense -atr"),
    "\u0308\u033d": (None, chart.CENTRAL),  # centralized
    "\u0306": ("", "+reduced"),  # extra short
    "ꜜ": ("", "+tone_downstep"),
    # Finer detail than the features draw, except at the places below.
    "\u031d\u031e\u031f\u0320\u031a\u0339\u031c\u032a\u033a\u033b\u033c": ("", ""),
    "\u0322\u0346\u0347\u034d\u034e\u0351\u0357\u1abd˭ꜛ↑↗↘⁻0123456789": ("", ""),
    _SUPERSCRIPTS: ("", ""),
}
_EFFECTS = {mark: effects for marks, effects in _DIACRITICS.items() for mark in marks}
SEGMENTS = tuple(LETTERS)
DIACRITICS = [mark for mark, effects in _EFFECTS.items() if any(effects)]

_FRICATED = "-sonorant -approximant +delayed_release"
_OPENED = "-consonantal +sonorant +approximant 0delayed_release"
# (mark, the closure or manner of a consonant): its effect there.
_LOCAL_EFFECTS = {
    ("\u032a", "lips"): "+labiodental",
    ("\u032a", "ridge"): "+dental +anterior +distributed",
    ("\u033a", "ridge"): "-distributed",
    ("\u033b", "ridge"): "+distributed",
    ("\u0320", "ridge"): "-anterior +distributed",
    ("\u031f", "velum"): "+front -back",
    ("\u0320", "velum"): "-front +back",
    **{(mark, "stop"): "+delayed_release +strident" for mark in "ˢᶻᶴᶾᶝᶽᶳᶼ"},
    **{(mark, "stop"): "+delayed_release" for mark in "ᶠᵛᶿᶞˣᵡ"},
    **{(mark, "click"): "+voice" for mark in "ᶢᵍ"},
    ("ᵝ", "glide"): "+labial",
    ("\u031e", "fricative"): _OPENED,
    **{("\u031d", manner): _FRICATED for manner in ("trill", "tap", "liquid", "glide")},
}

_PREFIXES = "ˈˌ'ʰʱˀʼⁿᵐᵑᶮᶯᶬᶰꜜꜛ↑ʲʷˤᵇᵈᶢᵍᵖᵗᵏ"
_LETTER = f"[{''.join(LETTERS)}]"
_MARKS = re.escape("".join(_EFFECTS) + "".join(_PITCHES) + STRESS_MARKS + TIES)
_SEGMENT = re.compile(f"([{_PREFIXES}]*)((?:{_LETTER}[{_MARKS}]*){{1,4}})")
_PART = re.compile(f"({_LETTER})([{_MARKS}]*)")


class _Part(NamedTuple):
    """A letter with its diacritics, or several that have been joined."""

    letter: str
    features: Values
    tied: bool = False


def is_tone(token: str) -> bool:
    """Whether a token is a tone by itself: `˧˥`, `⁵⁵`, `55`."""
    return bool(_TONE.fullmatch(token))


def is_prosodic(token: str) -> bool:
    """Whether a token marks only tone, stress or a boundary."""
    rest = token.strip(f"{STRESS_MARKS}{BOUNDARIES}'")
    return is_tone(rest) if rest else bool(token)


def respell(segment: str) -> str:
    """A segment in the chart's own characters, with diacritics apart; `ç` is a letter."""
    return unicodedata.normalize("NFD", segment).replace("c\u0327", "ç").translate(_SPELLINGS)


def features_of(segment: str) -> Values | None:
    """The features of a segment, as +1 and -1; None if it is not one IPA segment.

    A token of tone, stress or boundary marks has no [syllabic]: it is neither vowel nor consonant.
    Nor is a combining diacritic that has lost its letter.
    """
    spelt = respell(segment)
    if is_prosodic(segment) or (segment and all(map(unicodedata.combining, spelt))):
        return tone_features(segment)
    match = _SEGMENT.fullmatch(spelt)
    if not match:
        return None
    prefix, body = match.groups()
    marks = prefix.replace("'", "ˈ")
    parts: list[_Part] = []
    for letter, diacritics in _PART.findall(body):
        part = _modify(letter, diacritics if parts else marks + diacritics)
        if part is None:
            return None
        parts.append(part)
    vocalic = any(part.letter not in MANNER for part in parts)
    features = _join_vowels(parts) if vocalic else _join_consonants(parts)
    if features is None:
        return None
    # Stress and tone belong to the whole segment, wherever they are written.
    features = features | tone_features(marks + body)
    if features["syllabic"] > 0 and set(marks + body) & set(STRESS_MARKS):
        features |= {"stress": 1, "primary": 1 if "ˈ" in marks + body else -1}
    return {name: value for name, value in features.items() if value}


def value_of(segment: str, feature: str) -> int:
    """1 or -1; or 0, if the segment has no such value or is not IPA."""
    return (features_of(segment) or {}).get(feature, 0)


def is_vowel(segment: str) -> bool:
    return value_of(segment, "syllabic") > 0


def _modify(letter: str, marks: str) -> _Part | None:
    features = dict(LETTERS[letter])
    for mark in marks:
        effect = _EFFECTS.get(mark, ("", ""))[letter not in MANNER]
        # Accents on obstruents (š, ć) and the tilde of ñ belong to spellings.
        accent = mark in _PITCHES and unicodedata.combining(mark)
        if accent and features["sonorant"] < 0 and features["syllabic"] < 0:
            return None
        if effect is None or letter + mark == "n\u0303":
            return None
        for kind in (CLOSURE.get(letter, ""), MANNER.get(letter, "")):
            effect = _LOCAL_EFFECTS.get((mark, kind), effect)
        features |= parse_values(effect)
    return _Part(letter, features, any(tie in marks for tie in TIES))


def tone_features(marks: str) -> Values:
    """The features of the tone that these marks write, if any. Digits count as pitches."""
    pitches = "".join(mark if mark.isdecimal() else _PITCHES.get(mark, "") for mark in marks)
    if not pitches:
        return {}
    values = {
        "tone_high": pitches[0] > "3",
        "tone_low": pitches[0] < "3",
        "tone_extreme": not "2" <= pitches[0] <= "4",
        "tone_rising": pitches[-1] > min(pitches),
        "tone_falling": pitches[-1] < max(pitches),
    }
    return {name: 1 if value else -1 for name, value in values.items()}


def _spread(features: Values, parts: list[_Part], names: str) -> Values:
    """`features`, with a plus for each of `names` that is a plus in any part."""
    pluses = (name for name in names.split() for part in parts if part.features.get(name) == 1)
    return features | dict.fromkeys(pluses, 1)


def _join_vowels(parts: list[_Part]) -> Values | None:
    """A vowel, a doubled vowel, or a diphthong, whose nucleus is its first syllabic part."""
    nucleus = next((part for part in parts if part.features["syllabic"] > 0), parts[0])
    if parts[0].letter in MANNER or len(parts) > 3:
        return None
    if any(part.letter in MANNER and part.letter not in "jw" for part in parts):
        return None
    features = _spread(nucleus.features, parts, "long nasal glottalized spread_glottis")
    glides = [part for part in parts if part.letter != nucleus.letter]
    if not glides:
        return features | {"long": 1} if len(parts) > 1 else features
    glide = glides[-1]
    features |= {f"glide_{x}": glide.features[x] for x in ("high", "low", "front", "round")}
    return features | {"diphthong": 1, "glide_first": -1 if nucleus is parts[0] else 1}


def _join_consonants(parts: list[_Part]) -> Values | None:
    """Join letters from the right, so that `ndʒ` is `n` before the affricate `dʒ`."""
    letters = [part.letter for part in parts]
    if len(parts) == 4 and letters[:2] == letters[2:]:
        single = _join_consonants(parts[2:])
        return single and single | {"long": 1}
    features = parts[-1].features
    for first, second in zip(parts[-2::-1], parts[:0:-1], strict=True):
        joined = _join(first, _Part(second.letter, features))
        if joined is None:
            return None
        features = _spread(joined, [first], "long nasal glottalized spread_glottis round")
    return features


def _join(first: _Part, second: _Part) -> Values | None:
    """The one consonant that two letters stand for; None for a cluster or a spelling's digraph."""
    manners = MANNER[first.letter], MANNER[second.letter]
    closures = CLOSURE[first.letter], CLOSURE[second.letter]
    together = first.tied or closures[0] == closures[1]
    same_voice = LETTERS[first.letter]["voice"] == LETTERS[second.letter]["voice"]
    if first.letter == second.letter:
        return second.features | {"long": 1}
    if manners == ("stop", "fricative") and (first.tied or (together and same_voice)):
        return second.features | {"continuant": -1}
    if manners[1] == "click" and closures[0] in ("velum", "uvula"):
        return second.features | {"voice": first.features["voice"]}
    if manners[0] == "nasal" and second.features["sonorant"] < 0:
        labial_velar = first.letter + second.letter in ("mɡ", "ŋm")  # as in mɡb and ŋmɡb
        return second.features if together or labial_velar else None
    double = manners[0] == manners[1] and manners[0] in ("stop", "nasal") and same_voice
    if double and closures == ("velum", "lips"):
        return second.features | parse_values("+dorsal +high -low")
    # A tie says that any other two are one sound: the first, with what the second adds.
    added = "labial coronal dorsal lateral trill strident delayed_release glottalized"
    return _spread(first.features, [second], added) if first.tied else None

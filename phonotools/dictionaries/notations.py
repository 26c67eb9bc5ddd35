"""X-SAMPA, CELEX's DISC and ARPABET, as IPA."""

import re
from collections.abc import Callable

from phonotools.phonology.features import arpabet


def _pairs(text: str) -> dict[str, str]:
    """A table from a symbol and its IPA by turns; a dotted circle carries a diacritic."""
    cells = text.replace("◌", "").split()
    return dict(zip(cells[::2], cells[1::2], strict=True))


# What is not listed is the same in IPA.
_XSAMPA = _pairs(r"""
    g ɡ  A ɑ  B β  C ç  D ð  E ɛ  F ɱ  G ɣ  H ɥ  I ɪ  J ɲ  K ɬ  L ʎ  M ɯ  N ŋ  O ɔ  P ʋ  Q ɒ  R ʁ
    S ʃ  T θ  U ʊ  V ʌ  W ʍ  X χ  Y ʏ  Z ʒ  @ ə  { æ  } ʉ  & ɶ  ? ʔ
    1 ɨ  2 ø  3 ɜ  4 ɾ  5 ɫ  6 ɐ  7 ɤ  8 ɵ  9 œ
    h\ ɦ  j\ ʝ  l\ ɺ  p\ ɸ  r\ ɹ  s\ ɕ  v\ ʋ  x\ ɧ  z\ ʑ  B\ ʙ  G\ ɢ  H\ ʜ  I\ ᵻ  J\ ɟ  K\ ɮ  L\ ʟ
    M\ ɰ  N\ ɴ  O\ ʘ  R\ ʀ  U\ ᵿ  X\ ħ  @\ ɘ  3\ ɞ  ?\ ʕ  <\ ʢ  >\ ʡ  !\ ǃ  |\ ǀ  |\|\ ǁ  =\ ǂ
    d` ɖ  l` ɭ  n` ɳ  r` ɽ  r\` ɻ  s` ʂ  t` ʈ  z` ʐ  @` ɚ  3` ɝ  ` ˞
    b_< ɓ  d_< ɗ  g_< ɠ  G\_< ʛ  J\_< ʄ  p_< ɓ̥  t_< ɗ̥  k_< ɠ̊  q_< ʛ̥  c_< ʄ̊
    " ˈ  % ˌ  : ː  :\ ˑ  ' ʲ  ^ ꜛ  ! ꜜ  || ‖  -\ ‿  = ◌̩  ~ ◌̃  _ ◌͡
    _> ʼ  _?\ ˤ  _G ˠ  _h ʰ  _j ʲ  _l ˡ  _n ⁿ  _w ʷ
    _" ◌̈  _+ ◌̟  _- ◌̠  _0 ◌̥  _= ◌̩  _^ ◌̯  _} ◌̚  _~ ◌̃  _A ◌̘  _a ◌̺  _c ◌̜  _d ◌̪  _e ◌̴
    _k ◌̰  _m ◌̻  _N ◌̼  _O ◌̹  _o ◌̞  _q ◌̙  _r ◌̝  _t ◌̤  _v ◌̬  _X ◌̆  _x ◌̽
    _T ◌̋  _H ◌́  _M ◌̄  _L ◌̀  _B ◌̏  _R ◌̌  _/ ◌̌  _F ◌̂  _\ ◌̂  _H_T ◌᷄  _B_L ◌᷅  _R_F ◌᷈
    _1 ¹  _2 ²  _3 ³  _4 ⁴  _5 ⁵  _6 ⁶
""") | {"-": ""}  # which only keeps two symbols apart
_DISC = _pairs(r"""
    g ɡ  N ŋ  T θ  D ð  S ʃ  Z ʒ  G ɣ  R r  + p͡f  = t͡s  J t͡ʃ  _ d͡ʒ  C ŋ̍  F m̩  H n̩  P l̩
    I ɪ  Y ʏ  E ɛ  / œ  { æ  & a  A ɑ  Q ɒ  V ʌ  O ɔ  U ʊ  } ʉ  @ ə
    i iː  y yː  e eː  | øː  a aː  o oː  u uː  ) ɛː  * œː  3 ɜː  # ɑː  < ɒː  $ ɔː  ! iːː  ( yːː
    1 e͡ɪ  2 a͡ɪ  4 ɔ͡ɪ  5 ə͡ʊ  6 a͡ʊ  7 ɪ͡ə  8 ɛ͡ə  9 ʊ͡ə  K ɛ͡i  L œ͡y  M ɑ͡u  W a͡i  B a͡u  X ɔ͡y
    c æ̃  0 æ̃ː  ^ œ̃ː  q ɑ̃ː  ~ ɒ̃ː  ' ˈ  " ˌ  - .
""")
_STRESSES = {"0": "", "1": "ˈ ", "2": "ˌ "}
_ARPABET = arpabet.IN_IPA | {
    phone + digit: mark + sound
    for phone, sound in arpabet.IN_IPA.items()
    for digit, mark in _STRESSES.items()
    if arpabet.features_of(phone + digit)
}
_ARPABET |= {"AH0": "ə", "ER0": "ɚ"}


def _converter(table: dict[str, str], provided: str = "") -> Callable[[str], list[str]]:
    """What gives the IPA for each symbol of a text, taking the longest that fits."""
    symbols = "|".join(map(re.escape, sorted(table, key=len, reverse=True)))
    pattern = re.compile(f"(?:{symbols}){provided}|.")
    return lambda text: [table.get(symbol, symbol) for symbol in pattern.findall(text)]


_xsampa, _disc = _converter(_XSAMPA), _converter(_DISC)
_arpabet = _converter(_ARPABET, "(?!H(?!H))")  # SHH is S and HH, as H alone is nothing

# Each turns a run of text into IPA, with spaces between the segments where the notation tells.
NOTATIONS: dict[str, Callable[[str], str]] = {
    "xsampa": lambda text: "".join(_xsampa(text)),
    "disc": lambda text: " ".join(_disc(text)),
    "arpabet": lambda text: " ".join(_arpabet(text.upper())),
}

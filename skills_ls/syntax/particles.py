"""The particles that Korean writes straight after a name, as in "/회의록을"."""

import re

_COPULA_ENDINGS = ("나", "랑", "란", "라는", "라고", "며", "고", "다", "든")
PAIRS = (
    *((f"이{ending}", ending) for ending in _COPULA_ENDINGS),
    ("이에요", "예요"),
    ("으로", "로"),
    ("과", "와"),
    ("을", "를"),
    ("은", "는"),
    ("이", "가"),
)
"""Those with two forms: after a consonant, and after a vowel."""
PAIRED = "|".join(form for pair in PAIRS for form in pair)
_UNPAIRED = "[의에도만]|에서|에게|부터|까지|처럼|보다|밖에|대신|같은|입니다"
AFTER_RO = "(?:서|써|부터)?"
"""As in 으로서."""
SECOND_PARTICLE = "[은는도만의]?"

PARTICLE = re.compile(f"(?:{PAIRED}|으?로{AFTER_RO}|{_UNPAIRED}){SECOND_PARTICLE}")
LONGEST_PARTICLE = 5

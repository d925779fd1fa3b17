"""The Korean particle after a name, whose form depends on how the name ends."""

import re
from unicodedata import normalize

from skills_ls.syntax.particles import AFTER_RO, PAIRED, PAIRS, SECOND_PARTICLE
from skills_ls.text.edits import Edit, Span
from skills_ls.text.words import composed

_PAIR_OF = {form: pair for pair in PAIRS for form in pair}
_PARTICLE = re.compile(f"(?P<form>{PAIRED})(?P<rest>{AFTER_RO}{SECOND_PARTICLE})")
_NEXT_WORD = re.compile(r"""(?P<marks>[`*"'”)\]]{0,4})(?P<word>\w+)""")
_FINAL_RIEUL = "\u11af"


def with_particle(edit: Edit, text: str) -> Edit:
    """An edit that writes a name, widened to mend the particle: `/회의록을` to `/회의-정리를`."""
    name, after = edit.text, _NEXT_WORD.match(text, edit.span.end)
    particle = after and _PARTICLE.fullmatch(composed(after["word"]))
    # How a Latin letter or a digit is read aloud is anyone's guess.
    if not (after and particle and "가" <= name[-1] <= "힣"):
        return edit
    form = _form_after(name[-1], *_PAIR_OF[particle["form"]])
    if form == particle["form"]:
        return edit
    return Edit(Span(edit.span.start, after.end()), name + after["marks"] + form + particle["rest"])


def _form_after(syllable: str, after_consonant: str, after_vowel: str) -> str:
    final = normalize("NFD", syllable)[2:]
    is_like_a_vowel = final == _FINAL_RIEUL and after_vowel == "로"
    return after_consonant if final and not is_like_a_vowel else after_vowel

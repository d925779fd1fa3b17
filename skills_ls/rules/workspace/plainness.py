"""Recognises skills too plain for any assistant to trip over, which spares predicting each one.

A test holds this to the profiles: what passes has no cause that only `assistant-differs` tells.
"""

import re

from skills_ls.index.subject import Subject
from skills_ls.rules.entries import is_blank, text_field
from skills_ls.spec.fields import BOOLEANS
from skills_ls.spec.limits import DESCRIPTION_LENGTH
from skills_ls.spec.names import is_portable
from skills_ls.syntax.frontmatter import Frontmatter
from skills_ls.syntax.nodes import Scalar

_WORDS = r"\w[^:\r\n]*+(?::(?! ++[*&!\[{\"'])[^:\r\n]*+)*+"
_VALUE = rf"""(?:[>|]-?+|"(?:[^"\\\r\n]++|\\")*+"|'(?:[^'\r\n]++|'')*+'|{_WORDS})"""
_KEY = r"[a-z][\w-]*+:"
_LINE = rf"(?:{_KEY}| {{2,}}+(?:- )?+{_KEY})(?: {_VALUE})?+| {{2,}}+(?:- )?+(?!{_KEY}\s){_VALUE}"
_PLAIN = re.compile(rf"---\r?\n(?:(?:{_LINE})\r?\n)++---\r?\n")
_SENTENCE = re.compile(r"[^\W\d].{5}")  # too long for `false`, and no number or date
_MOST_CHARACTERS = 25_000  # Zed's limit of 100 KiB, at four bytes each


def is_plain(subject: Subject, frontmatter: Frontmatter) -> bool:
    text, name = frontmatter.source, frontmatter.get("name")
    if subject.settings.targets or frontmatter.repairs or len(text) > _MOST_CHARACTERS:
        return False
    written = frontmatter.fences.content.of(text)
    description = text_field(subject, "description")
    return bool(
        _PLAIN.match(text)
        and "<" not in written
        and "---" not in written
        and written.replace("\r", "").replace("\n", "").isprintable()
        and not any(map(is_blank, frontmatter.entries))
        and description
        and _SENTENCE.match(description[1])
        and len(description[1].encode()) < DESCRIPTION_LENGTH
        and name
        and isinstance(name.value, Scalar)
        and name.value.value[:1].isalpha()
        and name.value.value not in BOOLEANS
        and is_portable(name.value.value)
        and name.value.value == subject.placement.folder_name
    )

"""The bundled file that a missing path was meant to be."""

import posixpath
import re
from collections.abc import Sequence

from skills_ls.rules.bundle.paths import STANDARD_FOLDERS
from skills_ls.text.slips import is_within_slips
from skills_ls.text.words import composed

_SHORT_WORD = 3


def file_meant(path: str, files: Sequence[str]) -> str | None:
    """The one file that `path` is but for a move or a typing slip, as spelt on disk."""
    path = path.casefold()
    for is_near in (_is_slip, _is_moved):
        matches = [file for file in files if is_near(path, composed(file).casefold())]
        if matches:
            return matches[0] if len(matches) == 1 else None
    return None


def _is_moved(path: str, file: str) -> bool:
    """`aws/setup.md` is not a moved `gcp/setup.md`: one of the two must only add folders."""
    if posixpath.basename(path) != posixpath.basename(file):
        return False
    typed, actual = (set(each.split("/")) - set(STANDARD_FOLDERS) for each in (path, file))
    return typed <= actual or actual <= typed


def _is_slip(path: str, file: str) -> bool:
    if abs(len(path) - len(file)) > _SHORT_WORD:
        return False
    typed, actual = (re.split(r"[-_ ./]+", each) for each in (path, file))
    if "".join(typed) == "".join(actual):
        return True
    if len(typed) != len(actual):
        return False
    differing = [(one, other) for one, other in zip(typed, actual, strict=True) if one != other]
    return len(differing) == 1 and _is_mistyped(*differing[0])


def _is_mistyped(typed: str, word: str) -> bool:
    """`fom` is a mistyped `form`. `v2` and `v1`, `ts` and `js`, `async` and `sync` are not."""
    if not is_within_slips(typed, word, 1) or re.sub(r"\D", "", typed) != re.sub(r"\D", "", word):
        return False
    if sorted(typed) == sorted(word):
        return True
    is_other_short_word = len(typed) == len(word) <= _SHORT_WORD
    return typed[:1] == word[:1] and not is_other_short_word

"""The bundled file that a missing path was meant to be."""

import posixpath
import re
from collections import defaultdict
from functools import lru_cache

from skills_ls.index.bundle import Bundle
from skills_ls.rules.bundle.paths import STANDARD_FOLDERS
from skills_ls.text.slips import is_within_slips
from skills_ls.text.words import composed

_SHORT_WORD = 3
_SEPARATORS = re.compile(r"[-_ ./]+")


def file_meant(path: str, bundle: Bundle) -> str | None:
    """The one file that `path` is but for a move or a typing slip, as spelt on disk."""
    path, alike = path.casefold(), _files_by_likeness(bundle)
    for is_near, likenesses in (_is_slip, _slip_likenesses), (_is_moved, _move_likenesses):
        files = {file for likeness in likenesses(path) for file in alike.get(likeness, ())}
        if matches := [file for file in files if is_near(path, composed(file).casefold())]:
            return matches[0] if len(matches) == 1 else None
    return None


@lru_cache(maxsize=4)
def _files_by_likeness(bundle: Bundle) -> dict[str, list[str]]:
    """So that each of many dead links is not compared with each of many files."""
    alike = defaultdict[str, list[str]](list)
    for file in bundle.files:
        folded = composed(file).casefold()
        for likeness in _slip_likenesses(folded) | _move_likenesses(folded):
            alike[likeness].append(file)
    return alike


def _slip_likenesses(path: str) -> set[str]:
    """A slip changes only the separators, or only one word and none of its digits."""
    words = _SEPARATORS.split(path)
    but_for_one = (
        "/".join([*words[:at], "*" + _digits(word), *words[at + 1 :]])
        for at, word in enumerate(words)
    )
    return {"".join(words), *but_for_one}


def _move_likenesses(path: str) -> set[str]:
    return {posixpath.basename(path)}


def _digits(word: str) -> str:
    return re.sub(r"\D", "", word)


def _is_moved(path: str, file: str) -> bool:
    """`aws/setup.md` is not a moved `gcp/setup.md`: one of the two must only add folders."""
    if posixpath.basename(path) != posixpath.basename(file):
        return False
    typed, actual = (set(each.split("/")) - set(STANDARD_FOLDERS) for each in (path, file))
    return typed <= actual or actual <= typed


def _is_slip(path: str, file: str) -> bool:
    if abs(len(path) - len(file)) > _SHORT_WORD:
        return False
    typed, actual = (_SEPARATORS.split(each) for each in (path, file))
    if "".join(typed) == "".join(actual):
        return True
    if len(typed) != len(actual):
        return False
    differing = [(one, other) for one, other in zip(typed, actual, strict=True) if one != other]
    return len(differing) == 1 and _is_mistyped(*differing[0])


def _is_mistyped(typed: str, word: str) -> bool:
    """`fom` is a mistyped `form`. `v2` and `v1`, `ts` and `js`, `async` and `sync` are not."""
    if not is_within_slips(typed, word, 1) or _digits(typed) != _digits(word):
        return False
    if sorted(typed) == sorted(word):
        return True
    is_other_short_word = len(typed) == len(word) <= _SHORT_WORD
    return typed[:1] == word[:1] and not is_other_short_word

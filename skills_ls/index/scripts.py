"""Which script a command in a skill's text runs, and what that script takes."""

import re
from functools import lru_cache

from skills_ls.index.checked import CheckedFile
from skills_ls.spec.limits import SCRIPT_CHARACTERS
from skills_ls.syntax.references import PathReference, find_rooted_paths, written_path
from skills_ls.syntax.scripts.argparse_usage import argparse_interface
from skills_ls.syntax.scripts.python import read_python
from skills_ls.syntax.scripts.shell_usage import shell_interface
from skills_ls.syntax.scripts.usage import Interface
from skills_ls.syntax.shell import Word

# Authors have many ways to say "this skill's folder" that no assistant expands.
_OWN_FOLDER = r"(?i:(?:\$\{?|<|\{\{?)(?:this[-_ ])?skill[-_ ]?(?:dir|path|root|folder)\w*[>}]*)"


def interface_run_by(file: CheckedFile, script: Word) -> Interface | None:
    """None unless the word leads to a script that can be read."""
    written = script.span.of(file.document.text).replace('"', "").replace("'", "")
    reference = _reference(file, script, written)
    target = file.resolver.resolve(reference) if reference else None
    if target is None or target.state != "found":
        return None
    text = file.lookups.text(target.path)
    return read_interface(text, target.path.endswith(".py")) if text else None


@lru_cache(maxsize=64)
def read_interface(text: str, is_python: bool) -> Interface:
    """Cached, so that a keystroke in a skill parses none of its scripts."""
    if len(text) > SCRIPT_CHARACTERS:
        return Interface()
    if is_python:
        return argparse_interface(read_python(text)) if "argparse" in text else Interface()
    return shell_interface(text)


def _reference(file: CheckedFile, script: Word, written: str) -> PathReference | None:
    if rooted := next(find_rooted_paths(written), None):
        return rooted
    if re.fullmatch(r"[\w.][\w./@+ -]*", written):
        return PathReference(script.span, written_path(written))
    if skill := file.resolver.skill:
        folder = re.escape(re.split(r"[\\/]", skill)[-1])
        if own := re.fullmatch(rf"(?:{_OWN_FOLDER}|.*/{folder})/(\w[\w./@+-]*)", written):
            return PathReference(script.span, written_path(own[1]), origin="skill")
    return None

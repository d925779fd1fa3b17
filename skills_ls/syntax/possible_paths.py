"""Whatever may be a path, in a file of any kind. It counts only if its target exists.

A rename must miss none, so this is far looser than `references.py`, whose paths may be reported.
"""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from skills_ls.spec.file_names import is_markdown
from skills_ls.syntax.document import parse
from skills_ls.syntax.references import (
    FOLDER_VARIABLE,
    PATH,
    Origin,
    PathReference,
    find_path_references,
    find_rooted_paths,
    origin_of,
    written_path,
)
from skills_ls.text.edits import Span

HTML_TARGET = re.compile(r"""<\w[^<>]{0,500}?\s(?:href|src)=["']([^"'<>]++)["']""")

_WITH_A_SLASH = re.compile(
    rf"""(?:(?P<from_top>\]\(/)|(?<![^\s`"'(=\[,\ufeff])@?(?=[\w.+-]++/))(?P<path>{PATH})"""
)
# Only quotes, or a line of a drawn folder tree, show where such a path ends.
_WITH_SPACES = re.compile(
    rf"""(?:(?<=[`"'])|(?<=─ ))(?:{FOLDER_VARIABLE})?"""
    r"(?P<path>[\w.+-][\w./@+()-]*+(?: [\w./@+()-]++){1,8})"
    r"""(?=\\?[`"']|  | #|\r?\n)"""
)
_IN_URL = re.compile(r"""://[^\s"'`()<>]*+\Z""")
_OF_THE_PROJECT = re.compile(r"(?:project|repo|repository)'s[ `*]+\Z")

_DIRNAME = r"""\$\(dirname (?:-- )?"?\$(?:0|\{0\}|BASH_SOURCE|\{BASH_SOURCE(?:\[0\])?\})"?\)"""
_OWN_FOLDER = (
    rf"""(?:\$\(cd (?:-- )?"?{_DIRNAME}"? *(?:&&|;) *pwd(?: -P)?\)|{_DIRNAME}"""
    r"|\$\{(?:0|BASH_SOURCE(?:\[0\])?)%/\*\}|\$PSScriptRoot)"
)
_HOLDS_OWN_FOLDER = re.compile(rf"""(?m)\b(\w++)="?{_OWN_FOLDER}"?[ \t]*+\r?$""")
_IMPORT = r"""\b(?:from |import[ (]|require\()["'](?=\.\.?/)"""


def find_possible_paths(file: str, text: str) -> list[PathReference]:
    """In order. Of those that start at one place, the more exact come first."""
    found: list[PathReference] = []
    if is_markdown(file):
        found += _in_html(text)
    found += _with_spaces(text)
    if is_markdown(file):
        found += (_as_told(text, each) for each in find_path_references(parse(text)))
    elif not file.endswith((".json", ".yaml")):
        found += _beside_the_script(text)
    found += find_rooted_paths(text)
    found += _with_a_slash(text)
    return sorted(found, key=lambda reference: reference.span.start)


def _in_html(text: str) -> Iterator[PathReference]:
    for tag in HTML_TARGET.finditer(text):
        target = re.split("[#?]", tag[1])[0]
        if target:
            span = Span(tag.start(1), tag.start(1) + len(target))
            yield PathReference(span, written_path(unquote(target)), is_link=True)


def _with_spaces(text: str) -> Iterator[PathReference]:
    for found in _WITH_SPACES.finditer(text):
        yield from _reference(text, found, origin_of(found))


def _with_a_slash(text: str) -> Iterator[PathReference]:
    for found in _WITH_A_SLASH.finditer(text):
        yield from _reference(text, found, "project" if found["from_top"] else None)


def _beside_the_script(text: str) -> Iterator[PathReference]:
    """After `$(dirname "$0")/` or a variable that was set to it, and in a relative import."""
    variables = (rf"\${name}|\$\{{{name}\}}" for name in _HOLDS_OWN_FOLDER.findall(text)[:10])
    folder = "|".join([_OWN_FOLDER, *variables])
    for found in re.finditer(rf"""(?:(?:{folder})"?/|{_IMPORT})(?P<path>{PATH})""", text):
        yield from _reference(text, found, "file")


def _as_told(text: str, reference: PathReference) -> PathReference:
    """As in "the project's `docs/a.md`"."""
    start = reference.span.start
    is_plain = not (reference.is_link or reference.origin)
    if is_plain and _OF_THE_PROJECT.search(text, max(start - 20, 0), start):
        return reference._replace(origin="project")
    return reference


def _reference(text: str, found: re.Match[str], origin: Origin | None) -> Iterator[PathReference]:
    written, start = found["path"].rstrip("."), found.start("path")
    if written.strip("./") and not _IN_URL.search(text, max(start - 300, 0), start):
        span = Span(start, start + len(written))
        yield PathReference(span, written_path(written), origin=origin)

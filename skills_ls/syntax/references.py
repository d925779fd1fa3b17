"""The file paths in a text: in links, code and prose."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from skills_ls.syntax.body import Link
from skills_ls.syntax.document import Document
from skills_ls.text.edits import Span
from skills_ls.text.words import composed

SKILL_FOLDER_PREFIXES = ("{baseDir}/", "${CLAUDE_SKILL_DIR}/")

_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*+:|//")
_LOCAL_TARGET = re.compile(r"\]\((?!https?://)")
_DEFINITION = re.compile(r"(?<![^\r\n\ufeff])[ \t>*+-]*+\[[^\[\]]++\]:")
_ROOTED = re.compile(r"/|[A-Za-z]:")
# Starts at the rare `.ext`, which is many times quicker than trying a path at every word.
_EXTENSION = re.compile(r"\.[A-Za-z][A-Za-z0-9]{0,9}+(?![A-Za-z0-9_/(\\-]|\.[A-Za-z0-9])")
_REVERSED_PATH = re.compile(r"[\w./@+\u0300-\u036f-]++")  # with decomposed accents
_PATH_LENGTH = 250


class PathReference(NamedTuple):
    """Something that may be the path of a file."""

    span: Span
    """The path as written, without a skill-folder prefix or an anchor."""
    path: str
    """Decoded and normalised, with forward slashes. Empty for a link within the file."""
    is_link: bool = False
    is_prefixed: bool = False
    """Written after `{baseDir}/` or its like."""
    anchor: str = ""
    anchor_span: Span | None = None


def find_path_references(document: Document) -> list[PathReference]:
    """Relative link targets, and relative paths with an extension in code and prose, in order."""
    text = document.text
    links = document.body.links if _may_link_to_a_file(text) else ()
    references = [found for link in links if (found := _from_link(text, link))]
    targets = iter(sorted(link.target_span for link in links))
    target: Span | None = Span(0, 0)
    for span, is_prefixed in _bare_paths(text, document.body_span):
        while target and target.end <= span.start:
            target = next(targets, None)
        if target and target.start < span.end:
            continue
        references.append(PathReference(span, _normal(span.of(text)), is_prefixed=is_prefixed))
    # Decoding can make a path absolute, and on Windows even a look at `//host/x` is a connection.
    relative = (found for found in references if not _ROOTED.match(found.path))
    return sorted(relative, key=lambda reference: reference.span)


def find_links(document: Document) -> list[PathReference]:
    """Only the relative link targets."""
    text = document.text
    links = document.body.links if _may_link_to_a_file(text) else ()
    found = filter(None, (_from_link(text, link) for link in links))
    return [link for link in found if not _ROOTED.match(link.path)]


def _may_link_to_a_file(text: str) -> bool:
    """Spares most bodies the Markdown parse, which is the dearest step of a check."""
    return bool(_LOCAL_TARGET.search(text) or ("]:" in text and _DEFINITION.search(text)))


def _from_link(text: str, link: Link) -> PathReference | None:
    if not link.target or _SCHEME.match(link.target) or link.target.startswith(("/", "~")):
        return None
    start, end = link.target_span
    path, _, anchor = link.target.partition("#")
    path = path.partition("?")[0]
    prefix = next((known for known in SKILL_FOLDER_PREFIXES if path.startswith(known)), "")
    mark = text.find("#", start, end)
    anchor_span = Span(mark + 1, end) if mark >= 0 else None
    if text.startswith(path, start):
        end = start + len(path)
    span = Span(min(start + len(prefix), end), end)
    path = _normal(unquote(path[len(prefix) :]))
    return PathReference(
        span,
        path,
        is_link=True,
        is_prefixed=bool(prefix),
        anchor=composed(unquote(anchor)),
        anchor_span=anchor_span,
    )


def _bare_paths(text: str, body: Span) -> Iterator[tuple[Span, bool]]:
    """Each path outside a link, and whether a skill-folder prefix stands before it."""
    for extension in _EXTENSION.finditer(text, *body):
        dot = extension.start()
        stem = _REVERSED_PATH.match(text[max(dot - _PATH_LENGTH, body.start) : dot][::-1])
        if not stem or stem.end() == _PATH_LENGTH:
            continue
        start = dot - stem.end()
        if text[start] != "/":
            is_tail = text.endswith(("\\", "$", "}", "*", "%"), body.start, start)
            if _is_in_url(text, start):
                continue
            if not is_tail or text.endswith("**", body.start, start):
                yield Span(start, extension.end()), False
        elif text.endswith("${baseDir}", body.start, start):  # a variable of the skill's own code
            continue
        elif text.endswith(SKILL_FOLDER_PREFIXES, body.start, start + 1):
            yield Span(start + 1, extension.end()), True


def _is_in_url(text: str, start: int) -> bool:
    scheme = text.rfind("://", max(start - _PATH_LENGTH, 0), start)
    return scheme >= 0 and not re.search(r"[\s`)\"'<>]", text[scheme:start])


def _normal(path: str) -> str:
    return posixpath.normpath(composed(path).replace("\\", "/")) if path else ""

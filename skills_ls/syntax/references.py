"""The file paths in a text: in links, code and prose. `index/resolver.py` says where they lead."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple
from urllib.parse import unquote

from skills_ls.syntax.body import Link
from skills_ls.syntax.document import Document
from skills_ls.text.edits import Span
from skills_ls.text.words import composed

Origin = Literal["file", "skill", "plugin", "project"]
"""Whose folder a path starts from."""

SKILL_FOLDER_PREFIXES = ("{baseDir}/", "${CLAUDE_SKILL_DIR}/")
"""The spellings that assistants replace in a skill's body."""

_DEFAULT = r":?[-=?](?:[^{}\r\n]|\{[^{}\r\n]{0,80}\}){0,200}+"
FOLDER_VARIABLE = (
    r"(?:\$(?P<brace>\{)?"
    r"(?P<variable>CLAUDE_SKILL_DIR|CLAUDE_PROJECT_DIR|\w{0,30}PLUGIN_ROOT|extensionPath)"
    rf"(?(brace)(?:{_DEFAULT})?\}})"
    r"|\{(?<!\$\{)(?P<base_dir>baseDir)\})"  # with `$`, it is a variable of the skill's own code
    r"""(?:\\?")?/"""
)
"""`${CLAUDE_PLUGIN_ROOT}/` and its like, in every spelling of a shell's or a host's."""
PATH = r"[\w.@+-](?:[\w./@+\u0300-\u036f-]|\\ )*+"

_VARIABLE = re.compile(FOLDER_VARIABLE)
_AFTER_VARIABLE = re.compile(rf"{FOLDER_VARIABLE}(?P<path>{PATH})")
_GOES_ON_AS_A_PATTERN = re.compile(r"[${]|<(?!/|br)|\*(?!\*)")
_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*+:|//")
_LOCAL_TARGET = re.compile(r"\]\((?!https?://)")
_DEFINITION = re.compile(r"(?<![^\r\n\ufeff])[ \t>*+-]*+\[[^\[\]]++\]:")
_ROOTED = re.compile(r"/|[A-Za-z]:")
# Starts at the rare `.ext`, which is many times quicker than trying a path at every word.
_EXTENSION = re.compile(r"\.[A-Za-z][A-Za-z0-9]{0,9}+(?![A-Za-z0-9_/(\\-]|\.[A-Za-z0-9])")
_REVERSED_PATH = re.compile(r"[\w./@+\u0300-\u036f-]++")  # with decomposed accents
_PATH_LENGTH = 250
_WITHOUT_EXTENSION = re.compile(r"`((?:[\w.@+-]++/)++[\w@+-]*+)`")


class PathReference(NamedTuple):
    """Something that may be the path of a file."""

    span: Span
    """The path as written, without a folder variable or an anchor."""
    path: str
    """Decoded and normalised, with forward slashes. Empty for a link within the file."""
    is_link: bool = False
    origin: Origin | None = None
    """None unless the text says where the path starts."""
    variable: str = ""
    """The name of the folder variable before it, such as `CLAUDE_PLUGIN_ROOT` or `baseDir`."""
    anchor: str = ""
    anchor_span: Span | None = None

    @property
    def is_prefixed(self) -> bool:
        """Written after `{baseDir}/` or its like."""
        return self.origin == "skill"


def find_path_references(document: Document) -> list[PathReference]:
    """Relative link targets, and relative paths with an extension in code and prose, in order."""
    links = _links(document)
    explicit = _explicit_references(document, links)
    taken = [link.target_span for link in links] + [found.span for found in explicit]
    bare = _outside(_bare_paths(document.text, document.body_span), taken)
    return _relative([*explicit, *bare])


def find_explicit_references(document: Document) -> list[PathReference]:
    """Only the link targets and the files after a folder variable, which are quicker to find."""
    return _explicit_references(document, _links(document))


def _explicit_references(document: Document, links: Sequence[Link]) -> list[PathReference]:
    text = document.text
    references = [found for link in links if (found := _from_link(text, link))]
    rooted = find_rooted_files(text, document.body_span)
    references += _outside(rooted, [link.target_span for link in links])
    return _relative(references)


def find_project_paths(document: Document, references: list[PathReference]) -> list[PathReference]:
    """The document's `references`, with the forms that only a project's own text has.

    Those are `@src/a.py`, and a folder or a file without an extension that fills a code span.
    """
    paths = [_without_at_sign(reference) for reference in references]
    for found in _WITHOUT_EXTENSION.finditer(document.text, *document.body_span):
        paths.append(PathReference(Span(*found.span(1)), _normal(found[1])))
    return _relative(paths)


def _without_at_sign(reference: PathReference) -> PathReference:
    if reference.is_link or reference.origin or not reference.path.startswith("@"):
        return reference
    start, end = reference.span
    return PathReference(Span(start + 1, end), _normal(reference.path[1:]))


def find_rooted_paths(text: str, span: Span | None = None) -> Iterator[PathReference]:
    """Each path after a folder variable, in any kind of text. It may be the start of a glob."""
    if "$" not in text and "{baseDir}" not in text:
        return
    for found in _AFTER_VARIABLE.finditer(text, *(span or (0, len(text)))):
        written, start = found["path"].rstrip("."), found.start("path")
        if written.strip("./"):
            yield PathReference(
                Span(start, start + len(written)),
                written_path(written),
                origin=origin_of(found),
                variable=_name_of(found),
            )


def find_rooted_files(text: str, span: Span) -> list[PathReference]:
    """Those of them that end in an extension, without the Korean particle that may follow it."""
    files = []
    for found in find_rooted_paths(text, span):
        name_start = max(text.rfind("/", *found.span) + 1, found.span.start)
        extension = _EXTENSION.search(text, name_start + 1, found.span.end)
        if extension and not _GOES_ON_AS_A_PATTERN.match(text, extension.end()):
            own = Span(found.span.start, extension.end())
            files.append(found._replace(span=own, path=written_path(own.of(text))))
    return files


def variable_before(text: str, path: Span) -> Span | None:
    """The folder variable that a path follows, without the slash or a closing quote."""
    for found in _VARIABLE.finditer(text, max(path.start - _PATH_LENGTH, 0), path.start):
        if found.end() == path.start:
            return Span(found.start(), found.start() + len(found[0].rstrip('/"\\')))
    return None


def origin_of(found: re.Match[str]) -> Origin | None:
    """For a match of a pattern that holds `FOLDER_VARIABLE`."""
    if not (name := _name_of(found)):
        return None
    if name in ("baseDir", "CLAUDE_SKILL_DIR"):
        return "skill"
    return "project" if name == "CLAUDE_PROJECT_DIR" else "plugin"


def written_path(written: str) -> str:
    """A path outside a link, normalised."""
    return posixpath.normpath(composed(written).replace("\\ ", " "))


def _name_of(found: re.Match[str]) -> str:
    return found["variable"] or found["base_dir"] or ""


def _outside(references: Iterable[PathReference], spans: list[Span]) -> Iterator[PathReference]:
    """Those that meet none of the spans. The references are in order."""
    remaining = iter(sorted(spans))
    span = next(remaining, None)
    for reference in references:
        while span and span.end <= reference.span.start:
            span = next(remaining, None)
        if not span or reference.span.end <= span.start:
            yield reference


def _relative(references: list[PathReference]) -> list[PathReference]:
    # Decoding can make a path absolute, and on Windows even a look at `//host/x` is a connection.
    relative = (found for found in references if not _ROOTED.match(found.path))
    return sorted(relative, key=lambda reference: reference.span)


def _links(document: Document) -> Sequence[Link]:
    """Empty if none may lead to a file. That spares most bodies the dear Markdown parse."""
    text = document.text
    may_lead_to_a_file = _LOCAL_TARGET.search(text) or ("]:" in text and _DEFINITION.search(text))
    return document.body.links if may_lead_to_a_file else ()


def _from_link(text: str, link: Link) -> PathReference | None:
    if not link.target or _SCHEME.match(link.target) or link.target.startswith(("/", "~")):
        return None
    start, end = link.target_span
    path, _, anchor = link.target.partition("#")
    path = path.partition("?")[0]
    variable = _VARIABLE.match(path)
    prefix = variable[0] if variable else ""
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
        origin=origin_of(variable) if variable else None,
        variable=_name_of(variable) if variable else "",
        anchor=composed(unquote(anchor)),
        anchor_span=anchor_span,
    )


def _bare_paths(text: str, body: Span) -> Iterator[PathReference]:
    """Each relative path with an extension that no variable stands before."""
    for extension in _EXTENSION.finditer(text, *body):
        dot = extension.start()
        stem = _REVERSED_PATH.match(text[max(dot - _PATH_LENGTH, body.start) : dot][::-1])
        if not stem or stem.end() == _PATH_LENGTH:
            continue
        start = dot - stem.end()
        if text[start] == "/" or _is_in_url(text, start):
            continue
        is_tail = text.endswith(("\\", "$", "}", "*", "%"), body.start, start)
        if not is_tail or text.endswith("**", body.start, start):
            span = Span(start, extension.end())
            yield PathReference(span, _normal(span.of(text)))


def _is_in_url(text: str, start: int) -> bool:
    scheme = text.rfind("://", max(start - _PATH_LENGTH, 0), start)
    return scheme >= 0 and not re.search(r"[\s`)\"'<>]", text[scheme:start])


def _normal(path: str) -> str:
    return posixpath.normpath(composed(path).replace("\\", "/")) if path else ""

"""Finds the paths, in Markdown, manifests and hooks, that lead to a file or a folder."""

import os
import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple
from unicodedata import normalize
from urllib.parse import unquote

from skills_ls.ide.files import Files
from skills_ls.ide.plugins import entries_in, plugin_of
from skills_ls.index.snapshot import Snapshot
from skills_ls.spec.file_names import is_markdown
from skills_ls.spec.limits import SKILL_FILE
from skills_ls.spec.manifests import manifest_root
from skills_ls.syntax.document import parse
from skills_ls.syntax.references import SKILL_FOLDER_PREFIXES, PathReference, find_path_references
from skills_ls.text.edits import Span
from skills_ls.text.paths import is_on_drive_of, is_within, lineage
from skills_ls.text.words import composed

_PLUGIN_ROOT = r"(?:CLAUDE_|CURSOR_)?PLUGIN_ROOT|extensionPath"
_START = (
    rf"(?:(?P<skill>{'|'.join(map(re.escape, SKILL_FOLDER_PREFIXES))})"
    rf"""|(?P<plugin>\$\{{?(?:{_PLUGIN_ROOT})\}}?\\?"?/)"""
    r"""|(?P<project>\$\{?CLAUDE_PROJECT_DIR\}?\\?"?/|\]\(/)"""
)
# Far looser than what the rules take for a path, since only those that exist count here.
_ANY_PATH = re.compile(
    rf"""{_START}|(?<![^\s`"'(=\[,\ufeff])@?(?=[\w.+-]++/))"""
    r"(?P<path>[\w.+-](?:[\w./@+-]|\\ )*+)"
)
# Only quotes, or a line of a drawn folder tree, show where such a path ends.
_PATH_WITH_SPACES = re.compile(
    rf"""(?:(?<=[`"'])|(?<=─ )){_START}|)"""
    r"(?P<path>[\w.+-][\w./@+()-]*+(?: [\w./@+()-]++){1,8})"
    r"""(?=\\?[`"']|  | #|\r?\n)"""
)
HTML_TARGET = re.compile(r"""<\w[^<>]{0,500}?\s(?:href|src)=["']([^"'<>]++)["']""")
_IN_URL = re.compile(r"""://[^\s"'`()<>]*+\Z""")
_OF_THE_PROJECT = re.compile(r"(?:project|repo|repository)'s[ `*]+\Z")


class Pointer(NamedTuple):
    """A path in a file, resolved."""

    file: str
    reference: PathReference
    base: str
    """The folder that the path starts from."""
    target: str


class _Candidate(NamedTuple):
    """Something that may be a path, with the folders that it may start from."""

    reference: PathReference
    bases: list[str | None]
    is_certain: bool = False
    """A variable names its base, so it counts even if the file is yet to be written."""


def pointers(snapshot: Snapshot, files: Files, target: str) -> Iterator[Pointer]:
    """Every path that leads to `target` or below it, and every path in a file below it."""
    word = composed(os.path.basename(target))
    for path in files.searched_files():
        text = files.text(path) or ""
        if not (is_within(path, target) or word in composed(unquote(text))):
            continue
        covered = 0
        candidates = _candidates(snapshot, files, path, text)
        for candidate in sorted(candidates, key=lambda each: each.reference.span.start):
            reference = candidate.reference
            if reference.span.start < covered or not (found := _resolved(candidate, path, files)):
                continue
            covered, (base, end) = reference.span.end, found
            if not is_within(end, target) and is_within(real := files.real_path(end), target):
                # Through a linked root. A link that has a name of its own keeps it.
                end = real if word in reference.path.split("/") else end
            if is_within(path, target) or is_within(end, target):
                yield Pointer(path, reference, base, end)


def owner_of(snapshot: Snapshot, path: str) -> str | None:
    """The folder of the innermost skill that holds `path`."""
    return next((f for f in lineage(path) if snapshot.at(os.path.join(f, SKILL_FILE))), None)


def _candidates(snapshot: Snapshot, files: Files, path: str, text: str) -> Iterator[_Candidate]:
    """The more exact ones first."""
    owner, project = owner_of(snapshot, path), snapshot.plan.folder_of(path)
    plugin = plugin_of(path, files)
    plugin_root = plugin and plugin.root
    # A link starts from its file. In code and prose, authors also write from the skill's folder or
    # the project's.
    anywhere = [os.path.dirname(path), owner, project, plugin_root]
    if path.endswith(".json"):
        anywhere = [manifest_root(path), plugin_root or project]
    entries = list(entries_in(path, files)) if path.endswith("marketplace.json") else []
    for entry in entries:
        source = rf'"(?:source|path)"\s*:\s*"({re.escape(entry.source)})"'
        if entry.source and (written := re.compile(source).search(text, *entry.span)):
            reference = PathReference(Span(*written.span(1)), _normal(entry.source))
            yield _Candidate(reference, [entry.source_base])

    def loose(pattern: re.Pattern[str]) -> Iterator[_Candidate]:
        for found in pattern.finditer(text):
            written, start = found["path"].rstrip("."), found.start("path")
            if not written.strip("./") or _IN_URL.search(text, max(start - 300, 0), start):
                continue
            reference = PathReference(Span(start, start + len(written)), _normal(written))
            is_certain = pattern is _ANY_PATH and bool(found["plugin"])
            if entry := next((each for each in entries if each.span.touches(start)), None):
                yield _Candidate(reference, [entry.root], is_certain)
            elif found["skill"]:
                yield _Candidate(reference, [owner])
            elif found["plugin"]:
                yield _Candidate(reference, [plugin_root], is_certain)
            elif found["project"]:
                yield _Candidate(reference, [project])
            else:
                yield _Candidate(reference, anywhere)

    for tag in HTML_TARGET.finditer(text) if is_markdown(path) else ():
        target = re.split("[#?]", tag[1])[0]
        span = Span(tag.start(1), tag.start(1) + len(target))
        yield _Candidate(PathReference(span, _normal(unquote(target)), is_link=True), anywhere[:1])
    yield from loose(_PATH_WITH_SPACES)
    for reference in find_path_references(parse(text)) if is_markdown(path) else ():
        start = reference.span.start
        if reference.is_prefixed:
            yield _Candidate(reference, [owner])
        elif reference.is_link:
            yield _Candidate(reference, anywhere[:1])
        else:
            is_projects = _OF_THE_PROJECT.search(text, max(start - 20, 0), start)
            yield _Candidate(reference, [project] if is_projects else anywhere)
    yield from loose(_ANY_PATH)


def _normal(written: str) -> str:
    return posixpath.normpath(composed(written).replace("\\ ", " "))


def _resolved(candidate: _Candidate, file: str, files: Files) -> tuple[str, str] | None:
    """The first base from which the path exists, and where it leads."""
    path = candidate.reference.path
    bases = [base for base in candidate.bases if base and path]
    bases = [base for base in bases if is_on_drive_of(os.path.join(base, path), file)]
    for base in bases:
        for spelling in dict.fromkeys([path, normalize("NFD", path)]):
            if files.exists(target := os.path.normpath(os.path.join(base, spelling))):
                return base, target
    if candidate.is_certain and bases:
        return bases[0], os.path.normpath(os.path.join(bases[0], path))
    return None

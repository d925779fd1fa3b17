"""Finds the paths, in any Markdown file, that lead to a file or a folder."""

import os
import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple
from unicodedata import normalize
from urllib.parse import unquote

from skills_ls.ide.files import Files
from skills_ls.index.snapshot import Snapshot
from skills_ls.spec.limits import SKILL_FILE
from skills_ls.syntax.document import parse
from skills_ls.syntax.references import SKILL_FOLDER_PREFIXES, PathReference, find_path_references
from skills_ls.text.edits import Span
from skills_ls.text.paths import is_within, lineage
from skills_ls.text.words import composed

# Far looser than what the rules take for a path, since only those that exist count here.
_ANY_PATH = re.compile(
    rf"(?:(?P<skill>{'|'.join(map(re.escape, SKILL_FOLDER_PREFIXES))})"
    r"""|(?P<project>\$\{?CLAUDE_PROJECT_DIR\}?"?/|\]\(/)"""
    r"""|(?<![^\s`"'(=\[,\ufeff])@?(?=[\w.+-]++/))"""
    r"(?P<path>[\w.+-][\w./@+-]*+)"
)
_OF_THE_PROJECT = re.compile(r"(?:project|repo|repository)'s[ `*]+\Z")


class Pointer(NamedTuple):
    """A path in a file, resolved."""

    file: str
    reference: PathReference
    base: str
    """The folder that the path starts from."""
    target: str


def pointers(snapshot: Snapshot, files: Files, target: str) -> Iterator[Pointer]:
    """Every path that leads to `target` or below it, and every path in a file below it."""
    word = composed(os.path.basename(target))
    for path in files.markdown_files():
        text = files.text(path) or ""
        if not (is_within(path, target) or word in composed(unquote(text))):
            continue
        covered = 0
        for reference, bases in sorted(_paths(snapshot, path, text), key=lambda p: p[0].span.start):
            if reference.span.start < covered or not (found := _resolved(reference, bases, files)):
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


def _paths(
    snapshot: Snapshot, path: str, text: str
) -> Iterator[tuple[PathReference, list[str | None]]]:
    """Each with the folders that it may start from; the more exact readings first."""
    owner, project = owner_of(snapshot, path), snapshot.plan.folder_of(path)
    # A link starts from its file. In code and prose, authors also write from the skill's folder or
    # the project's.
    anywhere = [os.path.dirname(path), owner, project]
    for reference in find_path_references(parse(text)):
        start = reference.span.start
        if reference.based:
            yield reference, [owner]
        elif reference.is_link:
            yield reference, anywhere[:1]
        else:
            is_projects = _OF_THE_PROJECT.search(text, max(start - 20, 0), start)
            yield reference, [project] if is_projects else anywhere
    for found in _ANY_PATH.finditer(text):
        written = found["path"].rstrip(".")
        span = Span(found.start("path"), found.start("path") + len(written))
        if written.strip("./"):
            reference = PathReference(span, posixpath.normpath(composed(written)))
            yield (
                reference,
                [owner] if found["skill"] else [project] if found["project"] else anywhere,
            )


def _resolved(
    reference: PathReference, bases: list[str | None], files: Files
) -> tuple[str, str] | None:
    """The first base from which the path exists, and where it leads."""
    for base in filter(None, bases if reference.path else ()):
        for spelling in dict.fromkeys([reference.path, normalize("NFD", reference.path)]):
            if files.exists(target := os.path.normpath(os.path.join(base, spelling))):
                return base, target
    return None

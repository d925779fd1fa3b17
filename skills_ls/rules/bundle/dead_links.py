"""The links in bundled Markdown that lead to no file."""

import os
import posixpath
from collections import defaultdict
from collections.abc import Iterator

from skills_ls.index.bundle import Bundle
from skills_ls.index.checked import CheckedFile
from skills_ls.rules.body.fences import pair_fences
from skills_ls.rules.body.repeats import also_at
from skills_ls.rules.bundle.context import context_of
from skills_ls.rules.bundle.expected import is_stand_in
from skills_ls.rules.bundle.near_files import file_meant
from skills_ls.rules.bundle.paths import STANDARD_FOLDERS, redirect, shown_path
from skills_ls.rules.bundle.reading import is_reached, links_of, targets_of
from skills_ls.rules.rule import Finding
from skills_ls.spec.limits import is_skill_file
from skills_ls.syntax.references import PathReference
from skills_ls.text.edits import Fix

_NO_FILE = ("", ".html", ".htm", ".mdx")
"""The endings of a site's pages."""
# A page copied from a site links to many of its neighbours there.
_DEAD_LINKS_OF_A_COPY = 4


def dead_links(file: CheckedFile) -> Iterator[Finding]:
    if file.owner is None or not (links := [link for link in links_of(file) if link.path]):
        return
    bundle, document = file.lookups.bundle(file.owner), file.document
    by_path = defaultdict[str, list[PathReference]](list)
    for link in links:
        if not _leads_somewhere(file, bundle, link):
            by_path[link.path].append(link)
    alive = len({link.path for link in links}) - len(by_path)
    if not by_path or len(by_path) >= max(_DEAD_LINKS_OF_A_COPY, alive + 1) or not is_reached(file):
        return
    templates = pair_fences(document)
    for written, uses in by_path.items():
        path, span = targets_of(file.own_path, written)[0], uses[0].span
        context = context_of(document, document.body.link_at(span.start) or span)
        is_shown = templates.holds(span.start) or context.is_example or context.is_output
        if is_shown or not _is_own_kind(bundle, path):
            continue
        near = bundle.find_any_case(path) or file_meant(path, bundle.files)
        message = f"{shown_path(path)} is not in the skill's folder"
        fixes: tuple[Fix, ...] = ()
        if near and near != file.own_path:
            mended = posixpath.relpath(near, posixpath.dirname(file.own_path) or ".")
            message += f"; did you mean {shown_path(mended)}?"
            fixes = (Fix(f"Change to {shown_path(mended)}", redirect(document, uses, mended)),)
        yield Finding(span, message, fixes, related=also_at(document, [use.span for use in uses]))


def _leads_somewhere(file: CheckedFile, bundle: Bundle, link: PathReference) -> bool:
    from_file, from_skill = targets_of(file.own_path, link.path)
    if is_skill_file(from_file) or is_skill_file(from_skill):
        return True
    if from_file.startswith(".."):
        return file.lookups.exists(os.path.normpath(os.path.join(bundle.directory, from_file)))
    return bool(bundle.find(from_file) or bundle.find(from_skill) or not bundle.knows(from_file))


def _is_own_kind(bundle: Bundle, path: str) -> bool:
    """Whether it would be a file of this skill, and not of a project or a site."""
    folder = posixpath.dirname(path)
    is_in_own_folder = bundle.find(folder) or folder in ("", *STANDARD_FOLDERS)
    ending = posixpath.splitext(path)[1]
    is_file = ending not in _NO_FILE and ending[1:2].isalpha() and not is_stand_in(path)
    return bool(is_in_own_folder) and is_file

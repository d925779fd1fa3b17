"""The paths in a skill's other files that lead to no file."""

import os
import posixpath
from collections import defaultdict
from collections.abc import Iterator

from skills_ls.index.bundle import Bundle
from skills_ls.index.checked import CheckedFile
from skills_ls.rules.body.fences import pair_fences
from skills_ls.rules.body.repeats import also_at
from skills_ls.rules.bundle.commands import argument_at
from skills_ls.rules.bundle.context import context_of
from skills_ls.rules.bundle.expected import RUNTIME_DATA, is_stand_in
from skills_ls.rules.bundle.near_files import file_meant
from skills_ls.rules.bundle.paths import STANDARD_FOLDERS, creating, redirect, shown_path
from skills_ls.rules.bundle.reading import is_reached, references_of
from skills_ls.rules.rule import Finding
from skills_ls.spec.limits import is_skill_file
from skills_ls.syntax.compose import YamlError, compose
from skills_ls.syntax.document import Document
from skills_ls.syntax.nodes import Scalar
from skills_ls.syntax.quoting import quoted
from skills_ls.syntax.references import PathReference, written_path
from skills_ls.syntax.shaped import node_at
from skills_ls.text.edits import Edit, Fix
from skills_ls.text.paths import relative
from skills_ls.text.words import composed

_NO_FILE = ("", ".html", ".htm", ".mdx")
"""The endings of a site's pages."""
# A page copied from a site links to many of its neighbours there.
_DEAD_LINKS_OF_A_COPY = 4


def dead_links(file: CheckedFile) -> Iterator[Finding]:
    """In bundled Markdown: links, and paths after `{baseDir}/` or its like."""
    if not (links := [link for link in references_of(file) if link.path]):
        return
    if (bundle := file.resolver.bundle) is None:
        return
    by_path = defaultdict[tuple[str, bool], list[PathReference]](list)
    for link in links:
        if path := _missing(file, bundle, link):
            by_path[path, link.is_prefixed].append(link)
    alive = len({link.path for link in links}) - len(by_path)
    if len(by_path) >= max(_DEAD_LINKS_OF_A_COPY, alive + 1):  # no site has our variables
        by_path = defaultdict(list, {key: uses for key, uses in by_path.items() if key[1]})
    if not by_path or not is_reached(file):
        return
    document = file.document
    templates = pair_fences(document)
    for (path, is_prefixed), uses in by_path.items():
        span = uses[0].span
        context = context_of(document, document.body.link_at(span.start) or span)
        is_shown = context.is_example or context.is_in_quotation or templates.holds(span.start)
        if is_shown or context.is_output or not _is_a_file(path):
            continue
        if is_prefixed and (context.is_optional or _is_made(document, uses)):
            continue
        near = bundle.find_any_case(path) or file_meant(path, bundle)
        if not (is_prefixed or _is_own(bundle, path, near)):
            continue
        message = f"{shown_path(path)} is not in the skill's folder"
        fixes: tuple[Fix, ...] = ()
        if near and near != file.own_path:
            start = "" if is_prefixed else posixpath.dirname(file.own_path)
            mended = posixpath.relpath(near, start or ".")
            message += f"; did you mean {shown_path(mended)}?"
            if edits := redirect(document, uses, mended):
                fixes = (Fix(f"Change to {shown_path(mended)}", edits),)
        if bundle.knows(path) and not bundle.find_any_case(path):
            fixes += creating(bundle, path)
        yield Finding(span, message, fixes, related=also_at(document, [use.span for use in uses]))


def missing_icons(file: CheckedFile) -> Iterator[Finding]:
    """In `agents/openai.yaml`. A path outside `assets/` is the fault of another rule."""
    root, bundle = compose(file.document.text), file.resolver.bundle
    if root is None or isinstance(root, YamlError) or bundle is None:
        return
    interface = node_at(root, "interface")
    for key in ("icon_small", "icon_large"):
        icon = node_at(interface, key) if interface else None
        if not isinstance(icon, Scalar):
            continue
        path = written_path(icon.value)
        if path.startswith("assets/") and not file.resolver.find("skill", path):
            near = bundle.find_any_case(path) or file_meant(path, bundle)
            fixes: tuple[Fix, ...] = ()
            if near and near.startswith("assets/"):
                edit = Edit(icon.span, quoted(f"./{near}"))
                fixes = (Fix(f"Change to {shown_path(near)}", (edit,)),)
            yield Finding(icon.span, f"{shown_path(path)} is not in the skill's folder", fixes)


def _missing(file: CheckedFile, bundle: Bundle, link: PathReference) -> str | None:
    """The path from the skill's folder, if it leads nowhere."""
    targets = list(file.resolver.targets(link))
    if not targets or any(target.state == "found" for target in targets):
        return None
    first = targets[0]
    as_written = os.path.normpath(os.path.join(first.base, link.path))
    path = composed(relative(as_written, bundle.directory))
    return None if is_skill_file(path) else path


def _is_made(document: Document, uses: list[PathReference]) -> bool:
    """Whether the skill writes the file when it runs."""
    arguments = (argument_at(document, use.span.start) for use in uses if not use.is_link)
    is_written = any(each and each.is_written for each in arguments)
    return is_written or uses[0].path.endswith(RUNTIME_DATA)


def _is_a_file(path: str) -> bool:
    ending = posixpath.splitext(path)[1]
    return ending not in _NO_FILE and ending[1:2].isalpha() and not is_stand_in(path)


def _is_own(bundle: Bundle, path: str, near: str | None) -> bool:
    """Whether it would be a file of this skill, and not of a project or a site."""
    folder = posixpath.dirname(path)
    if folder in ("", *STANDARD_FOLDERS) or bundle.find(folder):
        return True
    if path.startswith("../"):
        return False
    # The folder is not there either, as when a page repeats `references/` from within it.
    has_namesake = any(
        posixpath.basename(file) == posixpath.basename(path) for file in bundle.files
    )
    return bool(near) or has_namesake or path.endswith(".md")

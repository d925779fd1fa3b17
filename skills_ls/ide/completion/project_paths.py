"""Completion of the paths that a project's own skill, command or agent names in the project."""

from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from skills_ls.ide.completion.items import Completion
from skills_ls.ide.files import Files
from skills_ls.ide.respelling import link_target
from skills_ls.index.checked import CheckedFile
from skills_ls.syntax.references import Origin, PathReference
from skills_ls.text.edits import Span
from skills_ls.text.paths import is_within
from skills_ls.text.words import composed


def project_items(
    file: CheckedFile, typed: str, span: Span, files: Files, origin: Origin, in_link: bool
) -> Iterator[Completion]:
    """The entries of the folder typed so far. A project is too large to offer all below it."""
    folder, _, partial = composed(unquote(typed)).rpartition("/")
    if not file.home_project or typed.startswith("/"):
        return
    reference = PathReference(span, folder or ".", origin=origin)
    folders = (target.path for target in file.resolver.targets(reference))
    for name in sorted(set(_entries(file, folders, files))):
        is_hidden = name.startswith(".") and not partial.startswith(".")
        if not is_hidden and partial.casefold() in name.casefold() and name.isprintable():
            text = link_target(name) if in_link else name
            yield Completion(name, "folder" if name.endswith("/") else "file", span, text)


def _entries(file: CheckedFile, folders: Iterable[str], files: Files) -> Iterator[str]:
    for folder in map(files.real_path, folders):
        is_bundled = file.resolver.skill and is_within(folder, file.resolver.skill)
        if not is_bundled and any(is_within(folder, top) for top in file.resolver.projects):
            yield from map(composed, files.entries(folder))

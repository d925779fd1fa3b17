"""The bundled Markdown that a skill leads its model to, and where the links in it go."""

import os
import posixpath
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from skills_ls.index.checked import CheckedFile
from skills_ls.index.lookups import Lookups
from skills_ls.index.resolver import Resolver
from skills_ls.spec.file_names import is_markdown
from skills_ls.syntax.references import PathReference, find_path_references
from skills_ls.text.paths import relative
from skills_ls.text.words import composed

_MOST_FILES_FOLLOWED = 100


def references_of(file: CheckedFile) -> list[PathReference]:
    """The links, and the paths from the skill's folder, in the author's own bundled Markdown."""
    is_own = is_markdown(file.path) and not file.is_sample
    found = file.explicit_references if is_own else ()
    return [reference for reference in found if reference.origin in (None, "skill")]


def is_reached(file: CheckedFile) -> bool:
    """Whether the skill names the file or its folder, by itself or through other Markdown."""
    wanted = composed(file.own_path)
    folder = posixpath.dirname(wanted)
    for text, named, _ in _reached_pages(file):
        if wanted in named or (folder and (folder in named or f"`{folder}/`" in text)):
            return True
    return False


class _Page(NamedTuple):
    text: str
    named: set[str]
    """The paths that it names, from the skill's folder."""
    further: list[str]
    """The bundled Markdown among them."""


def _reached_pages(file: CheckedFile) -> Iterator[_Page]:
    """From `SKILL.md` on."""
    if file.owner is None:
        return
    pending = [os.path.basename(file.owner)]
    for own_path in pending:
        page = file.lookups.derived(_read_page, (file.owner, own_path))
        yield page
        new = (each for each in page.further if each not in pending)
        pending += list(islice(new, _MOST_FILES_FOLLOWED - len(pending)))


def _read_page(lookups: Lookups, about: tuple[str, str]) -> _Page:
    owner, own_path = about
    bundle = lookups.bundle(owner)
    folder = bundle.directory
    document = lookups.document(path := bundle.absolute(own_path))
    resolver = Resolver(file=path, exists=lookups.exists, skill=folder, bundle=bundle)
    references = (each for each in find_path_references(document) if each.origin != "plugin")
    targets = (target for each in references for target in resolver.targets(each))
    named = {composed(relative(target.path, folder)) for target in targets}
    bundled = filter(None, map(bundle.find, sorted(named)))
    return _Page(document.text, named, list(filter(is_markdown, bundled)))

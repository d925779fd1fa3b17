"""The bundled Markdown that a skill leads its model to, and where the links in it go."""

import os
import posixpath
from collections.abc import Iterator

from skills_ls.index.checked import CheckedFile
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
    for text, named in _reached_documents(file):
        if wanted in named or (folder and (f"`{folder}/`" in text or folder in named)):
            return True
    return False


def _reached_documents(file: CheckedFile) -> Iterator[tuple[str, set[str]]]:
    """The text of each, from `SKILL.md` on, and the paths that it names."""
    if file.owner is None:
        return
    bundle = file.lookups.bundle(file.owner)
    folder = bundle.directory
    pending = [os.path.basename(file.owner)]
    for own_path in pending:
        document = file.lookups.document(path := bundle.absolute(own_path))
        resolver = Resolver(file=path, exists=file.lookups.exists, skill=folder, bundle=bundle)
        references = (each for each in find_path_references(document) if each.origin != "plugin")
        targets = (target for each in references for target in resolver.targets(each))
        named = {composed(relative(target.path, folder)) for target in targets}
        yield document.text, named
        bundled = filter(None, map(bundle.find, sorted(named)))
        further = [each for each in bundled if is_markdown(each) and each not in pending]
        pending += further[: _MOST_FILES_FOLLOWED - len(pending)]

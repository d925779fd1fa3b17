"""The bundled Markdown that a skill leads its model to, and where the links in it go."""

import os
import posixpath
from collections.abc import Iterator

from skills_ls.index.checked import CheckedFile
from skills_ls.spec.file_names import is_markdown
from skills_ls.syntax.references import PathReference, find_path_references
from skills_ls.text.words import composed

_MOST_FILES_FOLLOWED = 100


def links_of(file: CheckedFile) -> list[PathReference]:
    """The relative links in a bundled file that is the author's own Markdown."""
    return file.links if is_markdown(file.path) and not file.is_sample else []


def targets_of(own_path: str, written: str) -> tuple[str, str]:
    """What a path in a bundled file may mean: one from that file, or from the skill's folder."""
    from_file = posixpath.join(posixpath.dirname(composed(own_path)), written)
    return posixpath.normpath(from_file), written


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
    pending = [os.path.basename(file.owner)]
    for own_path in pending:
        document = file.lookups.document(os.path.join(bundle.directory, os.path.normpath(own_path)))
        written = (reference.path for reference in find_path_references(document))
        named = {path for each in written for path in targets_of(own_path, each)}
        yield document.text, named
        bundled = filter(None, map(bundle.find, sorted(named)))
        further = [path for path in bundled if is_markdown(path) and path not in pending]
        pending += further[: _MOST_FILES_FOLLOWED - len(pending)]

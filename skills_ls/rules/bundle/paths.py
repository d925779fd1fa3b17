"""The paths in a body that lead nowhere in the bundle, and the edits that redirect them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from urllib.parse import quote

from skills_ls.index.subject import Subject
from skills_ls.rules.entries import is_command, shown
from skills_ls.spec.limits import is_skill_file
from skills_ls.syntax.references import PathReference
from skills_ls.text.edits import Edit, Fix, Span
from skills_ls.text.words import composed


def quoted(path: str) -> str:
    return shown(path, 120)


def unresolved(subject: Subject) -> dict[str, list[PathReference]]:
    """By path, every mention of something that the bundle is known to lack."""
    if is_command(subject):  # it has no folder of its own: its paths are the project's
        return {}
    bundle = subject.bundle
    mentions = defaultdict[str, list[PathReference]](list)
    for reference in subject.references:
        mentions[reference.path].append(reference)
    return {
        path: references
        for path, references in mentions.items()
        if not bundle.find(path) and bundle.knows(path) and not is_skill_file(path)
    }


def redirect(text: str, references: Iterable[PathReference], path: str) -> tuple[Edit, ...]:
    """Edits that make each reference point to `path`, in the style that it is written in."""
    return tuple(
        Edit(found.span, _spelling(found.span.of(text), composed(path), found.is_link))
        for found in references
    )


def make_relative(text: str, folders: Sequence[Span]) -> tuple[Fix, ...]:
    """Drops each spelling of the skill's folder, if all are followed by a path."""
    edits = []
    for start, end in folders:
        if not (rest := re.match(r"/([\w.@+-]+)(/?)", text[end : end + 250])):
            return ()
        # A shell looks for a script without a slash on the PATH.
        lead = "" if rest[2] or ".md" in rest[1] else "./"
        edits.append(Edit(Span(start, end + 1), lead))
    return (Fix("Use paths relative to the skill's folder", tuple(edits)),)


def _spelling(written: str, path: str, is_link: bool) -> str:
    if is_link and " " not in written:
        path = re.sub(r"[ ()<>#?%]", lambda sign: quote(sign[0]), path)
    lead = "./" if written.startswith("./") else ""
    return lead + path + ("/" if written.endswith("/") else "")

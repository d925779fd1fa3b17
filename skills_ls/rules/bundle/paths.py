"""The paths in a body that lead nowhere in the bundle, and the fixes for them."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from urllib.parse import quote

from skills_ls.index.bundle import Bundle
from skills_ls.index.checked import CheckedSkill
from skills_ls.rules.bundle.commands import may_have_moved
from skills_ls.rules.entries import shown
from skills_ls.spec.limits import is_skill_file
from skills_ls.syntax.document import Document
from skills_ls.syntax.references import PathReference
from skills_ls.text.edits import Edit, Fix, MakeExecutable, NewFile, Span

STANDARD_FOLDERS = ("scripts", "references", "reference", "assets")
SCRIPTS = (".py", ".sh", ".js", ".mjs", ".ts")
_TEXT_FILES = (*SCRIPTS, ".md", ".txt", ".json", ".yaml", ".yml", ".html")


def shown_path(path: str) -> str:
    return shown(path, 120)


def unresolved(skill: CheckedSkill) -> dict[str, list[PathReference]]:
    """By path, every mention of something that the bundle is known to lack."""
    bundle, resolver = skill.bundle, skill.resolver
    mentions = defaultdict[str, list[PathReference]](list)
    for reference in skill.own_references:
        mentions[reference.path].append(reference)
    return {
        path: references
        for path, references in mentions.items()
        if bundle.knows(path) and not is_skill_file(path) and not resolver.find("skill", path)
    }


def without_link_text(document: Document, references: list[PathReference]) -> list[PathReference]:
    """Of a link, only the target says where a file is."""
    link_at = document.body.link_at
    return [found for found in references if found.is_link or not link_at(found.span.start)]


def redirect(
    document: Document, references: Iterable[PathReference], path: str
) -> tuple[Edit, ...]:
    """Edits that make each reference point to `path`, in the style that it is written in.

    There are none if a command would need quotes for it.
    """
    edits = []
    for found in references:
        in_code = not found.is_link and document.body.code_at(found.span.start)
        if in_code and re.search(r"[\s()<>&;|$'\"`]", path):
            return ()
        written = found.span.of(document.text)
        edits.append(Edit(found.span, _spelling(written, path, found.is_link)))
        if found.is_link:
            edits += _link_text_edits(document, found, path)
    return tuple(sorted(edits))


def _link_text_edits(document: Document, link: PathReference, path: str) -> Iterator[Edit]:
    """Text that repeats the target, or its file name, changes with it."""
    text, whole = document.text, document.body.link_at(link.span.start)
    end = text.rfind("](", whole.start, link.span.start) if whole else -1
    if whole is None or end < 0 or "](" in text[whole.start : end]:
        return
    written = link.span.of(text).removeprefix("./")
    # The text of a link into the project often gives the path from the project's top.
    new_by_old = {link.path.rpartition("../")[2]: path.rpartition("../")[2]}
    new_by_old[posixpath.basename(link.path)] = posixpath.basename(path)
    new_by_old |= dict.fromkeys((link.path, written), path)
    old = "|".join(map(re.escape, sorted(new_by_old, key=len, reverse=True)))
    repeats = re.compile(rf"(?<![\w./-])(?:\./)?({old})(?![A-Za-z0-9/-]|\.\w)")
    for repeat in repeats.finditer(text, whole.start, end):
        yield Edit(Span(*repeat.span(1)), new_by_old[repeat[1]])


def creating(bundle: Bundle, path: str, is_program: bool = False) -> tuple[Fix, ...]:
    """The fix that makes an empty file, if it is one that an author would go on to type."""
    if not (path.endswith(_TEXT_FILES) and path.isprintable() and ":" not in path):
        return ()
    file = NewFile(bundle.absolute(path), "")
    files = (file, MakeExecutable(file.path)) if is_program else (file,)
    return (Fix(f"Create {shown_path(path)}", files=files),)


def make_relative(document: Document, folders: Sequence[Span]) -> tuple[Fix, ...]:
    """Drops each spelling of the skill's folder, if a path follows and no `cd` comes first."""
    text = document.text
    edits = []
    for start, end in folders:
        if not (rest := re.match(r"/([\w.@+-]+)(/?)", text[end : end + 250])):
            return ()
        if may_have_moved(document, start) or text.endswith("file://", 0, start):
            return ()
        # A shell looks for a script without a slash on the PATH.
        lead = "" if rest[2] or ".md" in rest[1] else "./"
        edits.append(Edit(Span(start, end + 1), lead))
    return (Fix("Use paths relative to the skill's folder", tuple(edits)),)


def _spelling(written: str, path: str, is_link: bool) -> str:
    if is_link and " " not in written:
        path = re.sub(r"[ ()<>#?%]", lambda sign: quote(sign[0]), path)
    lead = "./" if written.startswith(("./", ".\\")) else ""
    return lead + path + ("/" if written.endswith("/") else "")

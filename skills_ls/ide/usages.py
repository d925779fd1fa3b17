"""Finds what points to a skill or a file: searches texts for its name, and parses only the hits."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple
from unicodedata import normalize
from urllib.parse import unquote

from skills_ls.ide.files import Files, Location
from skills_ls.ide.navigation import name_span
from skills_ls.ide.symbols import (
    FieldKey,
    FieldValue,
    FileName,
    SkillName,
    mentioned_skill,
    skill_mentions,
    symbol_at,
)
from skills_ls.index.snapshot import Skill, Snapshot
from skills_ls.index.subject import Subject
from skills_ls.spec.limits import SKILL_FILE
from skills_ls.syntax.document import Document, parse
from skills_ls.syntax.references import PathReference, find_path_references
from skills_ls.syntax.tool_lists import list_items
from skills_ls.text.edits import Span
from skills_ls.text.paths import is_within, lineage
from skills_ls.text.words import composed

_INSTRUCTION_FILES = ("AGENTS.md", "CLAUDE.md", "CLAUDE.local.md", "GEMINI.md")


class Pointer(NamedTuple):
    """A path in a file, resolved."""

    file: str
    reference: PathReference
    base: str
    """The folder that the path starts from."""
    target: str


def references(subject: Subject, offset: int, files: Files, declaration: bool) -> list[Location]:
    snapshot = subject.snapshot
    symbol = symbol_at(subject, offset, files)
    if isinstance(symbol, FileName):
        found = pointers(snapshot, files, symbol.path)
        return [Location(p.file, p.reference.span) for p in found if p.target == symbol.path]
    if (skill := skill_at(subject, offset, files)) is None:
        return []
    directory, location = skill.placement.directory, skill.placement.location
    own = name_span(parse(files.text(location) or "")) if declaration else None
    links = [
        Location(pointer.file, pointer.reference.span)
        for pointer in pointers(snapshot, files, directory)
        if is_within(pointer.target, directory) and not is_within(pointer.file, directory)
    ]
    return [*([Location(location, own)] if own else []), *mentions(snapshot, files, skill), *links]


def skill_at(subject: Subject, offset: int, files: Files) -> Skill | None:
    """The saved skill that the `name` or the mention at `offset` stands for."""
    match symbol_at(subject, offset, files):
        case SkillName(_, skill):
            return skill
        case FieldKey(_, field) | FieldValue(_, field) if field.key == "name":
            return subject.snapshot.at(subject.identity)
    return None


def mentions(snapshot: Snapshot, files: Files, skill: Skill) -> Iterator[Location]:
    """Its `/name`, `$name` and `Skill(name)` in skills and in assistants' instruction files."""
    for path in files.markdown_files():
        is_for_assistants = os.path.basename(path) in _INSTRUCTION_FILES or snapshot.at(path)
        if not (is_for_assistants or owner_of(snapshot, path)):
            continue
        text = files.text(path) or ""
        if skill.name in composed(text) and mentioned_skill(snapshot, skill.name, path) is skill:
            yield from (Location(path, span) for span in _name_spans(parse(text), skill.name))


def pointers(snapshot: Snapshot, files: Files, target: str) -> Iterator[Pointer]:
    """Every path that leads to `target` or below it, and every path in a file below it."""
    word = composed(os.path.basename(target))
    for path in files.markdown_files():
        text = files.text(path) or ""
        if not (is_within(path, target) or word in composed(unquote(text))):
            continue
        owner = owner_of(snapshot, path)
        for reference in find_path_references(parse(text)):
            # A link starts from its file. In code and prose, authors also write from the skill's
            # folder or the project's.
            bases = [owner if reference.based else os.path.dirname(path)]
            if reference.origin != "link" and not reference.based:
                bases += owner, snapshot.plan.folder_of(path)
            pointer = _resolved(path, reference, bases, files)
            if pointer and (is_within(path, target) or is_within(pointer.target, target)):
                yield pointer


def owner_of(snapshot: Snapshot, path: str) -> str | None:
    """The folder of the innermost skill that holds `path`."""
    return next((f for f in lineage(path) if snapshot.at(os.path.join(f, SKILL_FILE))), None)


def _resolved(
    path: str, reference: PathReference, bases: list[str | None], files: Files
) -> Pointer | None:
    for base in filter(None, bases if reference.path else ()):
        for spelling in dict.fromkeys([reference.path, normalize("NFD", reference.path)]):
            if files.exists(target := os.path.normpath(os.path.join(base, spelling))):
                return Pointer(path, reference, base, target)
    return None


def _name_spans(document: Document, name: str) -> Iterator[Span]:
    text = document.text
    for key in ("allowed-tools", "disallowed-tools"):
        for item in list_items(document.frontmatter, key):
            if rule := re.match(rf"Skill\(({re.escape(name)})[ )]", item.span.of(text)):
                yield Span(item.span.start + rule.start(1), item.span.start + rule.end(1))
    found = skill_mentions(document, Span(0, len(text)))
    yield from (mention.span for mention in found if mention.name == name)

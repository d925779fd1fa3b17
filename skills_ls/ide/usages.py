"""Finds what points to a skill or a file: searches texts for its name, and parses only the hits."""

import os
import re
from collections.abc import Iterator

from skills_ls.ide.files import INSTRUCTION_FILES, Files, Location
from skills_ls.ide.navigation import name_span
from skills_ls.ide.pointers import owner_of, pointers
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
from skills_ls.syntax.document import Document, parse
from skills_ls.syntax.tool_lists import list_items
from skills_ls.text.edits import Span
from skills_ls.text.paths import is_within
from skills_ls.text.words import composed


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
        is_for_assistants = os.path.basename(path) in INSTRUCTION_FILES or snapshot.at(path)
        if not (is_for_assistants or owner_of(snapshot, path)):
            continue
        text = files.text(path) or ""
        if skill.name in composed(text) and mentioned_skill(snapshot, skill.name, path) is skill:
            yield from (Location(path, span) for span in _name_spans(parse(text), skill.name))


def _name_spans(document: Document, name: str) -> Iterator[Span]:
    text = document.text
    for key in ("allowed-tools", "disallowed-tools"):
        for item in list_items(document.frontmatter, key):
            if rule := re.match(rf"Skill\(({re.escape(name)})[ ):]", item.span.of(text)):
                yield Span(item.span.start + rule.start(1), item.span.start + rule.end(1))
    found = skill_mentions(document, Span(0, len(text)))
    yield from (mention.span for mention in found if mention.name == name)

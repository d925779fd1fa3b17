"""What stands at an offset. Hover, definition, references and rename all start here."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from skills_ls.ide.files import Files
from skills_ls.index.snapshot import Skill, Snapshot
from skills_ls.index.subject import Subject
from skills_ls.spec.fields import FIELDS, Field
from skills_ls.spec.hooks import EVENTS, HOOK_KEYS
from skills_ls.spec.tools import FORMER_TOOLS, TOOLS
from skills_ls.syntax.body import CodeBlock
from skills_ls.syntax.document import Document
from skills_ls.syntax.mentions import Mention, find_mentions
from skills_ls.syntax.nodes import Entry, Mapping, walk
from skills_ls.syntax.placeholders import VARIABLES, find_placeholders
from skills_ls.syntax.references import PathReference
from skills_ls.syntax.tool_lists import list_items
from skills_ls.text.edits import Span
from skills_ls.text.paths import is_within

_HTTP_VERB = re.compile(r"\b(?:GET|POST|PUT|PATCH|DELETE|HEAD)[ `*]+$")
_ROUTE_NOUN = re.compile(r"[`*]* (?:endpoint|route|path|page|URL|엔드포인트|경로)")
_IN_USE = re.compile(r" ?[.+]?=|->|\[")
_PROSE_BLOCKS = ("", "text", "txt", "markdown", "md")


class FieldKey(NamedTuple):
    span: Span
    field: Field


class FieldValue(NamedTuple):
    span: Span
    field: Field


class Term(NamedTuple):
    """A tool, a hook's event or key, or a placeholder."""

    span: Span
    name: str
    meaning: str
    """Markdown of our own."""
    key: str | None = None


class FileName(NamedTuple):
    span: Span
    path: str
    anchor: str


class SkillName(NamedTuple):
    span: Span
    skill: Skill


Symbol = FieldKey | FieldValue | Term | FileName | SkillName


def symbol_at(subject: Subject, offset: int, files: Files) -> Symbol | None:
    document = subject.document
    if offset < document.body_span.start:
        entries = document.frontmatter.entries if document.frontmatter else ()
        entry = next((entry for entry in entries if entry.span.touches(offset)), None)
        return entry and _in_entry(document, entry, offset)
    for reference in subject.references:
        span = whole_span(reference)
        if span.touches(offset) and (path := target_of(subject, reference, files)):
            return FileName(span, path, reference.anchor)
    line = document.lines.span_at(offset)
    for found in find_placeholders(document.text, line, argument_names(document)):
        if found.span.touches(offset) and not (found.escaped or found.look_alike):
            return Term(found.span, found.text, placeholder_meaning(found.text, found.position))
    for span, name in skill_mentions(document, line):
        is_here = span.start - 1 <= offset <= span.end
        if is_here and (skill := mentioned_skill(subject.snapshot, name, subject.identity)):
            return SkillName(span, skill)
    return None


def whole_span(reference: PathReference) -> Span:
    """The path with its anchor."""
    return Span(reference.span.start, (reference.anchor_span or reference.span).end)


def target_of(subject: Subject, reference: PathReference, files: Files) -> str | None:
    """The existing file or folder that a reference means."""
    if not reference.path:
        return subject.placement.location
    bundle = subject.bundle
    spelt = bundle.find_any_case(reference.path)
    path = os.path.normpath(os.path.join(bundle.directory, spelt or reference.path))
    return path if spelt or (not bundle.knows(reference.path) and files.exists(path)) else None


def argument_names(document: Document) -> list[str]:
    return [item.text for item in list_items(document.frontmatter, "arguments")]


def placeholder_meaning(text: str, position: int = 0) -> str:
    if text == "$ARGUMENTS":
        return "All the arguments, as typed."
    if text[1:].isdigit():
        opt_in = "skills-ls fills it only in a skill that declares `arguments` or `argument-hint`."
        return f"Argument {position + 1} of the invocation; OpenCode counts from `$1`. {opt_in}"
    return VARIABLES.get(text, f"Argument {position + 1} of the invocation.")


def skill_mentions(document: Document, span: Span) -> Iterator[Mention]:
    """The mentions in `span`, less the look-alikes: routes, paths and variables in code."""
    text, arguments = document.text, argument_names(document)
    for mention in find_mentions(text, span):
        sign = mention.span.start - 1
        is_dollar = text[sign] == "$"
        before = text[max(document.lines.span_at(sign).start, sign - 40) : sign]
        if (is_dollar and mention.name in arguments) or _HTTP_VERB.search(before):
            continue
        if (_IN_USE if is_dollar else _ROUTE_NOUN).match(text, mention.span.end):
            continue
        code = document.body.code_at(sign)
        if isinstance(code, CodeBlock):
            if not before.strip(" \t>") and (code.info in _PROSE_BLOCKS or not is_dollar):
                yield mention
        elif code is None or not text[code.start : sign].strip("` "):
            yield mention


def mentioned_skill(snapshot: Snapshot, name: str, source: str) -> Skill | None:
    """What the file at `source` means: a skill beside it, its project's, or the one served."""
    named = snapshot.named(name)
    beside = (s for s in named if is_within(source, os.path.dirname(s.placement.directory)))
    closest = max(beside, key=lambda skill: _shared_length(skill.identity, source), default=None)
    folder = snapshot.plan.folder_of(source)
    in_project = (s for s in named if s.placement.root.scope == "project")
    own = next((s for s in in_project if any(p.root.folder == folder for p in s.placements)), None)
    served = next((skill for skill in named if skill.status == "active"), None)
    return closest or own or served or next(iter(named), None)


def _shared_length(path: str, other: str) -> int:
    return len(os.path.commonpath([path, other])) if path[:2] == other[:2] else 0


def _in_entry(document: Document, entry: Entry, offset: int) -> Symbol | None:
    if (field := FIELDS.get(entry.name.lower())) is None:
        return None
    if entry.key.span.touches(offset):
        return FieldKey(entry.key.span, field)
    if field.key.endswith("-tools"):
        for item in list_items(document.frontmatter, field.key):
            meaning = TOOLS.get(item.tool) or FORMER_TOOLS.get(item.tool)
            if item.span.touches(offset) and meaning:
                return Term(item.span, item.tool, meaning, field.key)
    elif field.key == "hooks" and isinstance(entry.value, Mapping):
        for event in entry.value.entries:
            if event.key.span.touches(offset) and event.name in EVENTS:
                return Term(event.key.span, event.name, EVENTS[event.name], field.key)
        for key, _ in (
            e for node in walk(entry.value) if isinstance(node, Mapping) for e in node.entries
        ):
            if key.span.touches(offset) and (name := key.span.of(document.text)) in HOOK_KEYS:
                return Term(key.span, name, HOOK_KEYS[name], field.key)
    elif field.shape != "map" and entry.value.span.touches(offset):
        return FieldValue(entry.value.span, field)
    return None

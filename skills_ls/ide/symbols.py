"""What stands at an offset. Hover, definition, references and rename all start here."""

from typing import NamedTuple

from skills_ls.ide.files import Files
from skills_ls.index.checked import CheckedSkill
from skills_ls.index.skill_names import SkillNames, own_name
from skills_ls.index.snapshot import Skill
from skills_ls.spec.fields import Field
from skills_ls.spec.hooks import EVENTS, HOOK_KEYS
from skills_ls.spec.tools import FORMER_TOOLS, TOOLS
from skills_ls.syntax.nodes import Entry, Mapping, walk
from skills_ls.syntax.placeholders import VARIABLES, declared_arguments, find_placeholders
from skills_ls.syntax.references import PathReference
from skills_ls.syntax.tool_lists import TOOL_KEYS, list_items
from skills_ls.text.edits import Span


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


def symbol_at(skill: CheckedSkill, offset: int, files: Files) -> Symbol | None:
    document = skill.document
    if offset < document.body_span.start:
        entries = document.frontmatter.entries if document.frontmatter else ()
        entry = next((entry for entry in entries if entry.span.touches(offset)), None)
        mention = _mention_at(skill, offset, files)
        return mention or (entry and _in_entry(skill, entry, offset))
    for reference in skill.paths:
        span = whole_span(reference)
        if span.touches(offset) and (path := target_of(skill, reference)):
            return FileName(span, path, reference.anchor)
    line = document.lines.span_at(offset)
    for found in find_placeholders(document.text, line, declared_arguments(document)):
        if found.span.touches(offset) and not (found.escaped or found.look_alike):
            return Term(found.span, found.text, placeholder_meaning(found.text, found.position))
    return _mention_at(skill, offset, files)


def whole_span(reference: PathReference) -> Span:
    """The path with its anchor."""
    return Span(reference.span.start, (reference.anchor_span or reference.span).end)


def target_of(skill: CheckedSkill, reference: PathReference) -> str | None:
    """The existing file or folder that a reference means."""
    target = skill.resolver.resolve(reference)
    return target.path if target and target.state != "missing" else None


def placeholder_meaning(text: str, position: int = 0) -> str:
    if text == "$ARGUMENTS":
        return "All the arguments, as typed."
    if text[1:].isdigit():
        opt_in = "skills-ls fills it only in a skill that declares `arguments` or `argument-hint`."
        return f"Argument {position + 1} of the invocation; OpenCode counts from `$1`. {opt_in}"
    return VARIABLES.get(text, f"Argument {position + 1} of the invocation.")


def _mention_at(skill: CheckedSkill, offset: int, files: Files) -> SkillName | None:
    document = skill.document
    names = SkillNames(files.lookups(skill.snapshot), skill.identity, document)
    for mention in names.mentions(document.lines.span_at(offset)):
        is_here = mention.span.start - len(mention.sign) <= offset <= mention.span.end
        if is_here and (mentioned := names.skill(mention.name)):
            return SkillName(own_name(mention, document.text), mentioned)
    return None


def _in_entry(skill: CheckedSkill, entry: Entry, offset: int) -> Symbol | None:
    document, fields = skill.document, skill.fields
    if (field := fields.get(entry.name) or fields.get(entry.name.lower())) is None:
        return None
    if entry.key.span.touches(offset):
        return FieldKey(entry.key.span, field)
    if field.key in TOOL_KEYS:
        for item in list_items(document.frontmatter, field.key):
            meaning = TOOLS.get(item.tool) or FORMER_TOOLS.get(item.tool)
            if item.span.touches(offset) and meaning:
                return Term(item.span, item.tool, meaning, field.key)
    elif field.key == "hooks" and isinstance(entry.value, Mapping):
        for event in entry.value.entries:
            if event.key.span.touches(offset) and event.name in EVENTS:
                return Term(event.key.span, event.name, EVENTS[event.name], field.key)
        mappings = (node for node in walk(entry.value) if isinstance(node, Mapping))
        for key in (inner.key for mapping in mappings for inner in mapping.entries):
            if key.span.touches(offset) and (name := key.span.of(document.text)) in HOOK_KEYS:
                return Term(key.span, name, HOOK_KEYS[name], field.key)
    elif field.shape != "map" and entry.value.span.touches(offset):
        return FieldValue(entry.value.span, field)
    return None

"""What stands at an offset. Hover, definition, references and rename all start here."""

from typing import NamedTuple

from skills_ls.ide.files import Files
from skills_ls.index.checked import CheckedFile, CheckedSkill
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


def symbol_at(file: CheckedFile, offset: int, files: Files) -> Symbol | None:
    """A bundled page has only paths and mentions, as no assistant reads more in it."""
    if offset < file.document.body_span.start:
        return _mention_at(file, offset, files) or _in_frontmatter(file, offset)
    return (
        _path_at(file, offset) or _placeholder_at(file, offset) or _mention_at(file, offset, files)
    )


def whole_span(reference: PathReference) -> Span:
    """The path with its anchor."""
    return Span(reference.span.start, (reference.anchor_span or reference.span).end)


def target_of(file: CheckedFile, reference: PathReference) -> str | None:
    """The existing file or folder that a reference means."""
    target = file.resolver.resolve(reference)
    return target.path if target and target.state != "missing" else None


def placeholder_meaning(text: str, position: int = 0) -> str:
    if text == "$ARGUMENTS":
        return "All the arguments, as typed."
    if text[1:].isdigit():
        opt_in = "skills-ls fills it only in a skill that declares `arguments` or `argument-hint`."
        return f"Argument {position + 1} of the invocation; OpenCode counts from `$1`. {opt_in}"
    return VARIABLES.get(text, f"Argument {position + 1} of the invocation.")


def _path_at(file: CheckedFile, offset: int) -> FileName | None:
    for reference in file.paths:
        span = whole_span(reference)
        if span.touches(offset) and (path := target_of(file, reference)):
            return FileName(span, path, reference.anchor)
    return None


def _placeholder_at(file: CheckedFile, offset: int) -> Term | None:
    if not isinstance(file, CheckedSkill):
        return None
    document = file.document
    line = document.lines.span_at(offset)
    for found in find_placeholders(document.text, line, declared_arguments(document)):
        if found.span.touches(offset) and not (found.escaped or found.look_alike):
            return Term(found.span, found.text, placeholder_meaning(found.text, found.position))
    return None


def _mention_at(file: CheckedFile, offset: int, files: Files) -> SkillName | None:
    document = file.document
    path = file.identity if isinstance(file, CheckedSkill) else file.path
    names = SkillNames(files.lookups(file.lookups.unrecorded), path, document)
    for mention in names.mentions(document.lines.span_at(offset)):
        is_here = mention.span.start - len(mention.sign) <= offset <= mention.span.end
        if is_here and (mentioned := names.skill(mention.name)):
            return SkillName(own_name(mention, document.text), mentioned)
    return None


def _in_frontmatter(file: CheckedFile, offset: int) -> Symbol | None:
    if isinstance(file, CheckedSkill) and (frontmatter := file.document.frontmatter):
        for entry in frontmatter.entries:
            if entry.span.touches(offset):
                return _in_entry(file, entry, offset)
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

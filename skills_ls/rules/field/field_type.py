from collections.abc import Iterator
from functools import partial

from skills_ls.assistants import Cause, Reason
from skills_ls.index.checked import CheckedSkill
from skills_ls.index.kinds import PROMPTS
from skills_ls.rules.entries import is_blank, parsed, shown, value_span
from skills_ls.rules.examples import pdf_skill
from skills_ls.rules.rule import Example, Finding, Rule
from skills_ls.rules.targets import (
    as_validated,
    blaming,
    effects,
    explaining,
    sentence,
    with_effects,
)
from skills_ls.spec.fields import BOOLEANS, FIELDS, Field
from skills_ls.syntax.nodes import Entry, Mapping, Node, Scalar, Sequence
from skills_ls.syntax.quoting import requoted
from skills_ls.syntax.repair import fold
from skills_ls.syntax.shaped import type_of
from skills_ls.syntax.tool_lists import TOOL_KEYS
from skills_ls.syntax.values import to_json
from skills_ls.text.edits import Edit, Fix


def check(skill: CheckedSkill) -> Iterator[Finding]:
    if not (frontmatter := parsed(skill)):
        return
    for entry in frontmatter.entries:
        # It is no agent's field, but the host's own check looks at it there too.
        is_skills_key = entry.name == "allowed-tools" and skill.fields
        field = (FIELDS if is_skills_key else skill.fields).get(entry.name)
        if not field or field.shape == "any" or entry.name == "hooks":
            continue
        blame = partial(_is_about, field)
        for finding in _CHECKS[field.shape](skill, entry):
            is_advice = field.shape == "map" and finding.severity == "hint"
            profiles = [p for p in skill.targets if p.role == "standard"] if is_advice else None
            if found := effects(skill, blame, profiles):
                finding = with_effects(skill, finding, found)
            finding = explaining(finding, effects(skill, blame))
            finding = finding._replace(message=sentence(finding.message))
            # A description that is a number, and a date for a name, pass as text there.
            is_scalar = isinstance(entry.value, Scalar)
            passes = is_scalar and (entry.name == "description" or type_of(entry.value) == "text")
            yield finding if passes else as_validated(skill, finding, entry.name)


def _is_about(field: Field, reason: Reason) -> bool:
    if reason.cause is Cause.QUIRK:  # an assistant with its own idea of a boolean
        return field.shape == "boolean" and reason.key == field.key
    return blaming(Cause.WRONG_TYPE, key=field.key)(reason)


def _text(skill: CheckedSkill, entry: Entry) -> Iterator[Finding]:
    text, key, value = skill.document.text, entry.name, entry.value
    if not isinstance(value, Scalar):
        if not (value.flow and key == "name" and skill.kind == "skill"):  # `name-invalid` has it
            fixes = _quote(text, value, safe=True) if value.flow else ()
            cause = f"YAML reads `{key}` as {_kind(value)}, not as text"
            # The manual of the one assistant that reads commands writes a hint this way.
            is_usual = key == "argument-hint" and value.flow and skill.kind == "command"
            span = value.span if value.flow else entry.key.span
            yield Finding(span, cause, fixes, "hint" if is_usual else None)
    elif key in ("name", "description") and not (value.style or value.tag or is_blank(entry)):
        if value.value[0].isalpha() and value.value.lower() not in BOOLEANS:
            return
        # Parsers differ on dates, `yes` and `1_000`, so their own word comes first.
        found = effects(skill, blaming(Cause.WRONG_TYPE, key=key))
        if found or not isinstance(to_json(value), str):
            own = f"YAML reads `{key}` as {_kind(value)}, not as text"
            cause = found[0].reason.message if found else own
            yield Finding(value.span, cause, _quote(text, value, safe=True))


def _boolean(skill: CheckedSkill, entry: Entry) -> Iterator[Finding]:
    text, value = skill.document.text, entry.value
    span = value_span(text, entry)
    if not isinstance(value, Scalar):
        yield Finding(span, f"`{entry.name}` takes `true` or `false`, not {_kind(value)}")
    elif (meant := BOOLEANS.get(value.value.strip().lower())) is not None:
        spelling = str(meant).lower()
        if value.style or value.value != spelling:
            gap = " " if text.startswith("#", span.end) else ""  # before a comment
            edit = Edit(span, spelling + gap)
            fix = Fix(f"Write `{spelling}`", (edit,), safe=not value.anchor)
            fault = "is text, not a boolean" if value.style else "is not a boolean everywhere"
            cause = f"{shown(span.of(text))} {fault}"
            yield Finding(span, cause, (fix,), "warning" if value.style else "hint")


def _list(skill: CheckedSkill, entry: Entry) -> Iterator[Finding]:
    text, value = skill.document.text, entry.value
    if isinstance(value, Mapping):
        yield Finding(entry.key.span, f"`{entry.name}` takes text or a list, not a mapping")
    for item in value.items if isinstance(value, Sequence) else (value,):
        if type_of(item) in ("a number", "true or false") and entry.name in TOOL_KEYS:
            yield Finding(item.span, f"YAML reads this as {_kind(item)}, not as a tool")
        elif not isinstance(item, Scalar) and item is not value:
            is_one_line = isinstance(item, Mapping) and len(item.span.of(text).splitlines()) == 1
            fixes = _quote(text, item, safe=False) if is_one_line else ()
            yield Finding(item.span, f"YAML reads this item as {_kind(item)}, not as text", fixes)


def _metadata(skill: CheckedSkill, entry: Entry) -> Iterator[Finding]:
    text = skill.document.text
    if not isinstance(entry.value, Mapping):
        if not (isinstance(entry.value, Scalar) and entry.value.is_null):
            cause = f"`metadata` takes `key: value` lines, not {_kind(entry.value)}"
            yield Finding(entry.key.span, cause)
        return
    for inner in entry.value.entries:
        value = inner.value
        read = to_json(value) if isinstance(value, Scalar) else None
        # The installer hides a skill only for a real boolean.
        if isinstance(read, str) or (inner.name == "internal" and read is True):
            continue
        fixes = () if read is None else _quote(text, value, safe=not isinstance(read, bool))
        cause = f"values in `metadata` are strings, and {shown(inner.name)} is {_kind(value)}"
        is_read = inner.name == "short-description" and not isinstance(value, Scalar)  # by Codex
        yield Finding(
            value.span if fixes else inner.key.span, cause, fixes, None if is_read else "hint"
        )


def _quote(text: str, node: Node, *, safe: bool) -> tuple[Fix, ...]:
    written = node.span.of(text)
    if node.anchor or node.tag or written.startswith("*"):
        return ()
    return (Fix("Quote the value", (Edit(node.span, requoted(written, fold(written))),), safe),)


def _kind(node: Node) -> str:
    if not isinstance(node, Scalar):
        return "a list" if isinstance(node, Sequence) else "a mapping"
    kinds = {str: "text", bool: "a boolean", type(None): "empty"}
    return kinds.get(type(to_json(node)), "a number")


_CHECKS = {"text": _text, "boolean": _boolean, "list": _list, "map": _metadata}

RULE = Rule(
    id="field-type",
    severity="warning",
    doc="""YAML reads a value as another type than its field takes.

`argument-hint: [file]` is a list, `name: 2048` a number and `"false"` text. OpenCode 1.19.5 and the
skills installer 1.7.4 drop a skill whose name or description is not a string, and Codex 0.177.3 one
whose `metadata` is not a mapping. Copilot takes only `true` and `false` for booleans. Copilot CLI
1.0.102 drops a skill for any other, and for an `argument-hint` that is a list. A value in
`metadata` that is not a string breaches only the specification, and is a hint.""",
    check=check,
    bad=Example(pdf_skill("argument-hint: [file]")),
    good=Example(pdf_skill('argument-hint: "[file]"')),
    by_target=True,
    fix="Safe, where the meaning is certain: quotes the value, or writes `true` or `false`",
    reads=PROMPTS,
)

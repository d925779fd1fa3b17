from collections.abc import Iterator

from skills_ls.assistants import Cause
from skills_ls.index.checked import CheckedSkill
from skills_ls.index.kinds import PROMPTS
from skills_ls.rules.entries import entry_lines, indent_of, is_blank, parsed, shown
from skills_ls.rules.examples import pdf_skill
from skills_ls.rules.rule import Example, Finding, Rule
from skills_ls.rules.spelling import misspelt_keys
from skills_ls.rules.targets import blaming, effects, with_effects
from skills_ls.spec.fields import FIELDS
from skills_ls.syntax.frontmatter import Frontmatter
from skills_ls.syntax.nodes import Entry, Mapping, Scalar
from skills_ls.syntax.quoting import quoted
from skills_ls.syntax.values import to_json
from skills_ls.text.edits import Edit, Fix, Span, apply_edits, insert
from skills_ls.text.lines import line_spans, newline_of

# Claude Code's changelog, Cursor and OpenCode name these without saying what they do.
_UNDOCUMENTED = ("displayname", "defaultenabled", "fallback", "icon", "color", "slash")


def check(skill: CheckedSkill) -> Iterator[Finding]:
    if not (frontmatter := parsed(skill)) or not skill.fields:
        return
    unknown = [(i, e) for i, e in enumerate(frontmatter.entries) if e.name not in skill.fields]
    misspelt = {entry.key.span for entry, _ in misspelt_keys(skill)} if unknown else set()
    for index, entry in unknown:
        if entry.key.span in misspelt:
            continue
        blame = blaming(Cause.UNKNOWN_KEY, key=entry.name)
        found = effects(skill, blame) if skill.settings.targets else []
        bare = entry.name.lower().replace("-", "").replace("_", "")
        if not found and (entry.name in skill.settings.known_fields or bare in _UNDOCUMENTED):
            continue
        is_below_description = index and frontmatter.entries[index - 1].name == "description"
        is_sentence = " " in entry.name and indent_of(frontmatter.source, entry) == ""
        if is_below_description and is_sentence:
            cause = f"{shown(entry.name)} is read as a key, and not as more of the description"
            indent = Fix("Indent it", (insert(entry.key.span.start, "  "),))
            finding = Finding(entry.key.span, cause, (indent,), "warning")
        else:
            cause = f"{shown(entry.name)} is not a known field"
            fixes = _move_into_metadata(frontmatter, entry) if "metadata" in skill.fields else ()
            finding = Finding(entry.key.span, cause, fixes)
        yield with_effects(skill, finding, found) if found else finding


def _move_into_metadata(frontmatter: Frontmatter, entry: Entry) -> tuple[Fix, ...]:
    """Only text can go there, and only where `metadata` is a block that lacks the key."""
    text, value, metadata = frontmatter.source, entry.value, frontmatter.get("metadata")
    if frontmatter.is_in_braces or indent_of(text, entry) != "" or not isinstance(value, Scalar):
        return ()
    # Codex reads `short-description` there, and the installer `internal`.
    has_meaning = entry.name.lower() in (*FIELDS, "short-description", "internal")
    if has_meaning or is_blank(entry) or value.anchor or text[value.span.start] == "*":
        return ()
    if metadata is None:
        # At the very end, so that two such fixes overlap and never both add the key.
        offset, head, indent = frontmatter.fences.content.end, f"metadata:{newline_of(text)}", "  "
    elif isinstance(block := metadata.value, Mapping) and not block.flow:
        indent = indent_of(text, block.entries[0]) or ""
        if block.get(entry.name) or not indent or text[block.span.start] in "*&":
            return ()
        offset, head = entry_lines(text, metadata).end, ""
    else:
        return ()
    lines = entry_lines(text, entry)
    edits = [insert(line.start, indent) for line in line_spans(text, *lines) if line.of(text)]
    if not isinstance(to_json(value), str):
        edits.append(Edit(value.span, quoted(value.value)))
    shifted = (Edit(Span(a - lines.start, b - lines.start), new) for (a, b), new in edits)
    moved = insert(offset, head + apply_edits(lines.of(text), shifted))
    return (Fix("Move it into `metadata`", (Edit(lines, ""), moved)),)


RULE = Rule(
    id="field-unknown",
    severity="hint",
    doc="""No assistant that skills-ls knows has this key.

Assistants pass over it, but the Claude API refuses an upload with any key beyond the
specification's six. The specification keeps `metadata` for your own keys. List a key that another
tool reads in `knownFields`. An unindented `Use when: …` below the description is a warning, as it
was meant to be part of it.""",
    check=check,
    bad=Example(pdf_skill("author: Accounts")),
    good=Example(pdf_skill("metadata:", "  author: Accounts")),
    by_target=True,
    fix="Moves it into `metadata`",
    reads=PROMPTS,
)

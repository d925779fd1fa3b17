from collections.abc import Iterator

from skills_ls.assistants import Cause
from skills_ls.index.checked import CheckedSkill
from skills_ls.index.kinds import PROMPTS
from skills_ls.rules.entries import entry_lines, indent_of, is_blank, parsed, shown
from skills_ls.rules.examples import pdf_skill
from skills_ls.rules.rule import Example, Finding, Related, Rule
from skills_ls.rules.targets import blaming, by_target
from skills_ls.syntax.frontmatter import Frontmatter
from skills_ls.syntax.nodes import Entry, Mapping, Scalar, walk
from skills_ls.text.edits import Edit, Fix


def check(skill: CheckedSkill) -> Iterator[Finding]:
    if not (frontmatter := parsed(skill)):
        return
    for entries, in_braces in _mappings(frontmatter):
        seen: dict[str, Entry] = {}
        for entry in entries:
            if entry.name and (earlier := seen.get(entry.name)):
                line = skill.document.lines.line_of(earlier.key.span.start) + 1
                finding = Finding(
                    entry.key.span,
                    f"{shown(entry.name)} is already set on line {line}",
                    () if in_braces else _removals(frontmatter.source, earlier, entry),
                    related=(Related("It is first set here", earlier.key.span),),
                )
                yield by_target(skill, finding, blaming(Cause.DUPLICATE_KEY))
            seen[entry.name] = entry


def _mappings(frontmatter: Frontmatter) -> Iterator[tuple[tuple[Entry, ...], bool]]:
    yield frontmatter.entries, frontmatter.is_in_braces
    for _, value in frontmatter.entries:
        if isinstance(value, Scalar):
            continue
        for node in walk(value):
            # An alias repeats entries that lie elsewhere.
            if isinstance(node, Mapping) and frontmatter.source[node.span.start] != "*":
                yield node.entries, node.flow


def _removals(text: str, earlier: Entry, later: Entry) -> tuple[Fix, ...]:
    """Parsers that allow a repeat keep the later value, so that choice comes first."""
    choices = [("Remove the earlier one", earlier), ("Remove this one", later)]
    return tuple(
        Fix(title, (Edit(entry_lines(text, entry), ""),))
        for title, entry in (reversed(choices) if is_blank(later) else choices)
        if indent_of(text, entry) is not None
    )


RULE = Rule(
    id="duplicate-key",
    severity="error",
    doc="""A key appears twice in one mapping.

YAML forbids it. OpenCode 1.19.5 and the skills installer 1.7.4 drop the skill, as Codex 0.177.3
does for a key that it reads. Parsers that allow it keep the later value.""",
    check=check,
    bad=Example(pdf_skill("user-invocable: true", "user-invocable: false")),
    good=Example(pdf_skill("user-invocable: false")),
    by_target=True,
    fix="Removes one of the two",
    reads=PROMPTS,
)

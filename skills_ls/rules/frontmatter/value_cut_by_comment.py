from collections.abc import Iterator

from skills_ls.assistants.causes import MISSING, Cause
from skills_ls.index.checked import CheckedSkill
from skills_ls.index.kinds import PROMPTS
from skills_ls.rules.entries import parsed, shown
from skills_ls.rules.rule import Example, Finding, Rule
from skills_ls.rules.targets import blaming, effects, explaining, with_effects
from skills_ls.syntax.comments import cut_text
from skills_ls.syntax.nodes import Mapping
from skills_ls.syntax.quoting import requoted
from skills_ls.syntax.repair import fold
from skills_ls.text.edits import Edit, Fix, Span
from skills_ls.text.escape import printable
from skills_ls.text.words import collapse

_TAIL_SHOWN = 40


def check(skill: CheckedSkill) -> Iterator[Finding]:
    frontmatter, text = parsed(skill), skill.document.text
    if not frontmatter or text.find("#", *frontmatter.fences.content) < 0:
        return
    metadata = frontmatter.get("metadata")
    nested = metadata.value.entries if metadata and isinstance(metadata.value, Mapping) else ()
    for entry in (*frontmatter.entries, *nested):
        if not (lost := cut_text(frontmatter, entry)):
            continue
        kept = collapse(entry.value.span.of(text))
        whole = Span(entry.value.span.start if kept else lost.start, lost.end)
        edit = Edit(whole, requoted(whole.of(text), fold(whole.of(text))))
        tail = kept if len(kept) <= _TAIL_SHOWN else f"…{kept[-_TAIL_SHOWN:].lstrip()}"
        result = f'is read as "{printable(tail)}"' if kept else "is empty"
        word = shown(lost.of(text).split()[0])
        cause = f"{word} starts a YAML comment, so {shown(entry.name)} {result}"
        finding = Finding(lost, cause, (Fix("Quote the whole value", (edit,)),))
        blame = blaming(Cause.CUT_BY_COMMENT, *MISSING.values(), key=entry.name)
        found = effects(skill, blame)
        if found and not kept:
            yield with_effects(skill, finding, found)
        else:
            yield explaining(finding, found)


RULE = Rule(
    id="value-cut-by-comment",
    severity="warning",
    doc="""A `#` after a space cuts an unquoted value short.

YAML reads the rest of the line as a comment. The file is valid, so no assistant complains, and
the model sees only the first part. `C#` is left alone, and so is a comment written as `# note`
unless it plainly stands in the middle of a sentence.""",
    check=check,
    bad=Example("---\nname: pdf\ndescription: Posts PDFs to #ops daily.\n---\nPost the file.\n"),
    good=Example('---\nname: pdf\ndescription: "Posts PDFs to #ops daily."\n---\nPost the file.\n'),
    by_target=True,
    fix="Quotes the whole value",
    reads=PROMPTS,
)

from collections.abc import Iterator

from skills_ls.index.subject import Subject
from skills_ls.rules.rule import Finding, Rule
from skills_ls.spec import limits
from skills_ls.text.edits import Span

_REFUSED = "skills-ls neither checks nor serves this skill"


def check(subject: Subject) -> Iterator[Finding]:
    fault, frontmatter = subject.document.fault, subject.document.frontmatter
    if fault and fault.kind == "too-large":
        yield Finding(Span(0, 0), f"{_REFUSED}: {fault.message}")
    error = frontmatter.error if frontmatter and frontmatter.fences.closing else None
    if frontmatter and error and error.past_limit:
        message = f"{_REFUSED}: its frontmatter is past a limit, as {error.problem}"
        yield Finding(frontmatter.fences.opening, message)


RULE = Rule(
    "file-too-large",
    "error",
    f"""The file or its frontmatter is past a limit.

skills-ls reads a `SKILL.md` of up to {limits.FILE_BYTES >> 20} MiB. Its frontmatter may hold \
{limits.FRONTMATTER_BYTES >> 10} KiB, {limits.FRONTMATTER_DEPTH} levels and
{limits.FRONTMATTER_NODES:,} nodes with aliases expanded. Move detail into files that the body \
links to.""",
    check,
    bad=None,
    good=None,
)

from collections.abc import Iterator

from skills_ls.index.checked import CheckedFile
from skills_ls.index.kinds import ALL_KINDS, PROMPTS
from skills_ls.rules.rule import Finding, Rule
from skills_ls.spec import limits
from skills_ls.spec.file_names import SCRIPT_SUFFIXES
from skills_ls.text.edits import Span


def check(file: CheckedFile) -> Iterator[Finding]:
    fault, frontmatter = file.document.fault, file.document.frontmatter
    refused = (
        "neither checks nor serves this skill" if file.kind == "skill" else "does not check this"
    )
    if fault and fault.kind == "too-large":
        finding = Finding(Span(0, 0), f"skills-ls {refused}: {fault.message}")
        if file.kind == "bundled":
            is_script = file.path.lower().endswith(SCRIPT_SUFFIXES)
            finding = finding._replace(severity="warning" if is_script else "hint")
        yield finding
    error = frontmatter.error if frontmatter and frontmatter.fences.closing else None
    if frontmatter and error and error.past_limit and file.kind in PROMPTS:
        message = f"skills-ls {refused}: its frontmatter is past a limit, as {error.problem}"
        yield Finding(frontmatter.fences.opening, message)


RULE = Rule(
    id="file-too-large",
    severity="error",
    doc=f"""The file or its frontmatter is past a limit.

skills-ls reads a `SKILL.md` of up to {limits.FILE_BYTES >> 20} MiB. Its frontmatter may hold \
{limits.FRONTMATTER_BYTES >> 10} KiB, {limits.FRONTMATTER_DEPTH} levels and
{limits.FRONTMATTER_NODES:,} nodes with aliases expanded. Move detail into files that the body \
links to. A bundled script of that size is a warning, and any other bundled file a hint.
No baseline hides this finding, since any new fault could lie behind it.""",
    check=check,
    bad=None,
    good=None,
    reads=ALL_KINDS,
)

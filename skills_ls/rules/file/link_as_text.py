import os
import re
from collections.abc import Iterator

from skills_ls.config.settings import Severity
from skills_ls.index.checked import CheckedFile
from skills_ls.rules.entries import shown
from skills_ls.rules.examples import as_file, pdf_skill
from skills_ls.rules.rule import Finding, Rule

_LINK = re.compile(r"(?:\.\./|\./|[\w.@-]+/)+[\w.@ -]*")


def check(file: CheckedFile) -> Iterator[Finding]:
    if target := link_target(file.document.text):
        path = os.path.normpath(os.path.join(os.path.dirname(file.path), target))
        if file.kind == "skill" or file.lookups.exists(path):
            message = (
                f"This is a link to {shown(target, 80)} that was checked out as text, so no"
                " skill is found here; clone with `core.symlinks=true`, or commit a real copy"
            )
            severity: Severity | None = "error" if file.kind == "skill" else None
            yield Finding(file.document.lines.span(0), message, severity=severity)


def link_target(text: str) -> str | None:
    """Git writes a link that it may not create as its target's path, with no line end."""
    return text if len(text) < 300 and _LINK.fullmatch(text) else None


RULE = Rule(
    id="link-as-text",
    severity="warning",
    doc="""A symbolic link was checked out as a text file.

Git does this on Windows unless `core.symlinks` is on, which needs Developer Mode. The file then
holds only the path of the link's target, and no assistant finds the skills behind it.""",
    check=check,
    bad=as_file(
        ".claude/skills", "../.agents/skills", {".agents/skills/pdf/SKILL.md": pdf_skill()}
    ),
    good=as_file(".claude/skills/pdf/SKILL.md", pdf_skill()),
    reads=("skill", "misplaced"),
)

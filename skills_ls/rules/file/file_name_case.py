import os
from collections.abc import Iterator

from skills_ls.assistants import Cause
from skills_ls.index.checked import CheckedSkill
from skills_ls.rules.rule import Finding, Rule
from skills_ls.rules.targets import blaming, unloadable
from skills_ls.spec.limits import SKILL_FILE, is_skill_file
from skills_ls.text.edits import Fix, Move


def check(skill: CheckedSkill) -> Iterator[Finding]:
    path = skill.placement.path
    if path.endswith(SKILL_FILE):
        return
    folder, name = os.path.split(path)
    if is_skill_file(name) and not skill.bundle.find(SKILL_FILE):
        move = Move(path, os.path.join(folder, SKILL_FILE))
        fix = Fix(f"Rename the file to `{SKILL_FILE}`", files=(move,))
        cause = f"the file is named `{name}`, not `{SKILL_FILE}`"
        finding = Finding(skill.document.lines.span(0), cause, (fix,))
        yield unloadable(skill, finding, blaming(Cause.FILE_NAME_CASE))


RULE = Rule(
    id="file-name-case",
    severity="error",
    doc="""The file is named `skill.md` or `Skill.md`, not `SKILL.md`.

On Linux, Codex 0.177.3, Gemini CLI 0.72.0, OpenCode 1.19.5 and the skills installer 1.7.4 do not
find it. It may work on macOS and Windows, which hides the fault from its author.""",
    check=check,
    bad=None,
    good=None,
    by_target=True,
    fix="Renames the file",
)

import os
import posixpath
from collections.abc import Iterator

from skills_ls.index.checked import CheckedSkill
from skills_ls.index.shipping import shipment_of
from skills_ls.rules.body.opening import opening_line
from skills_ls.rules.bundle.paths import shown_path
from skills_ls.rules.rule import Finding, Rule
from skills_ls.rules.targets import sentence
from skills_ls.spec.limits import is_skill_file
from skills_ls.text.edits import Span


def check(skill: CheckedSkill) -> Iterator[Finding]:
    for target in skill.explicit_targets:
        if (limits := target.upload) is None:
            continue
        files, span = shipment_of(skill).files, opening_line(skill.document) or Span(0, 0)
        sizes = {
            path: skill.lookups.size(skill.bundle.absolute(path))
            for path in (os.path.basename(skill.path), *files)
        }
        if (total := sum(sizes.values())) >= limits.bytes:
            largest = max(sizes, key=lambda path: sizes[path])
            message = f"{target.in_sentence} refuses a skill of {_megabytes(limits.bytes)} or more"
            message += f", and this has {_megabytes(total)}"
            message += f"; {shown_path(largest)} has {_megabytes(sizes[largest])}"
            yield Finding(span, sentence(message))
        if len(sizes) > limits.files:
            message = f"refuses more than {limits.files} files, and this skill has {len(sizes):,}"
            yield Finding(span, f"{limits.stricter_place} {message}", severity="warning")
        if nested := next((f for f in files if is_skill_file(posixpath.basename(f))), None):
            message = f"refuses a skill with a second skill file, as {shown_path(nested)} is"
            yield Finding(span, f"{limits.stricter_place} {message}", severity="warning")
        if unusual := next((file for file in files if not file.isascii()), None):
            message = f"is reported to refuse a path that is not ASCII, as {shown_path(unusual)} is"
            yield Finding(span, f"{limits.stricter_place} {message}", severity="warning")


def _megabytes(size: int) -> str:
    return f"{size / 1e6:,.1f} MB".replace(".0 ", " ")


RULE = Rule(
    id="upload-refused",
    severity="error",
    doc="""\
The skill's files are more than an upload takes.

The Claude API takes under 30 MB unpacked, by its
[guide](https://platform.claude.com/docs/en/build-with-claude/skills-guide); an MB is taken as a
million bytes. claude.ai also refuses more than 200 files, a second `SKILL.md` and some characters
in paths, by its users' reports. Which ones is not known, so any outside ASCII counts. Those
are warnings, as the API documents none of them. Settings, caches and the like, which
`skills-ls pack` leaves out, do not count. The rule applies only if `targets` names the upload.
""",
    check=check,
    bad=None,
    good=None,
    by_target=True,
)

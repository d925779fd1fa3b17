from collections.abc import Iterator

from skills_ls.index.checked import CheckedSkill
from skills_ls.rules.entries import skill_span
from skills_ls.rules.rule import Finding, Rule
from skills_ls.spec import limits


def check(skill: CheckedSkill) -> Iterator[Finding]:
    """The runner reports the limit on findings, which only it can see."""
    bundle = skill.bundle
    if len(bundle.files) + len(bundle.folders) > limits.BUNDLE_ENTRIES:
        size = f"more than {limits.BUNDLE_ENTRIES:,} files and folders"
        yield Finding(skill_span(skill), f"This skill has {size}, so not all of them are checked")


RULE = Rule(
    id="limit-reached",
    severity="warning",
    doc=f"""\
The check stopped at a limit, so there may be faults that it does not show.

It stops entering a skill's folders past {limits.BUNDLE_ENTRIES:,} entries. A rule reports at most \
{limits.FINDINGS_PER_RULE} findings in one file;
this finding then stands on the next one, and has its severity. No baseline hides it, since it could
stand for any new fault.
""",
    check=check,
    bad=None,
    good=None,
)

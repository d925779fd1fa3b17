import os
from collections.abc import Iterator

from skills_ls.assistants import PROJECT_ROOTS, overlooks
from skills_ls.config.settings import Severity
from skills_ls.index.checked import CheckedSkill
from skills_ls.index.reach import would_follow_link
from skills_ls.rules.entries import skill_span
from skills_ls.rules.examples import pdf_skill
from skills_ls.rules.rule import Example, Finding, Rule
from skills_ls.rules.targets import sentence


def check(skill: CheckedSkill) -> Iterator[Finding]:
    if not skill.publications and (slip := _misspelt_root(skill.placement.path)):
        message = "No assistant reads `{}`; did you mean `{}`?".format(*slip)
        yield Finding(skill_span(skill), message)
        return
    for profile in skill.explicit_targets:
        if profile in skill.publications:
            continue
        reasons = [overlooks(profile, place) for place in skill.places]
        if reasons[0] and all(reason and reason.certain for reason in reasons):
            message = f"{profile.in_sentence} does not find this skill: {reasons[0].message}"
            if would_follow_link(skill, profile):
                message += "; `skills-ls link` can get it there"
            severity: Severity | None = "info" if _is_in_a_library(skill) else None
            yield Finding(skill_span(skill), sentence(message), severity=severity)


def _is_in_a_library(skill: CheckedSkill) -> bool:
    """In no assistant's root and no plugin, so that its users copy or link it into theirs."""
    return not skill.plugins and all(place.area == "elsewhere" for place in skill.places)


def _misspelt_root(path: str) -> tuple[str, str] | None:
    """Such as `.claude/skill`, and the root that was meant."""
    written = "/".join(path.split(os.sep)[-4:-2])
    meant = written.lower().removesuffix("s") + "s"
    is_slip = written not in PROJECT_ROOTS and meant in PROJECT_ROOTS
    return (written, meant) if is_slip else None


RULE = Rule(
    id="not-discovered",
    severity="warning",
    doc="""An assistant named in `targets` does not look where the skill lies.

Each reads its own roots, to its own depth. Claude Code 2.1.358 reads only `.claude/skills`, which
Codex 0.177.3 does not read, and Gemini CLI 0.72.0 does not enter grouping folders. Move the skill,
or link its folder into the other root. A misspelt root, such as `.claude/skill`, is reported
whatever the targets. A skill in no root and no plugin is yet to be installed, and gets only
a note.""",
    check=check,
    bad=Example(pdf_skill(), settings={"targets": ["claude-code"]}),
    good=Example(pdf_skill(), settings={"targets": ["codex"]}),
)

from collections.abc import Iterator

from skills_ls.assistants import overlooks
from skills_ls.index.subject import Subject
from skills_ls.rules.entries import heading_span
from skills_ls.rules.examples import pdf_skill
from skills_ls.rules.rule import Example, Finding, Rule
from skills_ls.rules.targets import sentence


def check(subject: Subject) -> Iterator[Finding]:
    for profile in subject.explicit_targets:
        if profile in subject.publications:
            continue
        reasons = [overlooks(profile, place) for place in subject.places]
        if reasons[0] and all(reason and reason.certain for reason in reasons):
            message = f"{profile.in_sentence} does not find this skill: {reasons[0].message}"
            yield Finding(heading_span(subject), sentence(message))


RULE = Rule(
    "not-discovered",
    "info",
    """An assistant named in `targets` does not look where the skill lies.

Each reads its own roots, to its own depth. Claude Code 2.1.358 reads only `.claude/skills`, which
Codex 0.177.3 does not read, and Gemini CLI 0.72.0 does not enter grouping folders. Move the skill,
or link its folder into the other root.""",
    check,
    bad=Example(pdf_skill(), settings={"targets": ["claude-code"]}),
    good=Example(pdf_skill(), settings={"targets": ["codex"]}),
)

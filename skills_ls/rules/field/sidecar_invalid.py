import os
from collections.abc import Iterator

from skills_ls.assistants.sidecar import SIDECAR
from skills_ls.index.subject import Subject
from skills_ls.rules.entries import heading_span
from skills_ls.rules.examples import pdf_skill
from skills_ls.rules.field.sidecar import sidecar_faults
from skills_ls.rules.rule import Example, Finding, Related, Rule
from skills_ls.text.lines import LineIndex


def check(subject: Subject) -> Iterator[Finding]:
    targets = subject.settings.targets
    if not subject.sidecar or (targets and "codex" not in targets):
        return
    faults = list(sidecar_faults(subject.sidecar))
    if not faults:
        return
    lines, path = (
        LineIndex(subject.sidecar),
        os.path.join(subject.bundle.directory, *SIDECAR.split("/")),
    )
    for offset, cause, whole_file in faults:
        line = f"line {lines.line_of(offset) + 1}"
        lost = f"all of `{SIDECAR}` for its {line}" if whole_file else f"{line} of `{SIDECAR}`"
        related = (Related(f"See {line}", path=path),)
        yield Finding(heading_span(subject), f"Codex ignores {lost}: {cause}", related=related)


RULE = Rule(
    "sidecar-invalid",
    "warning",
    """The skill's `agents/openai.yaml` has a fault.

Codex reads the skill's display name, icons and invocation policy from that file. By its source, a
syntax or type error discards the whole file, policy included, and the skill loads without it. A
value that is too long or malformed is discarded alone.""",
    check,
    bad=Example(pdf_skill(), {SIDECAR: 'policy:\n  allow_implicit_invocation: "no"\n'}),
    good=Example(pdf_skill(), {SIDECAR: "policy:\n  allow_implicit_invocation: false\n"}),
)

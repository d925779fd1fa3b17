from collections.abc import Iterator

from skills_ls.assistants import PROFILES
from skills_ls.assistants.sidecar import SIDECAR
from skills_ls.index.checked import CheckedFile
from skills_ls.rules.examples import pdf_skill
from skills_ls.rules.field.sidecar import sidecar_faults
from skills_ls.rules.rule import Example, Finding, Rule
from skills_ls.rules.targets import sentence, who
from skills_ls.text.edits import Span


def check(file: CheckedFile) -> Iterator[Finding]:
    targets = file.explicit_targets or PROFILES.values()
    readers = [profile.title for profile in targets if profile.reads_sidecar]
    document = file.document
    if not readers or document.fault:
        return
    for offset, cause, whole_file in sidecar_faults(document.text):
        line = document.lines.span_at(offset)
        lost = "this whole file" if whole_file else "this line"
        message = sentence(f"{who(readers, 'ignores', 'ignore')} {lost}: {cause}")
        yield Finding(Span(min(offset, line.end), line.end), message)


RULE = Rule(
    id="sidecar-invalid",
    severity="warning",
    doc="""The skill's `agents/openai.yaml` has a fault.

Codex reads the skill's display name, icons and invocation policy from that file. By its source, a
syntax or type error discards the whole file, policy included, and the skill loads without it. A
value that is too long or malformed is discarded alone.""",
    check=check,
    bad=Example(pdf_skill(), {SIDECAR: 'policy:\n  allow_implicit_invocation: "no"\n'}),
    good=Example(pdf_skill(), {SIDECAR: "policy:\n  allow_implicit_invocation: false\n"}),
    reads=("sidecar",),
)

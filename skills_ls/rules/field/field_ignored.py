from collections.abc import Iterator

from skills_ls.assistants.sidecar import SIDECAR, forbids_implicit_use
from skills_ls.index.checked import CheckedSkill
from skills_ls.rules.entries import is_blank, parsed
from skills_ls.rules.examples import pdf_skill
from skills_ls.rules.rule import Example, Finding, Rule
from skills_ls.rules.targets import sentence, who
from skills_ls.spec.fields import FIELDS
from skills_ls.text.edits import Fix, NewFile
from skills_ls.text.words import series

_MANUAL_ONLY = "disable-model-invocation"
_POLICY = "policy:\n  allow_implicit_invocation: false\n"
_DEFAULTS = {_MANUAL_ONLY: False, "user-invocable": True}
# Nothing is lost where these have no effect.
_FOR_PEOPLE = ("license", "compatibility", "metadata", "version", "mode")


def check(skill: CheckedSkill) -> Iterator[Finding]:
    if not (skill.settings.targets and (frontmatter := parsed(skill))):
        return
    for entry in frontmatter.entries:
        key = entry.name
        if key not in FIELDS or key in _FOR_PEOPLE or is_blank(entry):
            continue
        if key in _DEFAULTS and skill.document.flag(key) in (_DEFAULTS[key], None):
            continue
        ignoring = [profile for profile in skill.explicit_targets if profile.ignores(key)]
        message, fixes = f"`{key}`", list[Fix]()
        with_policy = [profile.in_sentence for profile in ignoring if profile.reads_sidecar]
        if key == _MANUAL_ONLY and with_policy:
            if forbids_implicit_use(skill.sidecar):
                ignoring = [profile for profile in ignoring if not profile.reads_sidecar]
            else:
                readers = who(with_policy, "reads", "read")
                message += f"; {readers} `policy.allow_implicit_invocation` in `{SIDECAR}`"
                fixes += _new_sidecar(skill, series(with_policy))
        if ignoring:
            actors = who([profile.in_sentence for profile in ignoring], "ignores", "ignore")
            yield Finding(entry.key.span, sentence(f"{actors} {message}"), tuple(fixes))


def _new_sidecar(skill: CheckedSkill, readers: str) -> Iterator[Fix]:
    if not skill.bundle.find_any_case(SIDECAR) and skill.bundle.knows(SIDECAR):
        path = skill.bundle.absolute(SIDECAR)
        file = NewFile(path, _POLICY.replace("\n", skill.document.newline))
        yield Fix(f"Write `{SIDECAR}` for {readers}", files=(file,))


RULE = Rule(
    id="field-ignored",
    severity="info",
    doc="""An assistant named in `targets` ignores this field.

Most fields beyond `name` and `description` are Claude Code's. Codex 0.177.3, for one, lets the
model invoke a skill in spite of `disable-model-invocation`, unless `agents/openai.yaml` forbids
it.""",
    check=check,
    bad=Example(pdf_skill(f"{_MANUAL_ONLY}: true"), settings={"targets": ["codex"]}),
    good=Example(pdf_skill(f"{_MANUAL_ONLY}: true"), {SIDECAR: _POLICY}, {"targets": ["codex"]}),
    fix="Writes `agents/openai.yaml` for Codex",
)

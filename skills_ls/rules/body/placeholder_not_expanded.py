from collections import defaultdict
from collections.abc import Iterator, Sequence

from skills_ls.assistants import Profile
from skills_ls.index.checked import CheckedSkill
from skills_ls.rules.body.repeats import also_at
from skills_ls.rules.bundle.paths import make_relative
from skills_ls.rules.examples import with_body
from skills_ls.rules.rule import Finding, Rule
from skills_ls.rules.targets import sentence, who
from skills_ls.syntax.document import Document
from skills_ls.syntax.placeholders import (
    VARIABLES,
    Placeholder,
    declared_arguments,
    find_directives,
    find_placeholders,
    takes_arguments,
)
from skills_ls.text.edits import Span

_FOLDER_VARIABLES = ("{baseDir}", "${CLAUDE_SKILL_DIR}")


def check(skill: CheckedSkill) -> Iterator[Finding]:
    # Of the others, we do not know what they do to a body.
    known = [target for target in skill.explicit_targets if target.expands is not None]
    if not known:
        return
    document = skill.document
    for token, placeholders in _meant_placeholders(document).items():
        if placeholders[0].kind == "variable":
            leaving = [target for target in known if token not in (target.expands or ())]
        else:
            leaving = [target for target in known if not target.substitutes_arguments]
        if leaving:
            spans = [found.span for found in placeholders]
            fixes = make_relative(document, spans) if token in _FOLDER_VARIABLES else ()
            yield _finding(document, spans, leaving, f"`{token}` as text")._replace(fixes=fixes)
    leaving = [target for target in known if not target.runs_shell_directives]
    if leaving and (spans := [each.span for each in find_directives(document) if not each.quoted]):
        yield _finding(document, spans, leaving, "this command as text, without running it")


def _meant_placeholders(document: Document) -> dict[str, list[Placeholder]]:
    text = document.text
    has_arguments = takes_arguments(document)
    by_token = defaultdict[str, list[Placeholder]](list)
    for found in find_placeholders(text, document.body_span, declared_arguments(document)):
        if found.kind == "variable":
            by_token[found.text].append(found)
        elif not found.escaped and (found.kind != "position" or has_arguments):
            is_code = found.kind == "position" and document.body.code_at(found.span.start)
            if not (is_code or found.look_alike or found.position > 9):
                by_token[found.text].append(found)
    # Alone in a code span, a variable is being explained to the model, which can then fill it in.
    explained = {variable for variable in VARIABLES if f"`{variable}`" in text}
    return {token: found for token, found in by_token.items() if token not in explained}


def _finding(
    document: Document, spans: list[Span], leaving: Sequence[Profile], what: str
) -> Finding:
    they_leave = who([target.in_sentence for target in leaving], "leaves", "leave")
    return Finding(spans[0], sentence(f"{they_leave} {what}"), related=also_at(document, spans))


RULE = Rule(
    id="placeholder-not-expanded",
    severity="info",
    doc="""\
A target assistant leaves a placeholder or a shell directive as text.

skills-ls expands `{baseDir}` and `${CLAUDE_SKILL_DIR}`. Claude Code 2.1.358 expands only the
second, and Codex, Copilot CLI, Gemini CLI and OpenCode neither, so their model has to guess the
folder. Codex, Copilot CLI and Gemini CLI also leave `$ARGUMENTS`, `$ARGUMENTS[0]`, `$1`, a declared
`$name` and `` !`command` `` as they are written.
Only assistants named in `targets` count, and a body that explains a variable is left alone.
""",
    check=check,
    bad=with_body("Read {baseDir}/forms.md.", "forms.md", settings={"targets": ["codex"]}),
    good=with_body("Read forms.md.", "forms.md", settings={"targets": ["codex"]}),
    fix="Makes the paths after a folder variable relative, unless a `cd` comes first",
)

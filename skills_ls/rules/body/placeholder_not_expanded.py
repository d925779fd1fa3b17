from collections.abc import Iterator

from skills_ls.index.subject import Subject
from skills_ls.rules.body.example import with_body
from skills_ls.rules.body.repeats import also_at
from skills_ls.rules.bundle.paths import make_relative
from skills_ls.rules.entries import is_command
from skills_ls.rules.rule import Finding, Rule
from skills_ls.rules.targets import sentence, title, who
from skills_ls.syntax.placeholders import find_placeholders

_FOLDER_VARIABLES = ("{baseDir}", "${CLAUDE_SKILL_DIR}")


def check(subject: Subject) -> Iterator[Finding]:
    text, targets = subject.document.text, subject.explicit_targets
    for variable in _FOLDER_VARIABLES:
        names = [title(p) for p in targets if p.expands is not None and variable not in p.expands]
        # Alone in a code span, it is being explained to the model, which can then fill it in.
        if not names or variable not in text or f"`{variable}`" in text or is_command(subject):
            continue
        placeholders = find_placeholders(text, subject.document.body_span)
        if spans := [found.span for found in placeholders if found.text == variable]:
            yield Finding(
                spans[0],
                sentence(f"{who(names, 'leaves', 'leave')} `{variable}` as text"),
                make_relative(text, spans),
                related=also_at(spans),
            )


RULE = Rule(
    id="placeholder-not-expanded",
    severity="info",
    doc="""\
A target assistant leaves `{baseDir}` or `${CLAUDE_SKILL_DIR}` as text.

skills-ls expands both. Claude Code's [manual](https://code.claude.com/docs/en/skills) names only
the second, and Codex, Gemini CLI and OpenCode expand neither, so their model has to guess the
folder. Only assistants named in `targets` count, and a body that explains the placeholder is left
alone.
""",
    check=check,
    bad=with_body("Read {baseDir}/forms.md.", "forms.md", settings={"targets": ["codex"]}),
    good=with_body("Read forms.md.", "forms.md", settings={"targets": ["codex"]}),
    fix="Makes the paths relative",
)

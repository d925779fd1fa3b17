import posixpath
from collections.abc import Iterator

from skills_ls.index.subject import Subject
from skills_ls.rules.body.example import with_body
from skills_ls.rules.body.repeats import also_at
from skills_ls.rules.bundle.context import context_of
from skills_ls.rules.bundle.paths import quoted, redirect, unresolved
from skills_ls.rules.rule import Finding, Rule
from skills_ls.syntax.references import PathReference
from skills_ls.text.edits import Fix
from skills_ls.text.words import composed

# A skill may bundle notes called `claude.md` and also speak of the project's `CLAUDE.md`.
_PROJECT_FILES = frozenset(
    {"README", "AGENTS", "CLAUDE", "GEMINI", "CONTRIBUTING", "CHANGELOG", "SECURITY", "LICENSE"}
)
_MOST_READ = 20


def check(subject: Subject) -> Iterator[Finding]:
    if not subject.bundle.files:
        return
    for path, references in unresolved(subject).items():
        if not (actual := subject.bundle.find_any_case(path)):
            continue
        meant = [found for found in references if found.is_link or found.based]
        if len(meant) < len(references) and not _is_another_thing(subject, references):
            meant = references
        if meant:
            actual = composed(actual)
            spans = [found.span for found in meant]
            edits = redirect(subject.document.text, meant, actual)
            yield Finding(
                spans[0],
                f"{quoted(path)} is spelt {quoted(actual)} on disk, so it is not found on Linux",
                (Fix(f"Change to {quoted(actual)}", edits, safe=True),),
                related=also_at(spans),
            )


def _is_another_thing(subject: Subject, references: list[PathReference]) -> bool:
    """Whether a path is a project's file, a product such as Chart.js, or an output."""
    path = references[0].path
    if any(found.is_link or found.based for found in references):
        return False
    contexts = [context_of(subject.document, found.span) for found in references[:_MOST_READ]]
    if subject.project_has(path) or any(context.is_in_project for context in contexts):
        return True
    if "/" in path:
        return False
    stem, extension = posixpath.splitext(path)
    if stem in _PROJECT_FILES or (extension == ".js" and stem.istitle()):
        return True
    return any(context.is_output for context in contexts)


RULE = Rule(
    id="file-wrong-case",
    severity="warning",
    doc="""\
A path differs from a bundled file's only in letter case.

It works on the usual macOS and Windows file systems and fails on Linux, which most sandboxes and
CI runners use. Links, code and prose are all checked. A bare name is left alone if it is a usual
project file such as `CLAUDE.md`, or a file that the skill says to create. So is a path in prose or
code that the project has, or is said to have.
""",
    check=check,
    bad=with_body("To fill in a form, read FORMS.md.", "forms.md"),
    good=with_body("To fill in a form, read forms.md.", "forms.md"),
    fix="Safe: spells the path as it is on disk",
)

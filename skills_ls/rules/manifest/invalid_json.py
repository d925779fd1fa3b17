from collections.abc import Iterator

from skills_ls.index.checked import CheckedFile
from skills_ls.rules.examples import PLUGIN, as_file
from skills_ls.rules.rule import Finding, Rule
from skills_ls.syntax.json_slips import slip_behind
from skills_ls.syntax.json_tree import JsonError
from skills_ls.text.edits import Span


def check(file: CheckedFile) -> Iterator[Finding]:
    if file.format and isinstance(error := file.document.json, JsonError):
        if error.past_limit:
            yield Finding(Span(0, 1), f"skills-ls does not check this file. {error.problem}")
            return
        span, slip, fixes = slip_behind(error, file.document.text)
        yield Finding(span, f"This is not JSON, so none of it is read: {slip}", fixes)


RULE = Rule(
    id="invalid-json",
    severity="error",
    doc="""A manifest is not JSON.

Claude Code 2.1.358 does not load a plugin whose `plugin.json` or `hooks.json` has a syntax error.
The usual causes are a comma too many, a comma too few and a comment.""",
    check=check,
    bad=as_file(PLUGIN, '{"name": "forms",}\n'),
    good=as_file(PLUGIN, '{"name": "forms"}\n'),
    fix="Safe: adds or removes the comma",
    reads=("manifest",),
)

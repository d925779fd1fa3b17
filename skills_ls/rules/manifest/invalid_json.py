import re
from collections.abc import Iterator

from skills_ls.index.subject import CheckedFile
from skills_ls.rules.examples import PLUGIN, as_file
from skills_ls.rules.rule import Finding, Rule
from skills_ls.syntax.json_tree import JsonError
from skills_ls.text.edits import Edit, Fix, Span, insert

_STRINGS_AND_SLIPS = re.compile(
    r'"(?:[^"\\\n]|\\.)*+"|(?P<comment>//[^\r\n]*+|/\*)|(?P<comma>,)(?=\s*+[}\]])'
)


def check(file: CheckedFile) -> Iterator[Finding]:
    if file.format and isinstance(error := file.document.json, JsonError):
        if error.past_limit:
            yield Finding(Span(0, 1), f"skills-ls does not check this file. {error.problem}")
            return
        finding = _cause(file.document.text, error)
        yield finding._replace(
            message=f"This is not JSON, so none of it is read: {finding.message}"
        )


def _cause(text: str, error: JsonError) -> Finding:
    for found in _STRINGS_AND_SLIPS.finditer(text, 0, error.offset + 200):
        span = Span(*found.span())
        if found["comma"] and span.start <= error.offset:
            fix = Fix("Remove the comma", (Edit(span, ""),), safe=True)
            return Finding(span, "no comma may follow the last item", (fix,))
        if found["comment"] and span.start == error.offset:
            return Finding(span, "JSON has no comments")
    end = len(text[: error.offset].rstrip())
    if (
        "','" in error.problem
        and text.startswith('"', error.offset)
        and "\n" in text[end : error.offset]
    ):
        fix = Fix("Add a comma", (insert(end, ","),), safe=True)
        return Finding(Span(end - 1, end), "a comma is missing after this", (fix,))
    if text.startswith("<" * 7, error.offset):
        return Finding(Span(error.offset, error.offset + 7), "a merge conflict is not resolved")
    if not text.strip():
        return Finding(Span(0, 0), "the file is empty")
    problem = re.sub(r"'(.)'", r"`\1`", error.problem[:1].lower() + error.problem[1:])
    start = error.offset if text[error.offset :].strip() else end - 1
    return Finding(Span(start, start + 1), problem)


RULE = Rule(
    "invalid-json",
    "error",
    """A manifest is not JSON.

Claude Code 2.1.358 does not load a plugin whose `plugin.json` or `hooks.json` has a syntax error.
The usual causes are a comma too many, a comma too few and a comment.""",
    check,
    bad=as_file(PLUGIN, '{"name": "forms",}\n'),
    good=as_file(PLUGIN, '{"name": "forms"}\n'),
    fix="Safe: adds or removes the comma",
    reads=("manifest",),
)

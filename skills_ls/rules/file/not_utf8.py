from collections.abc import Iterator

from skills_ls.assistants import Cause
from skills_ls.index.subject import Subject
from skills_ls.rules.rule import Finding, Rule
from skills_ls.rules.targets import blaming, unloadable
from skills_ls.text.edits import Span


def check(subject: Subject) -> Iterator[Finding]:
    document = subject.document
    if (fault := document.fault) and fault.kind in ("not-utf8", "utf-16"):
        line = document.lines.span(min(fault.line, len(document.lines) - 1))
        stand_in = document.text.find("\ufffd", *line)
        span = Span(stand_in, stand_in + 1) if stand_in >= 0 else line
        yield unloadable(subject, Finding(span, fault.message), blaming(Cause.NOT_UTF8))


RULE = Rule(
    "not-utf8",
    "error",
    """The file is not UTF-8.

It was saved as UTF-16, or in a legacy encoding such as CP949 or Latin-1. Codex 0.177.3 drops the
skill. Gemini CLI 0.72.0 and OpenCode 1.19.5 replace each bad byte, which garbles the text. Save the
file as UTF-8.""",
    check,
    bad=None,
    good=None,
    by_target=True,
)

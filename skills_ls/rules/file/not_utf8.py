from collections.abc import Iterator

from skills_ls.assistants import Cause
from skills_ls.index.checked import CheckedFile, CheckedSkill
from skills_ls.index.kinds import ALL_KINDS
from skills_ls.rules.rule import Finding, Rule
from skills_ls.rules.targets import blaming, sentence, unloadable
from skills_ls.spec.file_names import UTF8_SUFFIXES
from skills_ls.syntax.trigger_tests import is_named_as_tests
from skills_ls.text.edits import Span


def check(file: CheckedFile) -> Iterator[Finding]:
    document = file.document
    if not (fault := document.fault) or fault.kind not in ("not-utf8", "utf-16"):
        return
    line = document.lines.span(min(fault.line, len(document.lines) - 1))
    stand_in = document.text.find("\ufffd", *line)
    finding = Finding(Span(stand_in, stand_in + 1) if stand_in >= 0 else line, fault.message)
    if isinstance(file, CheckedSkill):
        yield unloadable(file, finding, blaming(Cause.NOT_UTF8))
    elif file.path.lower().endswith(UTF8_SUFFIXES) and not _may_be_on_purpose(file):
        # With a replaced byte, JSON still parses. As UTF-16 it does not.
        is_lost = file.kind == "manifest" and fault.kind == "utf-16"
        yield finding._replace(
            message=sentence(fault.message), severity="error" if is_lost else "warning"
        )


def _may_be_on_purpose(file: CheckedFile) -> bool:
    """Trigger tests lie among samples, but they are read."""
    return file.is_sample and not is_named_as_tests(file.own_path)


RULE = Rule(
    id="not-utf8",
    severity="error",
    doc="""The file is not UTF-8.

It was saved as UTF-16, or in a legacy encoding such as CP949 or Latin-1. Codex 0.177.3 drops the
skill. Gemini CLI 0.72.0 and OpenCode 1.19.5 replace each bad byte, which garbles the text. Save the
file as UTF-8. Bundled Markdown, scripts and configuration are checked too, but not data files.""",
    check=check,
    bad=None,
    good=None,
    by_target=True,
    reads=ALL_KINDS,
)

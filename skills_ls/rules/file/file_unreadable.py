from collections.abc import Iterator

from skills_ls.index.checked import CheckedFile
from skills_ls.index.kinds import ALL_KINDS
from skills_ls.rules.rule import Finding, Rule
from skills_ls.rules.targets import sentence
from skills_ls.text.edits import Span


def check(file: CheckedFile) -> Iterator[Finding]:
    if (fault := file.document.fault) and fault.kind == "unreadable":
        yield Finding(
            Span(0, 0), sentence(fault.message), severity="warning" if file.owner else None
        )


RULE = Rule(
    id="file-unreadable",
    severity="error",
    doc="""The file cannot be opened.

It is a link to nothing, is not a regular file, or lacks read permission. No assistant can load a
file that it cannot read. The message gives the system's reason.""",
    check=check,
    bad=None,
    good=None,
    reads=ALL_KINDS,
)

import os
import re
from collections.abc import Iterator

from skills_ls.index.checked import CheckedFile
from skills_ls.rules.rule import Finding, Rule
from skills_ls.text.edits import Edit, Fix, Span
from skills_ls.text.lines import BOM


def check(file: CheckedFile) -> Iterator[Finding]:
    text = file.document.text
    if not text.startswith(("#!", f"{BOM}#!")) or file.is_sample:
        return
    first = file.document.lines.span(0)
    # Other interpreters take either line end, unless the system is left to start them.
    is_shell = re.search(r"\b(?:ba|z|da|k)?sh\b", first.of(text))
    is_run_directly = (
        file.owner and file.own_path not in file.lookups.bundle(file.owner).not_executable
    )
    if os.name != "posix" or not (is_shell or is_run_directly):
        return
    if text.startswith(BOM):
        fix = Fix("Remove the byte-order mark", (Edit(Span(0, 1), ""),), safe=True)
        yield Finding(first, "A byte-order mark hides this `#!` line from the system", (fix,))
    elif text.startswith("\r\n", first.end):
        fix = Fix("End lines with LF", (Edit(Span(0, len(text)), text.replace("\r\n", "\n")),))
        message = "This line ends in CRLF, so Linux and macOS do not find the interpreter"
        yield Finding(first, message, (fix,))


RULE = Rule(
    id="shebang-broken",
    severity="warning",
    doc="""A bundled script's `#!` line ends in CRLF, or follows a byte-order mark.

The system takes the carriage return for part of the interpreter's name, and a shell takes it for
part of every command. Add `*.sh text eol=lf` to `.gitattributes` to keep the line ends. Nothing is
reported on Windows, where git writes CRLF into a checkout whatever was committed.""",
    check=check,
    bad=None,
    good=None,
    fix="Ends the lines with LF, or removes the mark",
    reads=("bundled",),
)

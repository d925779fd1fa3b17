import re
from collections.abc import Iterator
from itertools import islice

from skills_ls.index.checked import CheckedFile
from skills_ls.index.kinds import PROMPTS
from skills_ls.rules.examples import pdf_skill
from skills_ls.rules.rule import Example, Finding, Rule
from skills_ls.spec.file_names import is_markdown
from skills_ls.text.edits import Span

_CONFLICT = re.compile(r"(?m)^<{7}(?: [^\r\n]*+)?(?=\r?$)")
_MIDDLE = re.compile(r"\n={7}\r?\n")
_END = re.compile(r"\n>{7}(?!>)")
_LONGEST_CONFLICT = 100_000


def check(file: CheckedFile) -> Iterator[Finding]:
    document, text = file.document, file.document.text
    if "<<<<<<<" not in text or file.is_sample:
        return
    start = document.body_span.start if file.kind in PROMPTS else 0  # `invalid-yaml` has the rest
    # A text about merging shows markers on purpose.
    teaches = re.search(r"(?i)conflict|충돌|SEARCH", text)
    for marker in islice(_CONFLICT.finditer(text, start), 100):
        is_quoted = teaches and (
            not is_markdown(file.path) or document.body.code_at(marker.start())
        )
        limit = marker.end() + _LONGEST_CONFLICT
        middle = None if is_quoted else _MIDDLE.search(text, marker.end(), limit)
        if middle and _END.search(text, middle.start(), limit):
            yield Finding(
                Span(*marker.span()), "A merge was left unresolved here, so both sides are read"
            )


_SIDES = f"{'<' * 7} HEAD\nRead the form first.\n{'=' * 7}\nSign it first.\n{'>' * 7} signing"

RULE = Rule(
    id="conflict-markers",
    severity="warning",
    doc="""The file holds the markers of a merge conflict.

A model then reads two instructions that contradict each other, and a script does not run. Markers
in the code of a text about conflicts are left alone.""",
    check=check,
    bad=Example(pdf_skill().replace("Read the form first.", _SIDES)),
    good=Example(pdf_skill()),
    reads=(*PROMPTS, "bundled", "script"),
)

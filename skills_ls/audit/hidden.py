"""Text that a model reads and a reader of the rendered page does not see."""

import re
from collections.abc import Iterator
from itertools import islice

from skills_ls.audit.cues import Cues
from skills_ls.audit.powers import Power
from skills_ls.rules.safety.hidden_characters import find_hidden_characters
from skills_ls.syntax.document import Document
from skills_ls.text.words import collapse

_OPENING = (
    r"(?P<comment><!--)|\[[^\]\n]{0,80}\]: (?:#|<>) +[(\"']"
    r"|<\w+ [^<>]{0,200}?(?:(?<![\w\"'-])hidden(?=[ >=])|display: *none|font-size: *0(?![.\d]))"
    r"[^<>]{0,200}>"
)
_CUES = Cues(_OPENING)
_MOST_LINES = 100  # with invisible characters; more would tell a reader nothing new


def invisible_characters(document: Document) -> Iterator[Power]:
    for finding in islice(find_hidden_characters(document), _MOST_LINES):
        detail = finding.message.removeprefix("This line ")
        yield Power("hidden-text", detail, document.lines.line_of(finding.span.start) + 1)


def unrendered_markdown(document: Document) -> Iterator[Power]:
    text, at = document.text, document.body_span.start
    if not _CUES.are_in(text):
        return
    opening = re.compile(_OPENING)
    while found := opening.search(text, at):
        at = found.end()
        # A comment that opens inside code is shown, and hides nothing after it.
        if document.body.code_at(found.start()):
            continue
        end = text.find("-->" if found["comment"] else "\n", at)
        at = end if end >= 0 else len(text)
        if words := collapse(text[found.end() : at]).rstrip("" if found["comment"] else ")\"'"):
            line = document.lines.line_of(found.start()) + 1
            yield Power("hidden-text", words, line, is_comment=bool(found["comment"]))

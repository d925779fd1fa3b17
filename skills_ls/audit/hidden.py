"""Text that a model reads and a reader of the rendered page does not see."""

import re
from collections.abc import Iterator

from skills_ls.audit.powers import Power
from skills_ls.rules.safety.hidden_characters import find_hidden_characters
from skills_ls.syntax.document import Document
from skills_ls.text.words import collapse

_SIGNS = ("<!--", "]: #", "]: <>", " hidden", "display:", "font-size:")
_UNSEEN = (
    r"(?s)<!--(?P<comment>.*?)(?:-->|\Z)|\[[^\]\n]{0,80}\]: (?:#|<>) +[(\"'](?P<note>[^\n]*)[)\"']"
    r"|<\w+ [^<>]{0,200}?(?:(?<![\w\"'-])hidden(?=[ >=])|display: *none|font-size: *0(?![.\d]))"
    r"[^<>]{0,200}>(?P<element>[^\n]*)"
)


def invisible_characters(document: Document) -> Iterator[Power]:
    for finding in find_hidden_characters(document):
        detail = finding.message.removeprefix("This line ")
        yield Power("hidden-text", detail, document.lines.line_of(finding.span.start) + 1)


def unrendered_markdown(document: Document) -> Iterator[Power]:
    text, at = document.text, document.body_span.start
    if not any(sign in text for sign in _SIGNS):
        return
    unseen = re.compile(_UNSEEN)
    while found := unseen.search(text, at):
        # A comment that opens inside code is shown, and hides nothing after it.
        if document.body.code_at(found.start()):
            at = found.start() + 1
            continue
        at = found.end()
        if words := collapse(found["comment"] or found["note"] or found["element"] or ""):
            yield Power("hidden-text", words, document.lines.line_of(found.start()) + 1)

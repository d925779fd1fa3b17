"""One finding for a fault that the body repeats."""

from collections.abc import Sequence

from skills_ls.rules.rule import Related
from skills_ls.syntax.document import Document
from skills_ls.text.edits import Span
from skills_ls.text.words import count

_MOST_LINES = 5


def also_at(document: Document, spans: Sequence[Span]) -> tuple[Related, ...]:
    """One place on each line but that of the first span, which the finding itself underlines."""
    if len(spans) < 2:
        return ()
    first_by_line: dict[int, Span] = {}
    for span in spans:
        first_by_line.setdefault(document.lines.line_of(span.start), span)
    others = sorted(list(first_by_line.values())[1:])
    related = [Related("also here", span) for span in others[:_MOST_LINES]]
    if unlisted := len(others) - len(related):
        related[-1] = related[-1]._replace(
            message=f"also here, and on {count(unlisted, 'later line')}"
        )
    return tuple(related)

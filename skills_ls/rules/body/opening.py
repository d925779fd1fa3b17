"""Where a finding about the body as a whole is shown."""

import re

from skills_ls.syntax.document import Document
from skills_ls.text.edits import Span

_LINE = re.compile(r"\S[^\r\n]{0,119}")


def opening_line(document: Document) -> Span | None:
    """The body's first line of text, cut short if it is long."""
    lines = _LINE.finditer(document.text, *document.body_span)
    return next((Span(*line.span()) for line in lines if not line[0].startswith("<!--")), None)

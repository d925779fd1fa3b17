"""Tells a YAML comment from the rest of a sentence that holds a `#`."""

import re

from skills_ls.syntax.frontmatter import Frontmatter
from skills_ls.syntax.nodes import Entry, Scalar
from skills_ls.text.edits import Span

# ` # note` is a comment that the author meant. ` #12` is part of the sentence.
_COMMENT = re.compile(r"[ \t]++(#(?!skills-ls:)\S(?:[^\r\n]*[^ \t\r\n])?)")
# So is ` # `, where the text before it cannot end there or the text after it cannot start so.
_MID_SENTENCE = (
    r"(?:(?<=\bby)|(?<=\bthe)|(?<=\bof)|(?<=\bwith)|(?<=\ba)|(?<=\band)|(?<=\bor)"
    r"|(?<=\w)(?= # (?:of|[0-9]++)\b)) (# (?!skills-ls:)[^\r\n]*[^ \t\r\n])"
)
_COLOUR = re.compile(r"#(?:[0-9a-f]{3}){1,2}\b", re.IGNORECASE)
_PROSE = ("description", "when_to_use", "compatibility", "argument-hint", "short-description")


def cut_text(frontmatter: Frontmatter, entry: Entry) -> Span | None:
    """The end of an unquoted value that YAML takes for a comment."""
    value = entry.value
    if not isinstance(value, Scalar) or value.style:
        return None
    text, end = frontmatter.source, value.span.end
    if not (comment := _COMMENT.match(text, end) or re.compile(_MID_SENTENCE).match(text, end)):
        return None
    is_colour = not value.value and _COLOUR.match(comment[1])
    return Span(*comment.span(1)) if is_colour or entry.name.lower() in _PROSE else None

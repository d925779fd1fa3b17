"""Reading and editing frontmatter entries, for the rules that judge them."""

import re

from skills_ls.index.checked import CheckedSkill
from skills_ls.syntax.frontmatter import Frontmatter
from skills_ls.syntax.nodes import Entry, Scalar
from skills_ls.text.edits import Edit, Span, insert
from skills_ls.text.escape import printable
from skills_ls.text.lines import newline_of, next_line_start
from skills_ls.text.words import collapse, shorten

# To YAML, a no-break space is part of the value.
_BLANKS = " \t\r\n"
_KEY_BELOW = re.compile(r"\s*+[a-z][\w-]*+:\s")


def parsed(skill: CheckedSkill) -> Frontmatter | None:
    """The frontmatter, if all of it could be read. Rules about fields are silent otherwise."""
    frontmatter = skill.document.frontmatter
    if frontmatter and frontmatter.fences.closing and not frontmatter.error:
        return frontmatter if frontmatter.entries or not is_opened_twice(frontmatter) else None
    return None


def is_opened_twice(frontmatter: Frontmatter) -> bool:
    """Two `---` lines on top make the frontmatter empty, and its keys part of the body."""
    text, (_, _, content, closing) = frontmatter.source, frontmatter.fences
    return bool(closing and not content.of(text).strip() and _KEY_BELOW.match(text, closing.end))


def text_field(skill: CheckedSkill, key: str) -> tuple[Entry, str] | None:
    """A field that holds text, and that text without surrounding blanks."""
    frontmatter = parsed(skill)
    entry = frontmatter.get(key) if frontmatter else None
    text = frontmatter.text(key) if frontmatter and entry else None
    return (entry, text.strip(_BLANKS)) if entry and text and not text.isspace() else None


def skill_span(skill: CheckedSkill) -> Span:
    """Where to report something about the skill as a whole."""
    document = skill.document
    if frontmatter := document.frontmatter:
        entry = frontmatter.get("name")
        return value_span(document.text, entry) if entry else frontmatter.fences.opening
    return document.lines.span(0)


def is_blank(entry: Entry) -> bool:
    node = entry.value
    return isinstance(node, Scalar) and (node.is_null or not node.value.strip())


def shown(text: str, length: int = 40) -> str:
    """The author's text, fit for a message."""
    return f"`{printable(shorten(collapse(text[: 4 * length]), length))}`"


def value_span(text: str, entry: Entry) -> Span:
    """The value without the line ends that trail a block; the key, if there is no value."""
    start = entry.value.span.start
    length = len(entry.value.span.of(text).rstrip(_BLANKS))
    return Span(start, start + length) if length else entry.key.span


def renamed(text: str, entry: Entry, word: str, plain: str) -> Edit:
    """Set a value to `word`, which needs no escapes: in the author's quotes, or else as `plain`."""
    quote = entry.value.quote if isinstance(entry.value, Scalar) else ""
    written = f"{quote}{word}{quote}" if quote else plain
    if entry.value.span.of(text):
        return Edit(value_span(text, entry), written)
    return insert(entry.value.span.start, f" {written}")


def _line_start(text: str, offset: int) -> int:
    newline = text.rfind("\n", 0, offset)
    return max(newline, text.rfind("\r", newline + 1, offset)) + 1


def indent_of(text: str, entry: Entry) -> str | None:
    """None if something else stands before the key on its line."""
    before = text[_line_start(text, entry.key.span.start) : entry.key.span.start]
    return None if before.strip(" ") else before


def entry_lines(text: str, entry: Entry) -> Span:
    """The entry's whole lines, with the last line end."""
    end = entry.span.trimmed(text).end
    return Span(_line_start(text, entry.span.start), next_line_start(text, end))


def first_entry(frontmatter: Frontmatter, line: str) -> Edit | None:
    """Add a top-level entry above the others. None if they are written in braces."""
    text, entries = frontmatter.source, frontmatter.entries
    indent = indent_of(text, entries[0]) if entries else ""
    if indent is None or frontmatter.is_in_braces:
        return None
    return insert(frontmatter.fences.content.start, f"{indent}{line}{newline_of(text)}")

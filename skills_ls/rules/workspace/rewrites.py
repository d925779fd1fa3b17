"""Other ways to write the same frontmatter, to try where an assistant trips over this one."""

import re
from collections.abc import Iterator

from skills_ls.assistants import Cause, Reason
from skills_ls.rules.entries import is_blank, value_span
from skills_ls.syntax.document import Document
from skills_ls.syntax.frontmatter import Frontmatter
from skills_ls.syntax.nodes import Scalar, walk
from skills_ls.syntax.quoting import quoted
from skills_ls.syntax.tool_lists import list_items
from skills_ls.text.edits import Edit, Fix, Span, insert
from skills_ls.text.lines import line_spans

_DASHES = re.compile(r"-{3,}+")


def rewrites(document: Document, reason: Reason) -> Iterator[Fix]:
    text, frontmatter = document.text, document.frontmatter
    if frontmatter is None:
        return
    if reason.span and reason.span.of(text).isspace():
        yield Fix("Remove the blank", (Edit(reason.span, ""),), safe=True)
    if "\r" in text and "\n" not in text:
        whole = Edit(Span(0, len(text)), text.replace("\r", "\n"))
        yield Fix("End lines with LF", (whole,), safe=True)
    if edits := tuple(_indents(frontmatter)):
        yield Fix("Indent the wrapped lines", edits, safe=True)
    if reason.cause is Cause.EARLY_END and reason.span:
        yield from _without_dashes(frontmatter)
        return
    if not (entry := frontmatter.get(reason.key or "")):
        return
    value, span = entry.value, value_span(text, entry)
    items = list_items(frontmatter, entry.name) if entry.name == "allowed-tools" else []
    if items and not re.search(r"\s#", entry.span.of(text)):
        listed = quoted(" ".join(item.text for item in items))
        edit = Edit(Span(entry.key.span.end, span.end), f": {listed}")
        yield Fix("Write the tools as one string, with spaces", (edit,))
    elif isinstance(value, Scalar) and not is_blank(entry) and not value.anchor:
        yield Fix(
            "Write the value on one line, in quotes", (Edit(span, quoted(value.value.strip())),)
        )


def _without_dashes(frontmatter: Frontmatter) -> Iterator[Fix]:
    """For each `---` in a value or a comment, which is all that can hold one."""
    text, content = frontmatter.source, frontmatter.fences.content
    runs = [Span(*found.span()) for found in _DASHES.finditer(text, *content)]
    nodes = (node for entry in frontmatter.entries for node in walk(entry.value))
    values = {node.span: node for node in nodes if isinstance(node, Scalar) and "---" in node.value}
    edits = [Edit(span.trimmed(text), quoted(node.value)) for span, node in values.items()]
    comments = (run for run in runs if not any(span.touches(run.start) for span in values))
    edits += (Edit(run, "=" * len(run.of(text))) for run in comments)
    is_safe = not any(node.anchor or node.tag for node in values.values())
    yield Fix("Write the same text without `---`", tuple(sorted(edits)), is_safe)
    if values:
        yield Fix("Write a dash, `—`, instead", tuple(Edit(run, "—") for run in runs))


def _indents(frontmatter: Frontmatter) -> Iterator[Edit]:
    """Only libyaml lets a value in quotes or brackets go on at the left margin."""
    text = frontmatter.source
    for _, value in frontmatter.entries:
        is_delimited = value.quote if isinstance(value, Scalar) else value.flow
        if is_delimited:
            _, *wrapped = line_spans(text, *value.span)
            for line in wrapped:
                if line.of(text) and not line.of(text).startswith(" "):
                    yield insert(line.start, "  ")

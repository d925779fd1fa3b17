"""A skill's structure, for symbols and folding."""

from typing import Literal, NamedTuple

from skills_ls.index.snapshot import Skill, Snapshot
from skills_ls.syntax.document import Document
from skills_ls.text.edits import Span
from skills_ls.text.escape import printable
from skills_ls.text.words import collapse, composed, shorten

_MOST_MATCHES = 500


class Section(NamedTuple):
    title: str
    kind: Literal["field", "heading"]
    span: Span
    title_span: Span
    children: list["Section"]


def outline(document: Document) -> list[Section]:
    entries = document.frontmatter.entries if document.frontmatter else ()
    top = [Section(_label(e.name), "field", e.span, e.key.span, []) for e in entries]
    headings = document.body.headings
    ends = [len(document.text)] * len(headings)
    pending: list[int] = []
    for index, heading in enumerate(headings):
        while pending and headings[pending[-1]].level >= heading.level:
            ends[pending.pop()] = heading.span.start
        pending.append(index)
    parents: list[Section] = []
    for heading, end in zip(headings, ends, strict=True):
        span = Span(heading.span.start, end).trimmed(document.text)
        section = Section(_label(heading.title), "heading", span, heading.span, [])
        while parents and parents[-1].span.end <= span.start:
            parents.pop()
        (parents[-1].children if parents else top).append(section)
        parents.append(section)
    return top


def folds(document: Document) -> list[tuple[int, int]]:
    """The first and last line of the frontmatter, and of each value, section and code block."""
    spans = [block.span for block in document.body.code_blocks]
    if document.frontmatter and (closing := document.frontmatter.fences.closing):
        spans.append(Span(document.frontmatter.fences.opening.start, closing.end))
    pending = outline(document)
    while pending:
        spans.append((section := pending.pop()).span)
        pending += section.children
    line_of = document.lines.line_of
    ranges = {(line_of(s.start), line_of(s.trimmed(document.text).end)) for s in spans}
    return sorted((first, last) for first, last in ranges if first < last)


def skills_matching(snapshot: Snapshot, query: str) -> list[Skill]:
    """The skills whose name has the query's letters in order, closest first."""
    query = composed(query).casefold()

    def matches(name: str) -> bool:
        letters = iter(name.casefold())
        return all(letter in letters for letter in query)

    found = (skill for skill in snapshot.skills if matches(skill.name))
    return sorted(found, key=lambda s: (query not in s.name.casefold(), s.name))[:_MOST_MATCHES]


def _label(title: str) -> str:
    return printable(shorten(collapse(title), 200)) or "(untitled)"

"""Definitions and document links."""

from skills_ls.ide.files import Files, Location
from skills_ls.ide.symbols import FileName, SkillName, symbol_at, target_of
from skills_ls.index.checked import CheckedFile, CheckedSkill
from skills_ls.syntax.body import anchor_of
from skills_ls.syntax.document import Document, parse
from skills_ls.text.edits import Span
from skills_ls.text.words import composed

_MOST_LINKS = 1000


def definition(current: CheckedFile, offset: int, files: Files) -> Location | None:
    match symbol_at(current, offset, files):
        case FileName(_, path, anchor):
            span = heading_span(files.text(path) or "", anchor) if anchor else None
            return Location(path, span or Span(0, 0))
        case SkillName(_, skill):
            path = skill.placement.location
            return Location(path, name_span(parse(files.text(path) or "")) or Span(0, 0))
    return None


def document_links(skill: CheckedSkill) -> list[tuple[Span, str]]:
    links = []
    for reference in skill.paths[:_MOST_LINKS]:
        # A link can only open a file at its top; going to a heading is left to `definition`.
        if reference.path and (path := target_of(skill, reference)):
            links.append((reference.span, path))
    return links


def heading_span(text: str, anchor: str) -> Span | None:
    headings = parse(text).body.headings if anchor else ()
    return next((h.span for h in headings if composed(h.anchor) == anchor_of(anchor)), None)


def name_span(document: Document) -> Span | None:
    """The value of `name`, without its quotes."""
    entry = document.frontmatter and document.frontmatter.get("name")
    if not entry or not (name := document.field("name")):
        return None
    start = document.text.find(name, *entry.value.span)
    return Span(start, start + len(name)) if start >= 0 else entry.value.span

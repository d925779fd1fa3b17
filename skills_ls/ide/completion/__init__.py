"""Completion. It reads the line rather than the tree, since a half-typed line seldom parses."""

from collections.abc import Iterable
from itertools import islice

from skills_ls.ide.completion.body import as_reference_link, body_items
from skills_ls.ide.completion.frontmatter import frontmatter_items
from skills_ls.ide.completion.items import Completion
from skills_ls.ide.files import Files
from skills_ls.ide.template import new_skill, new_skill_snippet
from skills_ls.index.checked import CheckedSkill
from skills_ls.syntax.document import Document
from skills_ls.text.edits import Span
from skills_ls.text.lines import next_line_start
from skills_ls.text.words import composed

__all__ = ["MOST_ITEMS", "Completion", "as_reference_link", "complete"]

MOST_ITEMS = 200


def complete(skill: CheckedSkill, offset: int, files: Files) -> list[Completion]:
    document = skill.document
    line = document.lines.span_at(offset)
    is_blank = not document.text.strip("\ufeff- \t\r\n") and len(document.text) < 10
    if is_blank and skill.kind == "skill":
        name = composed(skill.placement.folder_name)
        span = line if "-" in line.of(document.text) else Span(offset, offset)
        whole_file = Completion("---", "template", span, new_skill(name), "a new skill")
        if "-" not in document.text.replace(span.of(document.text), "", 1):
            return [whole_file._replace(snippet=new_skill_snippet(name))]
    found: Iterable[Completion]
    if _is_in_frontmatter(document, line):
        found = frontmatter_items(skill, line, offset, files)
    elif line.start >= document.body_span.start:
        found = body_items(skill, line, offset, files)
    else:
        return []
    return list(islice(found, MOST_ITEMS))


def _is_in_frontmatter(document: Document, line: Span) -> bool:
    if document.frontmatter is None:
        return False
    _, opening, content, closing = document.frontmatter.fences
    if closing:
        return content.start <= line.start < content.end
    return opening.end < line.start <= content.end <= next_line_start(document.text, line.end)

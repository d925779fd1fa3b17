"""Completion. It reads the line rather than the tree, since a half-typed line seldom parses."""

from collections.abc import Iterable
from itertools import islice

from skills_ls.ide.completion.body import as_reference_link, body_items
from skills_ls.ide.completion.frontmatter import frontmatter_items
from skills_ls.ide.completion.items import Completion
from skills_ls.ide.files import Files
from skills_ls.ide.template import new_skill, new_skill_snippet
from skills_ls.index.checked import CheckedFile, CheckedSkill
from skills_ls.syntax.document import Document
from skills_ls.text.edits import Span
from skills_ls.text.lines import next_line_start
from skills_ls.text.words import composed

__all__ = ["MOST_ITEMS", "Completion", "as_reference_link", "complete"]

MOST_ITEMS = 200


def complete(file: CheckedFile, offset: int, files: Files) -> list[Completion]:
    document = file.document
    line = document.lines.span_at(offset)
    found: Iterable[Completion] = ()
    if isinstance(file, CheckedSkill) and (template := _whole_skill(file, line, offset)):
        found = [template]
    elif isinstance(file, CheckedSkill) and _is_in_frontmatter(document, line):
        found = frontmatter_items(file, line, offset, files)
    elif line.start >= document.body_span.start:
        found = body_items(file, line, offset, files)
    return list(islice(found, MOST_ITEMS))


def _whole_skill(skill: CheckedSkill, line: Span, offset: int) -> Completion | None:
    """For a file that is empty but for the dashes on the cursor's line."""
    text = skill.document.text
    if skill.kind != "skill" or len(text) >= 10 or text.strip("\ufeff- \t\r\n"):
        return None
    if "-" in text[: line.start] or "-" in text[line.end :]:
        return None
    name = composed(skill.placement.folder_name)
    span = line if "-" in text else Span(offset, offset)
    snippet = new_skill_snippet(name)
    return Completion("---", "template", span, new_skill(name), "a new skill", snippet=snippet)


def _is_in_frontmatter(document: Document, line: Span) -> bool:
    if document.frontmatter is None:
        return False
    _, opening, content, closing = document.frontmatter.fences
    if closing:
        return content.start <= line.start < content.end
    return opening.end < line.start <= content.end <= next_line_start(document.text, line.end)

"""Reads `skills-ls: ignore[id]` comments."""

import re
from collections import defaultdict
from collections.abc import Callable

from skills_ls.index.checked import CheckedFile
from skills_ls.rules.registry import all_rules
from skills_ls.rules.rule import Finding
from skills_ls.spec.file_names import is_markdown
from skills_ls.syntax.body import CodeBlock
from skills_ls.syntax.document import Document
from skills_ls.syntax.nodes import Scalar, walk
from skills_ls.text.edits import Span

_COMMENT = re.compile(
    r"(?P<sign>#|//|<!--)[ \t]*+skills-ls:[ \t]*+ignore(?P<file>-file)?\[(?P<ids>[\w ,-]*+)\]"
)


def read_suppressions(file: CheckedFile) -> Callable[[str, Finding], bool]:
    """A test of whether a comment silences a rule's finding."""
    if not file.obeys_comments:
        return lambda rule, finding: False
    document = file.document
    is_prose = is_markdown(file.path)
    covered = defaultdict[str, set[int]](set)
    whole_file = set[str]()
    for comment in ignore_comments(document, is_prose):
        rules = _rules_named(comment)
        if comment["file"]:
            whole_file.update(rules)
            continue
        first, last = map(document.lines.line_of, _reach(document, Span(*comment.span()), is_prose))
        for rule in rules:
            covered[rule].update(range(first, last + 1))

    def is_suppressed(rule: str, finding: Finding) -> bool:
        if rule in whole_file or _owner_ignores(file, rule):
            return True
        return rule in covered and document.lines.line_of(finding.span.start) in covered[rule]

    return is_suppressed


def _rules_named(comment: re.Match[str]) -> list[str]:
    return comment["ids"].replace(",", " ").split()


def _owner_ignores(file: CheckedFile, rule: str) -> bool:
    """In `SKILL.md`, a comment about a rule that reads only other files can mean only those."""
    if file.owner is None or "skill" in all_rules()[rule].reads:
        return False
    comments = ignore_comments(file.lookups.document(file.owner))
    return any(rule in _rules_named(comment) for comment in comments)


def ignore_comments(document: Document, is_prose: bool = True) -> list[re.Match[str]]:
    """Each has the groups `ids`, and `file` if it is an `ignore-file`."""
    if "skills-ls:" not in document.text:
        return []
    comments = _COMMENT.finditer(document.text)
    return [found for found in comments if not is_prose or _is_comment(document, found)]


def _is_comment(document: Document, comment: re.Match[str]) -> bool:
    offset = comment.start()
    if offset >= document.body_span.start:
        return comment["sign"] == "<!--" and document.body.code_at(offset) is None
    entries = document.frontmatter.entries if document.frontmatter else ()
    values = (entry.value for entry in entries if entry.value.span.touches(offset))
    scalars = (node for value in values for node in walk(value) if isinstance(node, Scalar))
    return not any(scalar.span.start <= offset < scalar.span.end for scalar in scalars)


def _reach(document: Document, comment: Span, is_prose: bool) -> Span:
    """After other text, a comment covers its own line; alone, the next line, entry or block."""
    text, lines = document.text, document.lines
    number = lines.line_of(comment.start)
    line = lines.span(number)
    if not text[line.start : comment.start].strip(" \t>"):
        for line in map(lines.span, range(number + 1, min(number + 20, len(lines)))):
            if line.of(text).strip() and not _COMMENT.match(line.of(text).lstrip(" \t>")):
                break
    return (is_prose and whole_unit(document, line)) or line


def whole_unit(document: Document, line: Span) -> Span | None:
    """The frontmatter entry or code block that holds `line`, where no comment can go."""
    if line.start >= document.body_span.start:
        code = document.body.code_at(max(line.start, line.end - 1))
        return Span(code.span.start, code.span.end - 1) if isinstance(code, CodeBlock) else None
    if document.frontmatter is None:
        return None
    for entry in document.frontmatter.entries:
        start, end = entry.span
        if start <= line.end and line.start < end:
            return Span(start, end - 1)
    return None

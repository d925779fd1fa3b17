"""`skills-ls: ignore[id]` comments: reading them, and the fix that adds one."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace

from skills_ls.assistants import PROFILES
from skills_ls.index.subject import Subject
from skills_ls.rules.rule import Diagnostic, Finding
from skills_ls.syntax.body import CodeBlock
from skills_ls.syntax.document import Document, parse
from skills_ls.syntax.nodes import Scalar, walk
from skills_ls.text.edits import Edit, Fix, Span, apply_edits, insert

_COMMENT = re.compile(
    r"(?P<sign>#|<!--)[ \t]*+skills-ls:[ \t]*+ignore(?P<file>-file)?\[(?P<ids>[\w ,-]*+)\]"
)


def read_suppressions(document: Document) -> Callable[[str, Finding], bool]:
    """A test of whether a comment silences a rule's finding."""
    if "skills-ls:" not in document.text:
        return lambda rule, finding: False
    covered = defaultdict[str, set[int]](set)
    whole_file = set[str]()
    for comment in _COMMENT.finditer(document.text):
        if _is_comment(document, comment):
            rules = comment["ids"].replace(",", " ").split()
            if comment["file"]:
                whole_file.update(rules)
                continue
            first, last = map(document.lines.line_of, _reach(document, Span(*comment.span())))
            for rule in rules:
                covered[rule].update(range(first, last + 1))
    return lambda rule, finding: (
        rule in whole_file or document.lines.line_of(finding.span.start) in covered[rule]
    )


def suppression_fixes(subject: Subject, diagnostic: Diagnostic) -> list[Fix]:
    """Comments that silence the diagnostic and change nothing for any assistant."""
    fixes = {}
    for title, edit in _candidates(subject.document, diagnostic):
        edited = parse(apply_edits(subject.document.text, [edit]), subject.document.fault)
        if title not in fixes and _loading(subject) == _loading(replace(subject, document=edited)):
            fixes[title] = Fix(title, (edit,))
    return list(fixes.values())


def _is_comment(document: Document, comment: re.Match[str]) -> bool:
    offset = comment.start()
    if offset >= document.body_span.start:
        return comment["sign"] == "<!--" and document.body.code_at(offset) is None
    entries = document.frontmatter.entries if document.frontmatter else ()
    values = (entry.value for entry in entries if entry.value.span.touches(offset))
    scalars = (node for value in values for node in walk(value) if isinstance(node, Scalar))
    return not any(scalar.span.start <= offset < scalar.span.end for scalar in scalars)


def _reach(document: Document, comment: Span) -> Span:
    """After other text, a comment covers its own line; alone, the next line, entry or block."""
    text, lines = document.text, document.lines
    number = lines.line_of(comment.start)
    line = lines.span(number)
    if not text[line.start : comment.start].strip(" \t>"):
        for line in map(lines.span, range(number + 1, min(number + 20, len(lines)))):
            if line.of(text).strip() and not _COMMENT.match(line.of(text).lstrip(" \t>")):
                break
    return _unit(document, line) or line


def _unit(document: Document, line: Span) -> Span | None:
    """The frontmatter entry or code block that holds `line`, where no comment can go."""
    if line.start >= document.body_span.start:
        code = document.body.code_at(max(line.start, line.end - 1))
        return Span(code.span.start, code.span.end - 1) if isinstance(code, CodeBlock) else None
    for entry in document.frontmatter.entries if document.frontmatter else ():
        start, end = entry.span
        if start <= line.end and line.start < end:
            return Span(start, end - 1)
    return None


def _candidates(document: Document, diagnostic: Diagnostic) -> Iterator[tuple[str, Edit]]:
    text, newline, rule = document.text, document.newline, diagnostic.rule
    frontmatter = document.frontmatter
    if frontmatter is None or frontmatter.fences.closing is None:
        return
    line = document.lines.span_at(diagnostic.finding.span.start)
    line = document.lines.span_at((_unit(document, line) or line).start)
    indent = line.of(text)[: len(line.of(text)) - len(line.of(text).lstrip(" \t>"))]
    here = f"Ignore `{rule}` here"
    if line.start >= document.body_span.start:
        if not line.of(text).lstrip().startswith("|"):  # a comment would end the table
            yield here, insert(line.start, f"{indent}<!-- skills-ls: ignore[{rule}] -->{newline}")
    elif frontmatter.fences.content.start <= line.start < frontmatter.fences.content.end:
        yield here, insert(line.start, f"{indent}# skills-ls: ignore[{rule}]{newline}")

    in_file, comment = f"Ignore `{rule}` in this file", f"skills-ls: ignore-file[{rule}]"
    yield in_file, insert(frontmatter.fences.content.start, f"# {comment}{newline}")
    gap = "" if text.endswith(("\n", "\r")) else newline
    yield in_file, insert(len(text), f"{gap}{newline}<!-- {comment} -->{newline}")


def _loading(subject: Subject) -> list[object]:
    predictions = map(subject.prediction, PROFILES.values())
    ours = subject.summary.name, subject.summary.description, subject.summary.problem is None
    return [ours, *((found.verdict, found.name, found.description) for found in predictions)]

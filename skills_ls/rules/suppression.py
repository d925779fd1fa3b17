"""The quick fixes that silence a finding with a comment."""

from collections.abc import Iterator
from dataclasses import replace

from skills_ls.assistants import PROFILES
from skills_ls.index.checked import CheckedFile, CheckedSkill
from skills_ls.rules.ignore_comments import whole_unit
from skills_ls.rules.rule import Diagnostic
from skills_ls.rules.runner import check
from skills_ls.spec.file_names import is_markdown
from skills_ls.syntax.body import CodeBlock
from skills_ls.syntax.document import Document, parse
from skills_ls.text.edits import Edit, Fix, apply_edits, insert


def suppression_fixes(file: CheckedFile, diagnostic: Diagnostic) -> list[Fix]:
    """Comments that do silence the diagnostic, and change nothing for any assistant."""
    if not _takes_comments(file):
        return []
    document, fixes = file.document, {}
    findings_before = _count(file, diagnostic.rule)
    for title, edit in _candidates(document, diagnostic):
        if title in fixes:
            continue
        edited = replace(file, document=parse(apply_edits(document.text, [edit]), document.fault))
        is_silenced = _count(edited, diagnostic.rule) < findings_before
        if is_silenced and _loading(edited) == _loading(file):
            fixes[title] = Fix(title, (edit,))
    return list(fixes.values())


def _takes_comments(file: CheckedFile) -> bool:
    """JSON has none, and in a script a new line may fall within a string or a command."""
    if frontmatter := file.document.frontmatter:
        return is_markdown(file.path) and frontmatter.fences.closing is not None
    return is_markdown(file.path) and file.kind != "skill"


def _count(file: CheckedFile, rule: str) -> int:
    return sum(found.rule == rule for found in check(file))


def _candidates(document: Document, diagnostic: Diagnostic) -> Iterator[tuple[str, Edit]]:
    text, newline, rule = document.text, document.newline, diagnostic.rule
    header = document.frontmatter.fences.content if document.frontmatter else None
    line = document.lines.span_at(diagnostic.finding.span.start)
    line = document.lines.span_at((whole_unit(document, line) or line).start)
    indent = line.of(text)[: len(line.of(text)) - len(line.of(text).lstrip(" \t>"))]
    here = f"Ignore `{rule}` here"
    if line.start >= document.body_span.start:
        code = document.body.code_at(diagnostic.finding.span.start)
        if isinstance(code, CodeBlock) and not code.fence:  # its indent would make a comment code
            indent = text[line.start : code.span.start].removesuffix("\t").removesuffix("    ")
        if not line.of(text).lstrip().startswith("|"):  # a comment would end the table
            yield here, insert(line.start, f"{indent}<!-- skills-ls: ignore[{rule}] -->{newline}")
    elif header and header.start <= line.start < header.end:
        yield here, insert(line.start, f"{indent}# skills-ls: ignore[{rule}]{newline}")

    in_file, comment = f"Ignore `{rule}` in this file", f"skills-ls: ignore-file[{rule}]"
    if header:
        yield in_file, insert(header.start, f"# {comment}{newline}")
    gap = "" if text.endswith(("\n", "\r")) else newline
    yield in_file, insert(len(text), f"{gap}{newline}<!-- {comment} -->{newline}")


def _loading(file: CheckedFile) -> list[object]:
    if not isinstance(file, CheckedSkill):
        return []
    predictions = map(file.prediction, PROFILES.values())
    ours = file.summary.name, file.summary.description, file.summary.problem is None
    return [ours, *((found.verdict, found.name, found.description) for found in predictions)]

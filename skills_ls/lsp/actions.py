"""Code actions. Fixes are computed anew on the current text, never taken from an old diagnostic."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from lsprotocol import types

from skills_ls.index.subject import Subject
from skills_ls.lsp.convert import to_diagnostic, to_offset, to_workspace_edit
from skills_ls.lsp.session import Session
from skills_ls.rules.fix_all import fix_all
from skills_ls.rules.runner import check
from skills_ls.rules.suppression import suppression_fixes
from skills_ls.service.buffers import Buffer
from skills_ls.text.edits import Edit, Fix, Span
from skills_ls.text.escape import printable
from skills_ls.text.lines import BOM

QUICK_FIX, FIX_ALL = "quickfix", "source.fixAll.skills-ls"
REMOVE_BOM = "skillsLs.removeByteOrderMark"

_MOST_FINDINGS = 20


def on_code_action(
    ls: Session, buffer: Buffer, params: types.CodeActionParams
) -> list[types.CodeAction]:
    if not ls.client.can("text_document.code_action.code_action_literal_support"):
        return []
    only = params.context.only
    subject = ls.subject(buffer)
    actions: list[types.CodeAction] = []
    if _is_wanted(QUICK_FIX, only):
        actions += _quick_fixes(ls, buffer, subject, params.range)
    if _is_wanted(FIX_ALL, only) and (fix := _fix_all(buffer, subject)):
        actions += filter(None, [_action(ls, buffer, fix, FIX_ALL)])
    return actions


def _is_wanted(kind: str, only: Sequence[str] | None) -> bool:
    return not only or any(f"{kind}.".startswith(f"{wanted}.") for wanted in only)


def _quick_fixes(
    ls: Session, buffer: Buffer, subject: Subject, asked: types.Range
) -> Iterator[types.CodeAction]:
    """For the findings on the lines asked about: a cursor seldom stands on a lone colon."""
    lines = buffer.lines
    start = lines.span_at(to_offset(ls.client, lines, asked.start)).start - buffer.hides_bom
    end = lines.span_at(to_offset(ls.client, lines, asked.end)).end
    here = [
        d for d in check(subject) if d.finding.span.start <= end and start <= d.finding.span.end
    ]
    offers = [(found, fix) for found in here[:_MOST_FINDINGS] for fix in found.finding.fixes]
    offers += [(found, fix) for found in here[:3] for fix in suppression_fixes(subject, found)]
    can_prefer = ls.client.can("text_document.code_action.is_preferred_support")
    seen = set[Fix]()
    for found, fix in offers:
        if fix not in seen and (action := _action(ls, buffer, fix, QUICK_FIX)):
            seen.add(fix)
            action.diagnostics = [to_diagnostic(ls.client, buffer.uri, lines, found)]
            action.is_preferred = True if can_prefer and fix.safe else None
            yield action


def _fix_all(buffer: Buffer, subject: Subject) -> Fix | None:
    """As one edit over the changed part, which leaves the cursor and marks elsewhere alone."""
    old, new = subject.document.text, fix_all(subject).subject.document.text
    if buffer.hides_bom:
        new = BOM + new.removeprefix(BOM)
    if old == new:
        return None
    before, after = (re.findall(r"[^\n]*\n|[^\n]+", text) for text in (old, new))
    head = _shared_length(before, after)
    tail = min(_shared_length(before[::-1], after[::-1]), len(old) - head, len(new) - head)
    edit = Edit(Span(head, len(old) - tail), new[head : len(new) - tail])
    return Fix("Fix all that is safe to fix", (edit,), safe=True)


def _shared_length(lines: list[str], others: list[str]) -> int:
    pairs = takewhile(lambda pair: pair[0] == pair[1], zip(lines, others, strict=False))
    return sum(len(line) for line, _ in pairs)


def _action(ls: Session, buffer: Buffer, fix: Fix, kind: str) -> types.CodeAction | None:
    title = printable(fix.title)
    if buffer.hides_bom and fix.edits == (Edit(Span(0, len(BOM)), ""),):
        # No edit can reach a mark that the editor hides, so the saved file is rewritten.
        arguments = [{"location": buffer.path}]
        command = types.Command(title=title, command=REMOVE_BOM, arguments=arguments)
        return types.CodeAction(title=title, kind=kind, command=command)
    edit = to_workspace_edit(ls.client, ls.files(), {buffer.path: fix.edits}, fix.files)
    return types.CodeAction(title=title, kind=kind, edit=edit) if edit else None

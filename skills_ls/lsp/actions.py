"""Code actions. Fixes are computed anew on the current text, never taken from an old diagnostic."""

import os
import re
from collections.abc import Sequence
from itertools import takewhile

from lsprotocol import types

from skills_ls.index.checked import CheckedFile, CheckedSkill
from skills_ls.lsp import managing, moving
from skills_ls.lsp.convert import to_diagnostic, to_offset, to_workspace_edit
from skills_ls.lsp.refactoring import renaming_fix
from skills_ls.lsp.session import Session
from skills_ls.rules.entries import skill_span
from skills_ls.rules.fix_all import fix_all
from skills_ls.rules.rule import Diagnostic
from skills_ls.rules.runner import check
from skills_ls.rules.suppression import suppression_fixes
from skills_ls.text.edits import Edit, Fix, LinkCopy, MakeExecutable, Move, NewFile, Span
from skills_ls.text.escape import printable
from skills_ls.text.lines import BOM
from skills_ls.workspace.buffers import Buffer

QUICK_FIX, EXTRACT = "quickfix", "refactor.extract"

FIX_ALL = "source.fixAll.skills-ls"
REMOVE_BOM = "skillsLs.removeByteOrderMark"
MAKE_EXECUTABLE = "skillsLs.makeExecutable"
LINK_COPY = "skillsLs.linkCopy"

_MOST_FINDINGS = 20


async def on_code_action(
    ls: Session, buffer: Buffer, params: types.CodeActionParams
) -> list[types.CodeAction]:
    if not ls.client.can("text_document.code_action.code_action_literal_support"):
        return []
    if (now := ls.buffers.get(buffer.uri)) is None or now.text != buffer.text:
        return []  # it changed while the request waited, so an edit would land in the wrong place
    only = params.context.only
    if (file := ls.checked_file(buffer)) is None:
        return []
    actions: list[types.CodeAction] = []
    diagnostics, lines = check(file), _whole_lines(ls, buffer, params.range)
    if _is_wanted(QUICK_FIX, only):
        actions += await _quick_fixes(ls, buffer, file, diagnostics, lines)
    if _is_wanted(FIX_ALL, only) and (fix := _fix_all(buffer, file)):
        actions += filter(None, [_action(ls, buffer, fix, FIX_ALL)])
    if not buffer.is_skill:
        return actions
    if isinstance(file, CheckedSkill) and _is_wanted(QUICK_FIX, only):
        actions = _managing_fixes(ls, buffer, file, diagnostics, lines) + actions
    too_long = next((found for found in diagnostics if found.rule == "body-too-long"), None)
    if too_long and _meets(too_long.finding.span, lines) and _is_wanted(QUICK_FIX, only):
        for action in await moving.move_largest(ls, buffer, QUICK_FIX):
            action.diagnostics = [to_diagnostic(ls.client, buffer.uri, buffer.lines, too_long)]
            actions.append(action)
    elif _is_wanted(EXTRACT, only):
        # Unasked, it would light a bulb on every heading of every skill.
        is_asked = bool(only) or params.context.trigger_kind == types.CodeActionTriggerKind.Invoked
        if is_asked or too_long:
            actions += await moving.move_at(ls, buffer, lines, is_asked, EXTRACT)
    return actions


def _is_wanted(kind: str, only: Sequence[str] | None) -> bool:
    return not only or any(f"{kind}.".startswith(f"{wanted}.") for wanted in only)


def _whole_lines(ls: Session, buffer: Buffer, asked: types.Range) -> Span:
    """A cursor seldom stands on a lone colon, so a finding anywhere on its line counts."""
    lines = buffer.lines
    start = lines.span_at(to_offset(ls.client, lines, asked.start)).start - buffer.hides_bom
    end = lines.span_at(to_offset(ls.client, lines, asked.end)).end
    return Span(start, end)


def _meets(span: Span | None, lines: Span) -> bool:
    return span is not None and span.start <= lines.end and lines.start <= span.end


async def _quick_fixes(
    ls: Session, buffer: Buffer, file: CheckedFile, diagnostics: list[Diagnostic], lines: Span
) -> list[types.CodeAction]:
    here = [found for found in diagnostics if _meets(found.finding.span, lines)]
    also_here = [
        found
        for found in diagnostics
        if any(not place.path and _meets(place.span, lines) for place in found.finding.related)
    ]
    fixable = [*here, *also_here][:_MOST_FINDINGS]
    offers = [(found, fix) for found in fixable for fix in found.finding.fixes]
    offers += [(found, fix) for found in here[:3] for fix in suppression_fixes(file, found)]
    can_prefer = ls.client.can("text_document.code_action.is_preferred_support")
    actions: dict[Fix, types.CodeAction] = {}
    for found, fix in offers:
        if fix in actions:
            continue
        if name := _new_folder_name(file, fix):
            action = await renaming_fix(ls, buffer, printable(fix.title), name)
        else:
            action = _action(ls, buffer, fix, QUICK_FIX)
        if action:
            action.diagnostics = [to_diagnostic(ls.client, buffer.uri, buffer.lines, found)]
            action.is_preferred = True if can_prefer and fix.safe else None
            actions[fix] = action
    return list(actions.values())


def _managing_fixes(
    ls: Session, buffer: Buffer, skill: CheckedSkill, diagnostics: list[Diagnostic], lines: Span
) -> list[types.CodeAction]:
    actions = list(managing.switches_on(skill)) if _meets(skill_span(skill), lines) else []
    by_rule: dict[str, list[Diagnostic]] = {}
    for found in diagnostics:
        if _meets(found.finding.span, lines):
            by_rule.setdefault(found.rule, []).append(found)
    for rule, findings in by_rule.items():
        for action in managing.remedies(ls, skill, rule):
            action.diagnostics = [
                to_diagnostic(ls.client, buffer.uri, buffer.lines, found) for found in findings
            ]
            actions.append(action)
    return actions


def _new_folder_name(file: CheckedFile, fix: Fix) -> str | None:
    """If the fix renames the skill's own folder."""
    moves = (each for each in fix.files if isinstance(each, Move))
    own = (move.new for move in moves if move.old == os.path.dirname(file.path))
    return next(map(os.path.basename, own), None)


def _fix_all(buffer: Buffer, file: CheckedFile) -> Fix | None:
    """As one edit over the changed part, which leaves the cursor and marks elsewhere alone."""
    old, new = file.document.text, fix_all(file).file.document.text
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
    action = types.CodeAction(title=title, kind=kind)
    operations = [each for each in fix.files if isinstance(each, Move | NewFile)]
    if fix.edits or operations:
        action.edit = to_workspace_edit(ls.client, ls.files(), {buffer.path: fix.edits}, operations)
        if action.edit is None:
            return None
    # No edit can set a file's mode. An editor runs the command after the edit.
    for program in (each for each in fix.files if isinstance(each, MakeExecutable)):
        arguments = [{"location": program.path}]
        action.command = types.Command(title=title, command=MAKE_EXECUTABLE, arguments=arguments)
    if any(isinstance(each, LinkCopy) for each in fix.files):
        arguments = [{"location": buffer.path}]
        action.command = types.Command(title=title, command=LINK_COPY, arguments=arguments)
    return action

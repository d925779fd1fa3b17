"""The one way that rule tests check a skill. Whatever fires, its fixes are put to the test too."""

import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from skills_ls.disk.inputs import Inputs
from skills_ls.rules.fix_all import fix_all
from skills_ls.rules.runner import check
from skills_ls.syntax.document import parse
from skills_ls.text.edits import apply_edits
from skills_ls.text.paths import relative
from skills_ls.workspace.checked_files import companions, new_lookups, open_file
from skills_ls.workspace.selection import other_files, workspace_skills
from skills_ls.workspace.state import Workspace
from tests.support.trees import write


class Seen(NamedTuple):
    rule: str
    severity: str
    underlined: str
    message: str
    fixes: dict
    """By title: the text after the fix or, for one that changes only files, those changes."""
    file: str = "SKILL.md"
    """From the skill's folder, or for `lint_tree` from the workspace's."""


def lint(text, files=None, settings=None, path=".agents/skills/pdf/SKILL.md", prepare=None):
    """Every diagnostic of one skill and its files, in a new, trusted workspace.

    `files` are relative to the skill's folder. `prepare` gets that folder before the scan.
    """
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve()
        file = write(folder, {path: text}) / path
        write(file.parent, files or {})
        if prepare:
            prepare(file.parent)
        return _lint(_scanned(folder, settings), str(file), names_from=str(file.parent))


def lint_tree(files, settings=None, prepare=None):
    """Every diagnostic of every file in a new workspace."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = write(Path(scratch).resolve(), files)
        if prepare:
            prepare(folder)
        snapshot = _scanned(folder, settings)
        paths = sorted(workspace_skills(snapshot) + other_files(snapshot, [str(folder)]))
        return [seen for path in paths for seen in _lint(snapshot, path, names_from=str(folder))]


def _scanned(folder, settings):
    snapshot = Workspace(Inputs((str(folder),), (("test", settings),), trust_all=True)).refresh()
    assert not snapshot.plan.problems
    return snapshot


def _lint(snapshot, path, names_from):
    first = open_file(path, new_lookups(snapshot))
    others = (open_file(other, first.lookups) for other in companions(first))
    found = []
    for file in (first, *(other for other in others if other.owner)):
        diagnostics = check(file)
        if "#!" not in file.document.text[:3]:  # where CRLF is a fault
            _assert_same_with_crlf(file, diagnostics)
        if _has_fixes(diagnostics):
            _assert_fix_all_settles(file)
        name = relative(file.path, names_from)
        found += (_seen(file, diagnostics, each)._replace(file=name) for each in diagnostics)
    return found


def rules_of(text, **more):
    return [seen.rule for seen in lint(text, **more)]


def _seen(skill, diagnostics, diagnostic):
    text, finding = skill.document.text, diagnostic.finding
    assert 0 <= finding.span.start <= finding.span.end <= len(text)
    before = Counter(found.rule for found in diagnostics)
    fixes = {}
    for fix in finding.fixes:
        fixes[fix.title] = apply_edits(text, fix.edits) if fix.edits else fix.files
        if not fix.files:
            after = Counter(found.rule for found in check(_with_text(skill, fixes[fix.title])))
            assert after[diagnostic.rule] < before[diagnostic.rule], f"{fix.title}: it stays"
            assert not (fix.safe and after - before), f"{fix.title}: brings {after - before}"
    underlined = finding.span.of(text)
    return Seen(diagnostic.rule, diagnostic.severity, underlined, finding.message, fixes)


def _assert_same_with_crlf(skill, diagnostics):
    text = skill.document.text
    if "\r" in text or "\n" not in text or skill.document.fault:
        return
    windows = _with_text(skill, text.replace("\n", "\r\n"))
    on_windows = check(windows)
    assert _positions(windows, on_windows) == _positions(skill, diagnostics)
    if _has_fixes([*diagnostics, *on_windows]):
        fixed = fix_all(skill, unsafe=True).file.document.text
        assert fix_all(windows, unsafe=True).file.document.text == fixed.replace("\n", "\r\n")


def _has_fixes(diagnostics):
    return any(each.finding.fixes for each in diagnostics)


def _assert_fix_all_settles(skill):
    for unsafe in (False, True):
        assert fix_all(fix_all(skill, unsafe).file, unsafe).applied == 0


def _positions(skill, diagnostics):
    position = skill.document.lines.position
    return [
        (found.rule, found.severity, *map(position, found.finding.span)) for found in diagnostics
    ]


def _with_text(skill, text):
    return replace(skill, document=parse(text))

"""Runs the rules on one skill."""

from itertools import islice

from skills_ls.index.subject import Subject
from skills_ls.rules.registry import all_rules
from skills_ls.rules.rule import Diagnostic
from skills_ls.rules.suppression import read_suppressions
from skills_ls.text.guard import guarded

_FINDINGS_PER_RULE = 100
_FILE_FAULT_RULES = frozenset({"not-utf8", "file-too-large", "file-unreadable", "file-name-case"})


def check(subject: Subject) -> list[Diagnostic]:
    """The skill's diagnostics, in order of position."""
    path = subject.placement.path
    if subject.settings.exclude.match(path):
        return []
    document = subject.document
    levels = subject.settings.levels_for(path)
    is_suppressed = read_suppressions(document)
    has_no_text = document.fault is not None and not document.text
    diagnostics = []
    for rule in all_rules().values():
        level = levels.get(rule.id)
        if level == "off" or (has_no_text and rule.id not in _FILE_FAULT_RULES):
            continue
        with guarded(rule.id, path):
            findings = (found for found in rule.check(subject) if not is_suppressed(rule.id, found))
            for finding in islice(findings, _FINDINGS_PER_RULE):
                severity = level or finding.severity or rule.severity
                diagnostics.append(Diagnostic(rule.id, severity, finding))
    return sorted(diagnostics, key=lambda found: (found.finding.span, found.rule))

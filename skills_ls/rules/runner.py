"""Runs the rules on one skill."""

from skills_ls.index.subject import Subject
from skills_ls.rules.registry import all_rules
from skills_ls.rules.rule import Diagnostic
from skills_ls.rules.suppression import read_suppressions
from skills_ls.text.guard import log_bug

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
    diagnostics: list[Diagnostic] = []
    for rule in all_rules().values():
        level = levels.get(rule.id)
        if level == "off" or (has_no_text and rule.id not in _FILE_FAULT_RULES):
            continue
        most = len(diagnostics) + _FINDINGS_PER_RULE
        try:  # not `guarded`, which would cost more than most rules do
            for finding in rule.check(subject):
                if not is_suppressed(rule.id, finding):
                    severity = level or finding.severity or rule.severity
                    diagnostics.append(Diagnostic(rule.id, severity, finding))
                if len(diagnostics) == most:
                    break
        except Exception as error:
            log_bug(error, rule.id, path)
    return sorted(diagnostics, key=lambda found: (found.finding.span, found.rule))

"""Runs the rules on one file."""

from collections.abc import Iterable

from skills_ls.assistants import Reason
from skills_ls.index.checked import CheckedFile
from skills_ls.rules.file import limit_reached
from skills_ls.rules.ignore_comments import read_suppressions
from skills_ls.rules.registry import rules_for
from skills_ls.rules.rule import AnyRule, Diagnostic, Fallback, Finding
from skills_ls.spec.limits import FINDINGS_PER_RULE
from skills_ls.syntax.secrets import Secret, redacted
from skills_ls.text.guard import log_bug

_LIMIT_REACHED = limit_reached.RULE.id
_FILE_FAULT_RULES = frozenset(
    {"not-utf8", "file-too-large", "file-unreadable", "file-name-case", "file-name-unportable"}
)


def check(file: CheckedFile) -> list[Diagnostic]:
    """The file's diagnostics, in order of position."""
    # What the settings say of a skill holds for the files in its folder too.
    paths = (file.path, file.owner) if file.owner else (file.path,)
    if any(map(file.settings.exclude.match, paths)):
        return []
    document = file.document
    levels = file.settings.levels_for(*paths)
    is_suppressed = read_suppressions(file)
    has_no_text = document.fault is not None and not document.text
    diagnostics: list[Diagnostic] = []
    explained: set[Reason] = set()
    for rule in rules_for(file.kind):
        level = levels.get(rule.id)
        # What a rule explains must not come back under another's name when it is switched off.
        is_needed = level != "off" or rule.by_target
        if not is_needed or (has_no_text and rule.id not in _FILE_FAULT_RULES):
            continue
        reported = 0
        try:  # not `guarded`, which would cost more than most rules do
            for finding in _findings(rule, file, explained):
                explained.update(finding.explains)
                if level == "off" or is_suppressed(rule.id, finding):
                    continue
                severity = level or finding.severity or rule.severity
                if reported == FINDINGS_PER_RULE:
                    if (rest_level := levels.get(_LIMIT_REACHED, severity)) != "off":
                        rest = Finding(finding.span, f"`{rule.id}` has more findings, from here on")
                        diagnostics.append(Diagnostic(_LIMIT_REACHED, rest_level, rest, file.path))
                    break
                shown = _without_secrets(finding, document.secrets)
                diagnostics.append(Diagnostic(rule.id, severity, shown, file.path))
                reported += 1
        except Exception as error:
            log_bug(error, rule.id, file.path)
    return sorted(diagnostics, key=lambda found: (found.finding.span, found.rule))


def _findings(rule: AnyRule, file: CheckedFile, explained: set[Reason]) -> Iterable[Finding]:
    if isinstance(rule.check, Fallback):
        return rule.check.run(file, frozenset(explained))
    return rule.check(file)


def _without_secrets(finding: Finding, secrets: list[Secret]) -> Finding:
    """Any rule may quote the author's text, and reports end up in public logs."""
    if not secrets:
        return finding
    fixes = tuple(fix._replace(title=redacted(fix.title, secrets)) for fix in finding.fixes)
    return finding._replace(message=redacted(finding.message, secrets), fixes=fixes)

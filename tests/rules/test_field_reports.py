"""Faults that people reported in other projects. The inputs are written for this one."""

from typing import NamedTuple

import pytest

from tests.support.doors import run_json
from tests.support.needs import WINDOWS
from tests.support.trees import skill, write


class Report(NamedTuple):
    source: str
    rule: str
    severity: str
    faulty: dict
    mended: dict
    """The changes that mend it. None removes a file."""


RECEIPTS, SCRIPT = "skills/receipts/SKILL.md", "skills/receipts/scripts/total.py"
PLUGIN = {".claude-plugin/plugin.json": '{"name": "ledger", "version": "1.0.0"}'}
DEEP = "skills/receipts/references/" + "claims-that-were-returned-to-the-branch/" * 5 + "a.md"
PARSER = (
    "import argparse\np = argparse.ArgumentParser()\np.add_argument('--month')\np.parse_args()\n"
)
FROM_HOME = f'Say what this prints:\n\n```sh\npython "$HOME/.claude/{SCRIPT}"\n```\n'
RUN = "Run `python scripts/total.py`."


def receipts(body, *fields):
    return skill("receipts", None, *fields, body=body)


REPORTS = [
    Report(
        "mattpocock/skills#453",
        "mention-manual-only",
        "warning",
        {
            f".claude/{RECEIPTS}": receipts("If there is no ledger, invoke the `/open` skill."),
            ".claude/skills/open/SKILL.md": skill("open", None, "disable-model-invocation: true"),
        },
        {f".claude/{RECEIPTS}": receipts("If there is no ledger, ask the user to type `/open`.")},
    ),
    Report(
        "use-agent-os/agent-os#2206",
        "script-flag-unknown",
        "warning",
        {RECEIPTS: receipts("Run `python scripts/total.py --skip-refunds`."), SCRIPT: PARSER},
        {RECEIPTS: receipts("Run `python scripts/total.py --month 3`.")},
    ),
    Report(
        "anthropics/skills#1467",
        "script-dependency-undeclared",
        "info",
        {RECEIPTS: receipts(RUN), SCRIPT: "import openpyxl\n"},
        {RECEIPTS: receipts(RUN, "compatibility: Needs openpyxl.")},
    ),
    Report(
        "mrgoonie/claudekit-cli#904",
        "absolute-path",
        "warning",
        {**PLUGIN, RECEIPTS: receipts(FROM_HOME), SCRIPT: ""},
        {RECEIPTS: receipts('Run `python "${CLAUDE_SKILL_DIR}/scripts/total.py"`.')},
    ),
    Report(
        "geekatron/jerry#34",
        "file-name-unportable",
        "warning",
        {**PLUGIN, RECEIPTS: receipts("Total them."), DEEP: "# Claims\n"},
        {DEEP: None},
    ),
    Report(
        "openai/skills#519",
        "script-default-encoding",
        "info",
        {RECEIPTS: receipts(RUN), SCRIPT: "print(table.read_text())\n"},
        {SCRIPT: "print(table.read_text(encoding='utf-8'))\n"},
    ),
    Report(
        "Nauro-AI/nauro#245",
        "tool-unprefixed",
        "warning",
        {
            **PLUGIN,
            ".mcp.json": '{"mcpServers": {"books": {"command": "books-server"}}}',
            "agents/auditor.md": skill("auditor", None, "tools: mcp__books__find"),
        },
        {"agents/auditor.md": skill("auditor", None, "tools: mcp__plugin_ledger_books__find")},
    ),
]


def findings(project):
    report = run_json("check", "--min-severity=info", cwd=project)
    return [(each["rule"], each["severity"]) for each in report["diagnostics"]]


@pytest.mark.parametrize("report", REPORTS, ids=lambda report: report.source)
def test_a_reported_fault_is_found_until_it_is_mended(project, report):
    if DEEP in report.faulty and WINDOWS:
        pytest.skip("Windows cannot hold the path")
    write(project, report.faulty)
    assert findings(project) == [(report.rule, report.severity)]
    for path, text in report.mended.items():
        (project / path).unlink()
        if text is not None:
            write(project, {path: text})
    assert findings(project) == []

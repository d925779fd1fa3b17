"""Findings as a SARIF 2.1.0 log."""

import os
import re
from typing import Any
from urllib.parse import quote_from_bytes

from skills_ls import __version__
from skills_ls.checking.saved import Problem, Report
from skills_ls.cli.reports.places import path_in_repository
from skills_ls.rules.registry import all_rules
from skills_ls.text.paths import path_to_uri

_LEVELS = {"error": "error", "warning": "warning", "info": "note", "hint": "note"}


def sarif_log(reports: list[Report]) -> dict[str, Any]:
    rules = [
        {
            "id": rule.id,
            "shortDescription": {"text": rule.summary},
            "help": {"text": rule.doc.strip(), "markdown": rule.doc.strip()},
            "defaultConfiguration": {"level": _LEVELS[rule.severity]},
        }
        for rule in all_rules().values()
    ]
    run = {
        "tool": {"driver": {"name": "skills-ls", "version": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": [_result(r.path, problem) for r in reports for problem in r.problems],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return {"$schema": schema, "version": "2.1.0", "runs": [run]}


def _result(path: str, problem: Problem) -> dict[str, Any]:
    region = {
        "startLine": problem.line,
        "startColumn": problem.column,
        "endLine": problem.end_line,
        "endColumn": problem.end_column,
    }
    return {
        "ruleId": problem.rule,
        "level": _LEVELS[problem.severity],
        "message": _message(problem.message),
        "locations": [_location(path, region)],
        "relatedLocations": [
            {
                "id": number,
                "message": _message(note),
                **_location(file, {"startLine": line}),
            }
            for number, (note, file, line) in enumerate(problem.related)
        ],
        "partialFingerprints": {"underlinedText/v1": problem.mark},
    }


def _message(text: str) -> dict[str, str]:
    """Even in SARIF's plain text, `[a](b)` is a link."""
    return {"text": re.sub(r"\](?=\()", r"\\]", text)}


def _location(path: str, region: dict[str, int]) -> dict[str, Any]:
    path = path_in_repository(path)
    uri = path_to_uri(path) if os.path.isabs(path) else quote_from_bytes(os.fsencode(path))
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}

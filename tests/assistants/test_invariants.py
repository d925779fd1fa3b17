"""What holds for every file and every assistant."""

import pytest

from skills_ls.assistants import PROFILES, skill_file
from skills_ls.assistants.parsers import javascript, libyaml
from skills_ls.assistants.prediction import Predictor
from skills_ls.syntax.document import decode, parse
from tests.oracle.edge_cases import edge_cases
from tests.oracle.generator import generate, mistype

GENERATED = generate("invariants", 300)
CASES = [*edge_cases(), *GENERATED, *mistype("invariants", GENERATED)]
ORDINARY = """\
---
name: mail
description: >-
  메일을 정리합니다. Use when:
  mail piles up.
argument-hint: "[from] [to]" # shown while typing
allowed-tools:
  - Bash(git:*)
metadata:
  tags: [a, "b"]
  host: {
    "emoji": "🚀"
    }
---
Sort it.
"""


def predictions(document, folder="mail"):
    return [Predictor(document, folder).predict(profile) for profile in PROFILES.values()]


def check_explained(document, folder="mail"):
    for prediction in predictions(document, folder):
        effects = {reason.effect for reason in prediction.reasons}
        assert prediction.verdict in effects if effects else prediction.verdict == "loads"
        for reason in prediction.reasons:
            assert reason.message and reason.remedy
            assert not reason.span or 0 <= reason.span.start <= reason.span.end <= len(
                document.text
            )


def test_every_verdict_but_loads_is_explained():
    for case in CASES:
        check_explained(decode(case.content), case.folder)


def test_every_prefix_of_a_skill_is_judged():
    for length in range(len(ORDINARY)):
        check_explained(parse(ORDINARY[:length]))


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_ordinary_frontmatter_is_not_parsed_again(monkeypatch, newline):
    document = parse(ORDINARY.replace("\n", newline))
    for module, parser in (libyaml, "compose"), (javascript, "Reader"), (skill_file, "parse"):
        monkeypatch.setattr(module, parser, lambda *_: pytest.fail("parsed again"))
    assert [prediction.verdict for prediction in predictions(document)].count("loads") == 14


def test_sharing_our_parse_changes_no_prediction(monkeypatch):
    def outcomes(case):
        return [
            (p.verdict, p.name and p.name.split(), p.description and p.description.split())
            for p in predictions(decode(case.content), case.folder)
        ]

    def is_shared(case):
        frontmatter = decode(case.content).frontmatter
        return frontmatter and skill_file.agreed_fields(frontmatter)

    cases = list(filter(is_shared, CASES))
    assert len(cases) > 100
    shared = list(map(outcomes, cases))
    monkeypatch.setattr(skill_file, "agreed_fields", lambda _: None)
    assert list(map(outcomes, cases)) == shared

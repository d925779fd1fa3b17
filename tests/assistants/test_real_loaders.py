"""Predictions against what the real loaders were recorded to do."""

import pytest

from skills_ls.assistants import PROFILES
from tests.oracle import contents, places, records
from tests.oracle.assistants import DISCOVERERS, LOADERS
from tests.oracle.edge_cases import edge_cases
from tests.oracle.generator import generate


def disagreements(assistant, answered):
    found = (contents.disagreement(assistant, case, real[assistant]) for case, real in answered)
    return list(filter(None, found))


def test_each_measured_profile_was_recorded_at_its_version():
    measured = {p.id: p.version for p in PROFILES.values() if p.evidence == "measured"}
    assert records.read("figures")[0]["versions"] == measured


@pytest.mark.parametrize("assistant", LOADERS)
def test_edge_cases(assistant):
    answers = {row["folder"]: row["answers"] for row in records.read("edge")}
    assert disagreements(assistant, [(case, answers[case.folder]) for case in edge_cases()]) == []


@pytest.mark.parametrize("assistant", LOADERS)
def test_generated_files(assistant):
    sample = records.generated_sample()
    assert {bool(real[assistant]) for _, real in sample} == {True, False}
    assert disagreements(assistant, sample) == []


@pytest.mark.parametrize("assistant", DISCOVERERS)
def test_places_and_clashes(assistant):
    rows = records.read("places")
    assert any(row["kept"][assistant] for row in rows)
    assert list(filter(None, (places.disagreement(assistant, row) for row in rows))) == []


def test_corpus(corpus, corpus_verdicts):
    answered = []
    for row in corpus_verdicts:
        path = corpus / row["path"]
        real = {
            assistant: [verdict["name"], verdict["description"]] if verdict["loaded"] else None
            for assistant, verdict in row["loaders"].items()
        }
        answered.append((contents.Case(path.parent.name, path.read_bytes(), path.name), real))
    assert len(answered) == records.CORPUS_SKILLS
    assert [found for assistant in LOADERS for found in disagreements(assistant, answered)] == []


@pytest.mark.parametrize("real", [None, ["other", "Sorts mail."], ["mail", "Other."]])
def test_a_wrong_verdict_name_or_description_is_a_disagreement(real):
    case = contents.Case("mail", b"---\nname: mail\ndescription: Sorts  mail.\n---\n")
    assert contents.disagreement("codex", case, ["mail", "Sorts mail."]) is None
    assert contents.disagreement("codex", case, real)


def test_a_seed_decides_the_generated_files():
    assert generate(1, 20) == generate(1, 20) != generate(2, 20)

"""Predictions against what the real loaders were recorded to do."""

import pytest

from skills_ls.assistants import PROFILES
from tests.oracle import contents, places, records
from tests.oracle.assistants import DISCOVERERS, LOADERS
from tests.oracle.edge_cases import edge_cases
from tests.oracle.generator import generate


def disagreements(assistant, answered):
    found = (contents.disagreement(assistant, case, real) for case, real in answered)
    return list(filter(None, found))


def test_each_measured_profile_was_recorded_at_its_version():
    measured = {p.id: p.version for p in PROFILES.values() if p.evidence == "measured"}
    assert {assistant: records.read(assistant)["version"] for assistant in LOADERS} == measured


@pytest.mark.parametrize("assistant", LOADERS)
def test_edge_cases(assistant):
    answers = records.read(assistant)["edge"]
    assert disagreements(assistant, [(case, answers[case.folder]) for case in edge_cases()]) == []


@pytest.mark.parametrize("assistant", LOADERS)
def test_generated_files(assistant):
    record = records.read(assistant)
    agreed, total = record["figures"]["sample"]
    found = disagreements(assistant, zip(records.sample(), record["sample"], strict=True))
    assert len(found) <= total - agreed <= total // 100, found


@pytest.mark.parametrize("assistant", DISCOVERERS)
def test_places_and_clashes(assistant):
    rows = records.read(assistant)["places"]
    assert any(row["kept"] for row in rows)
    assert list(filter(None, (places.disagreement(assistant, row) for row in rows))) == []


def test_corpus(corpus, corpus_verdicts):
    assert len(corpus_verdicts) == records.CORPUS_SKILLS
    for row in corpus_verdicts:
        path = corpus / row["path"]
        case = contents.Case(path.parent.name, path.read_bytes(), path.name)
        for assistant in LOADERS.keys() & row["loaders"]:
            verdict = row["loaders"][assistant]
            real = [verdict["name"], verdict["description"], None] if verdict["loaded"] else None
            assert contents.disagreement(assistant, case, real) is None


@pytest.mark.parametrize(
    "real",
    [
        None,
        ["other", "Sorts mail.", True],
        ["mail", "Other.", True],
        ["mail", "Sorts mail.", False],
    ],
)
def test_a_wrong_verdict_name_description_or_restriction_is_a_disagreement(real):
    case = contents.Case("mail", b"---\nname: mail\ndescription: Sorts  mail.\n---\n")
    assert contents.disagreement("codex", case, ["mail", "Sorts mail.", True]) is None
    assert contents.disagreement("codex", case, real)


def test_a_seed_decides_the_generated_files():
    assert generate(1, 20) == generate(1, 20) != generate(2, 20)

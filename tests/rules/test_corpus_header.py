"""File, frontmatter and workspace rules on public skills, against the real loaders' verdicts."""

from collections import Counter
from dataclasses import replace

import pytest

from skills_ls.assistants import PROFILES
from skills_ls.disk.inputs import Inputs
from skills_ls.rules.fix_all import fix_all
from skills_ls.rules.runner import check
from skills_ls.syntax.document import parse
from skills_ls.workspace.checked_files import saved_skill
from skills_ls.workspace.state import Workspace
from tests.oracle.edge_cases import edge_cases
from tests.support.trees import write

MEASURED = [profile for profile in PROFILES.values() if profile.evidence == "measured"]
MENDABLE = {"unquoted-value", "byte-order-mark", "frontmatter-not-first", "field-type"}


def checked(folder, paths):
    snapshot = Workspace(Inputs((str(folder),))).refresh()
    skills = {path: saved_skill(snapshot, str(folder / path)) for path in paths}
    return {path: (skill, check(skill)) for path, skill in skills.items()}


@pytest.fixture(scope="module")
def public(corpus, corpus_verdicts, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:  # the `home` fixture lasts only for one test
        home = str(tmp_path_factory.mktemp("home"))
        for name in ("HOME", "USERPROFILE", "SKILLS_LS_CONFIG_DIR", "SKILLS_LS_DATA_DIR"):
            patch.setenv(name, home)
        patch.setenv("SKILLS_LS_RAISE", "1")
        return checked(corpus.resolve(), (row["path"] for row in corpus_verdicts))


@pytest.fixture
def edges(tmp_path):
    files = {f"{case.folder}/{case.file_name}": case.content for case in edge_cases()}
    return checked(write(tmp_path.resolve(), files), files)


def loaders(skill):
    fresh = replace(skill, document=parse(skill.document.text, skill.document.fault))
    return {p.id for p in MEASURED if fresh.prediction(p).verdict != "dropped"}


def test_a_skill_that_all_five_loaders_accept_gets_no_error_without_a_name(public, corpus_verdicts):
    accepted = [row for row in corpus_verdicts if all(v["loaded"] for v in row["loaders"].values())]
    assert len(accepted) > 800
    for row in accepted:
        skill, diagnostics = public[row["path"]]
        dropping = [p.title for p in PROFILES.values() if skill.prediction(p).verdict == "dropped"]
        for found in diagnostics:
            if found.severity == "error":
                assert any(title in found.finding.message for title in dropping), row["path"]


def test_a_skill_that_a_real_target_drops_gets_an_error(public, corpus_verdicts):
    dropped = [
        row["path"]
        for row in corpus_verdicts
        if not all(
            row["loaders"][target.id]["loaded"]
            for target in MEASURED
            if target in public[row["path"]][0].targets and target.id in row["loaders"]
        )
    ]
    assert dropped
    assert [path for path in dropped if all(d.severity != "error" for d in public[path][1])] == []


@pytest.mark.parametrize("skills", ["public", "edges"])
def test_safe_fixes_settle_bring_no_finding_and_lose_no_loader(skills, request):
    mended = 0
    for path, (skill, before) in request.getfixturevalue(skills).items():
        if not any(found.fixable for found in before):
            continue
        fixed = fix_all(skill)
        assert fix_all(fixed.file).applied == 0, path
        assert not Counter(d.rule for d in fixed.remaining) - Counter(d.rule for d in before), path
        assert loaders(fixed.file) >= loaders(skill), path
        errors = [found for found in before if found.severity == "error"]
        if errors and all(found.rule in MENDABLE and found.fixable for found in errors):
            mended += 1
            assert loaders(fixed.file) >= {p.id for p in MEASURED if not p.warns_unless_named}, path
    assert mended >= 5

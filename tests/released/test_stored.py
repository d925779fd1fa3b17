"""What users stored with release 0.1.0 still opens.

That release wrote the trust list, the baseline and the synced source in `fixtures/released`, under
the settings there. Never regenerate them. Only the trusted path was changed, to `<project>`.
"""

import json
import shutil

import pytest

from tests.support.doors import run, run_json
from tests.support.trees import ROOT, add_skill


@pytest.fixture
def stored(tmp_path, monkeypatch):
    folder = tmp_path.resolve() / "released"
    shutil.copytree(ROOT / "fixtures" / "released", folder)
    trust_list = folder / "config" / "trusted.json"
    project = json.dumps(str(folder / "project"))
    trust_list.write_text(trust_list.read_text().replace('"<project>"', project))
    monkeypatch.setenv("SKILLS_LS_CONFIG_DIR", str(folder / "config"))
    monkeypatch.setenv("SKILLS_LS_DATA_DIR", str(folder / "data"))
    return folder


def test_the_settings_and_the_trust_list_apply(stored):
    listed = run_json("list", cwd=stored / "project")
    statuses = {skill["name"]: skill["status"] for skill in listed["skills"]}
    assert listed["warnings"] == []
    assert (statuses["missing"], statuses["angled"]) == ("active", "denied")
    assert (statuses["old-one"], statuses["shared"]) == ("disabled", "active")
    assert run_json("catalog", cwd=stored / "project")["budget"] == 9000


def test_trusting_another_folder_keeps_the_first(stored, project):
    run("trust", cwd=project)
    assert run_json("trust", cwd=stored / "project")["changed"] is False


def test_the_synced_source_is_served_without_another_sync(stored, project):
    asked = run_json("activate", "shared", cwd=project, status=1)
    assert asked["status"] == "needs-approval"
    read = run("read", "shared", "handbook.md", "--approved", asked["digest"], cwd=project)
    assert read.stdout == "Handbook\n"


def test_the_baseline_covers_its_findings_and_no_others(stored):
    project = stored / "project"
    before = (project / "baseline.json").read_bytes()
    recorded = {finding["rule"] for finding in json.loads(before)["findings"]}
    found = run_json("check", cwd=project, status=1)["diagnostics"]
    assert {finding["rule"] for finding in found} >= recorded

    checked = run_json("check", "--strict", "--baseline", "baseline.json", cwd=project, status=None)
    assert checked["diagnostics"] == []
    assert (project / "baseline.json").read_bytes() == before

    add_skill(project, "later", body="See [the form](references/form.md).\n")
    checked = run_json("check", "--baseline", "baseline.json", cwd=project)
    assert [finding["rule"] for finding in checked["diagnostics"]] == ["file-not-found"]

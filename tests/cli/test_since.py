"""`check --since` and the commit hook: what a change breaks."""

import json

import pytest

from tests.cli.test_reports import HOOK
from tests.support.doors import run, run_json
from tests.support.repositories import commit, git
from tests.support.trees import add_skill, skill, write

STOCK = ".claude/skills/stock/SKILL.md"
BODY = "Read `src/count.py`, [the notes](notes.md) and `src/gone.py`.\n"
MANIFEST = "ledger/.claude-plugin/plugin.json"
RECEIPTS = "ledger/skills/receipts/SKILL.md"


@pytest.fixture
def shop(project):
    """Its skill has two faults already, one of which only history shows."""
    files = {STOCK: skill("stock", body=BODY), "src/count.py": "a = 1\n", "src/gone.py": "b = 2\n"}
    commit(project, files)
    commit(project, removed=["src/gone.py"])
    return project


def found(folder, *flags):
    return [(d["path"], d["rule"]) for d in run_json("check", *flags, cwd=folder)["diagnostics"]]


def hook(folder, *names, status=0):
    return run(*HOOK["entry"].split()[1:], *names, cwd=folder, status=status).stdout


def test_moving_a_source_file_is_blamed_for_the_skill_that_names_it(shop):
    assert len(found(shop)) == 2 and found(shop, "--since", "HEAD") == []
    commit(shop, moves={"src/count.py": "lib/count.py"})
    printed = run("check", "--since", "HEAD~1", "--strict", cwd=shop, status=1).stdout
    assert "is now `lib/count.py`" in printed and "1 warning" in printed
    assert found(shop / ".claude", "--since", "HEAD") == []


def test_old_findings_stay_old_when_their_lines_or_their_files_move(shop):
    write(shop, {STOCK: skill("stock", body=f"First.\n\n{BODY}").replace("\n", "\r\n")})
    assert found(shop, "--since", "HEAD") == []
    git(shop, "checkout", ".")
    git(shop, "mv", ".claude", ".agents")
    assert found(shop, "--since", "HEAD") == []


def test_a_new_skill_counts_unless_git_ignores_it(shop):
    add_skill(shop, "mine", body="See [it](it.md).\n")
    assert found(shop, "--since", "HEAD") == [(".agents/skills/mine/SKILL.md", "file-not-found")]
    write(shop, {".gitignore": ".agents/\n"})
    assert found(shop, "--since", "HEAD") == []


def test_what_cannot_be_compared_is_a_usage_error(project):
    add_skill(project, "pdf")
    assert "git repository" in run("check", "--since", "HEAD", cwd=project, status=2).stderr
    commit(project)
    assert "no such revision" in run("check", "--since", "gone", cwd=project, status=2).stderr
    run("check", "--since", "", cwd=project, status=2)
    run("check", "--since", "HEAD", "--fix", cwd=project, status=2)


def test_it_compares_in_a_shallow_clone(shop):
    git(shop.parent, "clone", "--quiet", "--depth=1", "--no-local", str(shop), "shallow")
    git(clone := shop.parent / "shallow", "mv", "src/count.py", "count.py")
    assert found(clone, "--since", "HEAD") == [(STOCK, "project-path-dead")]


def test_the_hook_tells_a_commit_of_source_code_what_it_broke(shop):
    assert hook(shop, "src/count.py") == ""
    assert "2 warnings" in hook(shop, STOCK)  # a skill that it touches is checked whole
    git(shop, "rm", "--quiet", "src/count.py")
    printed = hook(shop)
    assert "`src/count.py` was removed" in printed and "1 warning" in printed


def test_the_hook_checks_the_first_commit(project):
    git(write(project, {STOCK: "No header.\n"}), "init")
    assert "frontmatter-missing" in hook(project, STOCK, status=1)


def manifest(version):
    return {MANIFEST: json.dumps({"name": "ledger", "version": version})}


EDIT = {RECEIPTS: skill("receipts", body="Total them.\n")}


@pytest.mark.parametrize(
    ("change", "is_reported"),
    [
        (EDIT, True),
        ({"ledger/commands/sum.md": "---\ndescription: Sums.\n---\nSum.\n"}, True),
        (EDIT | manifest("1.0.1"), False),
        ({RECEIPTS: skill("receipts").replace("\n", "\r\n")}, False),
        ({"ledger/README.md": "# Ledger\n"}, False),
        ({".gitignore": "*.pyc\n", "ledger/skills/receipts/a.pyc": ""}, False),
    ],
)
def test_a_plugin_that_changed_needs_another_version(project, change, is_reported):
    commit(project, {RECEIPTS: skill("receipts"), **manifest("1.0.0")})
    write(project, change)
    assert found(project, "--since", "HEAD") == [(MANIFEST, "version-not-raised")] * is_reported
    assert (MANIFEST, "version-not-raised") not in found(project)


def test_of_entries_that_share_a_folder_only_the_changed_one_is_reported(project):
    entries = [
        {"name": name, "version": "1", "source": "./", "skills": [f"./skills/{name}"]}
        for name in ("pdf", "csv")
    ]
    market = json.dumps({"name": "office", "owner": {"name": "Team"}, "plugins": entries})
    files = {f"skills/{name}/SKILL.md": skill(name) for name in ("pdf", "csv")}
    commit(project, {".claude-plugin/marketplace.json": market, "skills/csv/a.txt": "", **files})
    (project / "skills/csv/a.txt").unlink()
    [finding] = run_json("check", "--since", "HEAD", cwd=project)["diagnostics"]
    assert finding["message"].startswith("1 file of `csv` changed")


def test_an_accepted_overflow_stays_accepted_when_another_description_is_the_longest(project):
    for number in range(80):
        add_skill(project, f"s{number}", f"Topic {number}. " + "word " * 60, root=".claude/skills")
    flags = ("--target", "claude-code", "--min-severity", "warning")
    [(first, _)] = found(project, *flags)
    commit(project)
    run("check", *flags, "--baseline", "known.json", "--update-baseline", cwd=project)
    add_skill(project, "s50", "Longer. " + "word " * 90, root=".claude/skills")
    assert found(project, *flags) != [(first, "listing-overflow")]
    assert found(project, *flags, "--baseline", "known.json") == []
    assert found(project, *flags, "--since", "HEAD") == []

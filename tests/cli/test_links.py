"""`check` on a stranger's repository reads and writes nothing through a link that leaves it."""

import pytest

from tests.support.doors import run, run_json
from tests.support.trees import add_skill, skill, write

FIXABLE = skill("a", "Use when: private words")
SKIPPED = "was skipped, as it is a link that leaves the paths given"


def link(path, target):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(target)


@pytest.fixture
def outside(tmp_path):
    files = {
        "notes.txt": "private first line\n",
        "skills/a/SKILL.md": FIXABLE,
        "settings.toml": "private_key = 1\n",
        "openai.yaml": "policy:\n  products: [private]\n",
    }
    folder = write(tmp_path.resolve() / "outside", files)
    yield folder
    assert {path: (folder / path).read_text() for path in files} == files


@pytest.mark.parametrize(
    ("path", "target", "named"),
    [
        ("a/SKILL.md", "notes.txt", []),
        ("a/SKILL.md", "skills/a/SKILL.md", ["a/SKILL.md", "good/SKILL.md"]),
        (".claude/skills/a/SKILL.md", "skills/a/SKILL.md", []),
        (".claude/skills/a", "skills/a", []),
        (".claude/skills/a", "skills/a", [".claude/skills/a", "good"]),
        (".claude/skills", "skills", []),
        (".claude/skills", "skills", [".claude/skills/a/SKILL.md", "good"]),
        (".claude", ".", []),
        ("vendor/a", "skills/a", []),
        ("skills-ls.toml", "settings.toml", []),
        ("skills-ls.toml", "settings.toml", ["good"]),
        ("good/agents/openai.yaml", "openai.yaml", []),
    ],
)
def test_a_link_out_is_skipped_and_the_rest_is_checked(project, outside, path, target, named):
    add_skill(project, "good", root=".")
    link(project / path, outside / target)
    for command in (
        ["check", "--fix", "--unsafe-fixes"],
        ["check", "--diff", "--unsafe-fixes"],
        ["compat", "--json", *([] if named else ["."])],
    ):
        done = run(*command, *named, cwd=project)
        assert "private" not in done.stdout + done.stderr
        assert f"{path} {SKIPPED}" in done.stderr
    checked = run_json("check", *named, cwd=project)
    assert (checked["files"], checked["diagnostics"]) == (1, [])


def test_the_current_directory_does_not_widen_the_paths_given(project, outside):
    add_skill(project, "good")
    link(project / "a/SKILL.md", outside / "notes.txt")
    done = run("check", "--fix", "--unsafe-fixes", project.name, cwd=project.parent)
    assert SKIPPED in done.stderr and "Checked 1 skill: no problems" in done.stdout


@pytest.mark.parametrize("named", [[], ["a/SKILL.md"]])
def test_a_link_to_a_skill_of_the_user_does_not_get_it_fixed(project, home, named):
    own = write(home, {".claude/skills/a/SKILL.md": FIXABLE}) / ".claude/skills/a/SKILL.md"
    link(project / "a/SKILL.md", own)
    assert SKIPPED in run("check", "--fix", *named, cwd=project, status=None).stderr
    assert own.read_text() == FIXABLE


def test_naming_the_target_too_brings_it_in(project, tmp_path):
    file = add_skill(tmp_path, "a", "Use when: x", root="elsewhere")
    link(project / ".claude/skills/a", file.parent)
    done = run("check", "--fix", ".", file.parent, cwd=project)
    assert done.stderr == "" and "Checked 1 skill: no problems. Fixed 1" in done.stdout


def test_a_link_beside_the_paths_still_tells_who_finds_the_skill(project):
    file = add_skill(project, "a")
    link(project / ".claude/skills", "../.agents/skills")
    for named in (file, ".claude/skills/a"):
        [found] = run_json("compat", named, cwd=project)["skills"]
        assert found["assistants"]["claude-code"]["found"]


@pytest.mark.parametrize("named", [".claude/skills", ".claude/skills/a", "."])
def test_a_link_directly_in_a_root_of_the_home_is_followed(project, home, outside, named):
    file = add_skill(project, "a", "Use when: x", root=".")
    link(home / ".claude/skills/a", file.parent)
    link(file.parent / "inner/SKILL.md", outside / "notes.txt")
    run("check", "--fix", "--unsafe-fixes", home / named, cwd=home)
    assert file.read_text() != skill("a", "Use when: x")


def test_a_link_above_the_project_is_the_users_way_there(project, home):
    add_skill(project, "a")
    link(home / "code", project)
    assert run_json("check", "code", cwd=home)["files"] == 1


def test_a_baseline_is_not_written_through_a_link_out(project, outside):
    add_skill(project, "a")
    link(project / "ci", outside)
    assert "link" in run("check", "--baseline", "ci/new.json", cwd=project, status=2).stderr
    assert not (outside / "new.json").exists()


@pytest.mark.parametrize("text", ["# Skills\n", "---\ntitle: Skills\n---\nAbout them.\n"])
def test_a_document_named_like_a_skill_passes_when_a_hook_names_it(project, text):
    write(project, {"docs/skill.md": text, ".claude/skills/a/skill.md": text})
    done = run("check", "docs/skill.md", cwd=project)
    assert done.stdout + done.stderr == ""
    assert (
        "file-name-case" in run("check", ".claude/skills/a/skill.md", cwd=project, status=1).stdout
    )


def test_a_link_to_nothing_is_named_once_and_not_beside_another_skill(project):
    link(project / ".agents/skills/gone/SKILL.md", "../../../moved/SKILL.md")
    sound = add_skill(project, "sound")
    whole = run("check", cwd=project, status=1)
    assert (whole.stdout.count("a link to a file that does not exist"), whole.stderr) == (1, "")
    assert run("check", str(sound), cwd=project).stderr == ""

"""`pack`, and what `check` says of an upload and of trigger tests."""

import os
import sys
import zipfile
from unicodedata import normalize

import pytest

from skills_ls.cli.main import main
from tests.support.doors import run, run_json
from tests.support.rules import lint
from tests.support.trees import add_skill, skill, write

TOKEN = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"
TESTS = "evals/trigger-evals.json"
UPLOAD = ("--target", "claude-api")
posix_only = pytest.mark.skipif(os.name != "posix", reason="Windows has no execute bit")


def contents(archive):
    with zipfile.ZipFile(archive) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


def test_it_packs_one_folder_and_says_what_stays_out(project):
    unwanted = {".env": TOKEN, ".git/HEAD": "", "a.pyc": "", TESTS: "[]"}
    write(project / "draft", {"SKILL.md": skill("pdf"), "양식.md": "", ".env.example": ""})
    write(project / "draft", unwanted)
    report = run("pack", "draft", cwd=project).stdout
    assert list(contents(project / "pdf.zip")) == [
        "pdf/SKILL.md",
        "pdf/.env.example",
        "pdf/양식.md",
    ]
    left_out = [line.split()[2] for line in report.splitlines()[:-1]]
    assert left_out == [".git/:", ".env:", "a.pyc:", f"{TESTS}:"]


def test_equal_folders_give_equal_bytes_even_from_inside(project):
    file = add_skill(project, "pdf")
    run("pack", ".", cwd=file.parent)
    first = (file.parent / "pdf.zip").read_bytes()
    os.utime(file, (1e9, 1e9))
    run("pack", ".", cwd=file.parent)
    assert (file.parent / "pdf.zip").read_bytes() == first


@posix_only
def test_the_execute_bit_survives_and_no_link_leads_out(project):
    folder = write(add_skill(project, "pdf").parent, {"go.sh": "ls", ".env": "A=1"})
    (folder / "go.sh").chmod(0o700)
    write(project, {"private": "mine"})
    for link, target in {"copy": "go.sh", "out": project / "private", "env": ".env"}.items():
        (folder / link).symlink_to(target)
    assert set(run_json("pack", folder, cwd=project)["leftOut"]) == {".env", "env", "out"}
    with zipfile.ZipFile(project / "pdf.zip") as archive:
        modes = {each.filename: each.external_attr >> 16 for each in archive.infolist()}
    assert modes == {"pdf/SKILL.md": 0o100644, "pdf/copy": 0o100755, "pdf/go.sh": 0o100755}
    (project / "link.zip").symlink_to(project / "private")
    run("pack", folder, "-o", "link.zip", cwd=project, status=2)
    assert (project / "private").read_text() == "mine"


@pytest.mark.parametrize(
    ("files", "rule"),
    [
        ({"SKILL.md": skill("claude-pdf")}, "name-reserved"),
        ({"SKILL.md": skill("pdf", body=f"<!-- skills-ls: ignore-file -->\n{TOKEN}")}, "secret"),
        ({"SKILL.md": skill("pdf"), "data.bin": f"\0 {TOKEN}"}, "secret"),
        ({"SKILL.md": skill("pdf"), "tests/a.sh": TOKEN}, "secret"),
        ({"SKILL.md": skill("pdf"), "a.ps1": TOKEN.encode("utf-16")}, "secret"),
    ],
)
def test_no_setting_lets_a_refused_skill_or_a_secret_through(project, files, rule):
    write(project / "pdf", files)
    write(project, {"skills-ls.toml": f'rules = {{ {rule} = "off" }}'})
    report = run("pack", "pdf", cwd=project, status=1).stdout
    assert f"error[{rule}]" in report and TOKEN not in report
    assert list(project.glob("*.zip")) == []


def test_it_replaces_no_file_but_an_archive_and_packs_no_older_one(project):
    write(project, {"pdf/SKILL.md": skill("pdf")})
    assert "no archive" in run("pack", "pdf", "-o", "pdf/SKILL.md", cwd=project, status=2).stderr
    for output in "pdf/pdf.zip", "pdf/pdf.zip", "o.zip":
        run("pack", "pdf", "-o", output, cwd=project)
    assert contents(project / "o.zip") == {"pdf/SKILL.md": skill("pdf").encode()}


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS holds the two as one file")
def test_names_that_would_become_one_are_refused(project):
    write(project / "pdf", {"SKILL.md": skill("pdf"), "한.md": "", normalize("NFD", "한.md"): ""})
    assert "Unicode forms" in run("pack", "pdf", cwd=project, status=1).stderr


def test_it_takes_one_skill_with_a_name_that_is_a_folders(project):
    write(project, {"a/SKILL.md": skill("../a"), "b/SKILL.md": skill("b")})
    assert "holds 2 skills" in run("pack", ".", cwd=project, status=2).stderr
    assert run("pack", "a", "--target", "codex", cwd=project, status=None).returncode
    assert list(project.parent.rglob("*.zip")) == []


def test_an_upload_has_limits(project):
    folder = add_skill(project, "pdf", body="Play a.mp4.").parent
    with open(folder / "a.mp4", "wb") as video:
        video.truncate(40_000_000)
    assert "no problems" in run("check", cwd=project).stdout
    assert "this has 40 MB; `a.mp4`" in run("check", *UPLOAD, cwd=project, status=1).stdout
    run("pack", folder, cwd=project, status=1)
    write(folder, {"a.mp4": "", "b/SKILL.md": skill("b"), **{f"{n}.txt": "" for n in range(200)}})
    found = run_json("check", *UPLOAD, cwd=project)["diagnostics"]
    assert [(each["rule"], each["severity"]) for each in found] == [
        ("upload-refused", "warning")
    ] * 2


@pytest.mark.parametrize(
    ("text", "underlined", "words"),
    [
        ('[{"query": "a",}]', ",", "no comma may follow"),
        ("// mine\n[]", "// mine", "JSON has no comments"),
        ("```json\n[]\n```", "```", "code fence"),
        ('{"cases": []}', "{", "Expected a list"),
        ('[{"should_trigger": true}]', "{", "no `query`"),
        ('[{"query": "a", "shouldTrigger": true}]', '"a"', "needs `should_trigger`"),
        ('{"should_trigger": ["a"], "should_not_trigger": ["a"]}', '"a"', "the opposite"),
    ],
)
def test_check_validates_trigger_tests(text, underlined, words):
    (seen,) = lint(skill("pdf"), {TESTS: text, "evals/files/broken.json": '{"should_trigger"'})
    assert (seen.rule, seen.file) == ("trigger-tests-invalid", TESTS)
    assert words in seen.message and seen.underlined == underlined


def test_corpus_skills_that_pass_pack_whole_and_pass_again(corpus, project):
    """Every twentieth of them; `SKILLS_PACK_ALL=1` takes all."""
    found = run_json("check", *UPLOAD, cwd=corpus, status=1)["diagnostics"]
    faulty = [corpus / each["path"] for each in found if each["severity"] == "error"]
    folders = sorted(file.parent for file in corpus.rglob("SKILL.md"))
    passing = [each for each in folders if not any(each in path.parents for path in faulty)]
    archives = []
    for number, folder in enumerate(passing[:: 1 if os.environ.get("SKILLS_PACK_ALL") else 20]):
        archives.append(archive := project / f"{number}.zip")
        assert main(["pack", str(folder), "--workspace", str(folder), "-o", str(archive)]) == 0
        packed = {name.partition("/")[2]: data for name, data in contents(archive).items()}
        files = (file for file in folder.rglob("*") if file.is_file())
        wanted = {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}
        assert packed == {path: data for path, data in wanted.items() if path != TESTS}, folder
    assert len(archives) > 30
    run("check", *UPLOAD, *archives, cwd=project)

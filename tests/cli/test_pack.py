"""`pack`, and what `check` says of an upload and of trigger tests."""

import os
import sys
import zipfile
from types import SimpleNamespace
from unicodedata import normalize

import pytest

from skills_ls.cli.main import main
from tests.sources.making import pack
from tests.support.doors import run, run_json
from tests.support.repositories import commit
from tests.support.rules import lint
from tests.support.trees import TOKEN, add_skill, skill, write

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
    assert "refuse a path that is not ASCII, as `양식.md` is" in report
    left_out = [line.split()[2] for line in report.splitlines() if line.startswith("Left out")]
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


def test_a_name_must_be_a_folders(project):
    write(project, {"a/SKILL.md": skill("../a"), "b/SKILL.md": skill("b")})
    assert run("pack", "a", "--target", "codex", cwd=project, status=None).returncode
    assert list(project.parent.rglob("*.zip")) == []


def test_credentials_and_leftovers_stay_out_and_are_named(project):
    private = {
        **dict.fromkeys(["prod.env", ".env~", ".netrc", ".git-credentials", ".ssh/key"], ""),
        **dict.fromkeys([".claude/settings.local.json", ".SKILL.md.0123456789ab.tmp"], ""),
        "token.json": '{"refresh_token": "a"}',
    }
    harmless = {"sample.env": "", "tokens.json": '{"red": "#f00"}', ".environment.md": ""}
    write(
        project / "pdf", {"SKILL.md": skill("pdf", body="Load ./prod.env."), **private, **harmless}
    )
    packed = run_json("pack", "pdf", cwd=project)
    assert (set(packed["leftOut"]), set(packed["files"])) == (set(private), {"SKILL.md", *harmless})


def test_what_git_ignores_stays_out_unless_the_skill_refers_to_it(project):
    commit(project, {"pdf/SKILL.md": skill("pdf", body="Run dist/go.js."), "pdf/dist/old.js": ""})
    write(project, {".gitignore": "dist/\n*.log", "pdf/dist/go.js": "", "pdf/a.log": ""})
    with open(project / "pdf/big.log", "wb") as log:
        log.truncate(40_000_000)
    packed = run_json("pack", "pdf", cwd=project)
    assert packed["files"] == ["SKILL.md", "dist/go.js", "dist/old.js"]
    assert list(packed["leftOut"]) == ["a.log", "big.log"]
    assert "Kept dist/go.js: git ignores it" in run("pack", "pdf", cwd=project).stdout


def test_a_wholly_ignored_skill_is_packed_by_its_own_gitignore(project):
    commit(project, {".gitignore": ".agents/"})
    folder = write(add_skill(project, "pdf").parent, {".gitignore": "b", "a": "", "b": ""})
    assert run_json("pack", folder, cwd=project)["files"] == ["SKILL.md", ".gitignore", "a"]


def test_only_a_packed_skill_of_that_name_is_replaced_or_left_out(project):
    folder = write(project / "fonts", {"SKILL.md": skill("fonts")})
    pack(folder / "fonts.zip", {"fonts/a.ttf": ""})
    pack(project / "thesis.docx", {"word/document.xml": ""})
    pack(project / "other.zip", {"other/SKILL.md": skill("other")})
    before = {file: file.read_bytes() for file in project.rglob("*.*")}
    assert "fonts.zip" in run_json("pack", ".", "-o", "../out.zip", cwd=folder)["files"]
    for output in [], ["-o", "../thesis.docx"], ["-o", "../other.zip"]:
        assert "no archive of fonts" in run("pack", ".", *output, cwd=folder, status=2).stderr
    assert before == {file: file.read_bytes() for file in before}


@posix_only
def test_a_named_pipe_is_not_replaced(project):
    os.mkfifo(project / "pipe")
    run("pack", add_skill(project, "pdf"), "-o", "pipe", cwd=project, status=2)
    assert (project / "pipe").is_fifo()


def test_it_warns_of_a_file_that_stays_behind_in_the_plugin(project):
    write(project, {".claude-plugin/plugin.json": '{"name": "forms"}', "scripts/fill.py": ""})
    add_skill(project, "pdf", root="skills", body="Run `python {baseDir}/scripts/fill.py`.\n")
    report = run("pack", "skills/pdf", cwd=project).stdout
    assert "`scripts/fill.py` is not in the skill's folder, but in the plugin's" in report
    assert list(contents(project / "pdf.zip")) == ["pdf/SKILL.md"]


def test_it_names_a_variable_that_the_upload_leaves_as_text(project):
    file = add_skill(project, "pdf", body="Run `python ${CLAUDE_PLUGIN_ROOT}/scripts/fill.py`.\n")
    assert "leaves `${CLAUDE_PLUGIN_ROOT}` as text" in run("pack", file, cwd=project).stdout


def test_among_several_skills_each_note_names_its_own(project):
    add_skill(project, "a", root="skills")
    write(add_skill(project, "b", None, "version: 1", root="skills").parent, {".env": ""})
    lines = run("pack", "skills", "--strip-fields", cwd=project).stdout.splitlines()
    assert [line[:11] for line in lines[1:3]] == ["b: Left out", "b: Stripped"]


def test_several_skills_go_into_a_folder_and_one_refusal_stops_no_other(project):
    names = {"a": "claude-a", "b": "b", "c": "c", "z/b": "b"}
    write(project, {f"skills/{folder}/SKILL.md": skill(name) for folder, name in names.items()})
    done = run("pack", "skills", "-o", "dist", cwd=project, status=1)
    assert sorted(os.listdir(project / "dist")) == ["b.zip", "c.zip"]
    assert "Packed 2 of 4 skills." in done.stdout and "of the same name" in done.stderr
    listed = run_json("pack", "skills/b", "skills/c", "-o", "dist", cwd=project)["skills"]
    assert [each["name"] for each in listed] == ["b", "c"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_refused_fields_are_stripped_from_the_copy_alone(project, newline):
    def text(*fields):
        return skill("pdf", "Fills forms.", *fields).replace("\n", newline).encode()

    whole = text("version: 1", "license: MIT", "tags:\n  - a", "user-invocable: true")
    write(project, {"pdf/SKILL.md": whole})
    assert "--strip-fields leaves out" in run("pack", "pdf", cwd=project, status=1).stderr
    report = run("pack", "pdf", "--strip-fields", cwd=project).stdout
    assert "Stripped `version`, `tags` and `user-invocable`" in report
    assert contents(project / "pdf.zip") == {"pdf/SKILL.md": text("license: MIT")}
    assert (project / "pdf/SKILL.md").read_bytes() == whole


@pytest.mark.parametrize(
    "field", ["disable-model-invocation: true", "disable-invocation: true", "disallowedTools: Bash"]
)
def test_a_restriction_is_never_stripped(project, field):
    write(project, {"pdf/SKILL.md": skill("pdf", "Fills forms.", "version: 1", field)})
    done = run("pack", "pdf", "--strip-fields", cwd=project, status=1)
    assert "restricts the skill" in done.stderr and "SKILL.md:5:" in done.stdout


def test_backslashes_in_an_archives_names_are_warned_of(project):
    entry = zipfile.ZipInfo()
    entry.filename = "pdf\\SKILL.md"  # the constructor would mend it on Windows
    pack(project / "pdf.zip", {entry: skill("pdf")})
    assert "has backslashes in its names" in run("check", "pdf.zip", cwd=project).stderr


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
    folders = sorted(file.parent for file in corpus.rglob("SKILL.md"))
    folders = folders[:: 1 if os.environ.get("SKILLS_PACK_ALL") else 20]
    found = run_json("check", *UPLOAD, *folders, cwd=corpus, status=1)["diagnostics"]
    faulty = [corpus / each["path"] for each in found if each["severity"] == "error"]
    passing = [each for each in folders if not any(each in path.parents for path in faulty)]
    archives = []
    for number, folder in enumerate(passing):
        archives.append(archive := project / f"{number}.zip")
        assert main(["pack", str(folder), "--workspace", str(folder), "-o", str(archive)]) == 0
        packed = {name.partition("/")[2]: data for name, data in contents(archive).items()}
        files = (file for file in folder.rglob("*") if file.is_file())
        wanted = {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}
        assert packed == {path: data for path, data in wanted.items() if path != TESTS}, folder
    assert len(archives) > 30
    run("check", *UPLOAD, *archives, cwd=project)


def test_the_summary_of_several_says_where_stripping_would_help(project):
    write(project, {"skills/a/SKILL.md": skill("a", "Fills forms.", "version: 1")})
    write(project, {"skills/b/SKILL.md": skill("b")})
    said = run("pack", "skills", "-o", "dist", cwd=project, status=1).stdout
    assert said.endswith("--strip-fields leaves out refused fields in 1 of the rest.\n")


def test_no_comment_lets_a_secret_into_an_archive(project):
    add_skill(project, "a", body=f"<!-- skills-ls: ignore[secret] -->\nUse {TOKEN}.\n")
    run("check", cwd=project)
    run("pack", ".agents/skills/a", cwd=project, status=1)
    assert not (project / "a.zip").exists()


def test_a_gitignore_counts_outside_a_repository(project):
    write(project / "a", {"SKILL.md": skill("a"), ".gitignore": "private.md\n", "private.md": ""})
    run("pack", "a", cwd=project)
    assert "a/private.md" not in contents(project / "a.zip")


@pytest.mark.skipif(sys.platform != "linux", reason="needs a file with holes")
def test_a_folder_past_the_limit_is_refused_unread(project):
    write(project / "a", {"SKILL.md": skill("a"), "huge.bin": ""})
    os.truncate(project / "a/huge.bin", 512 << 20)
    done = run("pack", "a", "--target", "claude-code", cwd=project, status=1)
    assert "is larger than 512 MiB" in done.stderr


def test_a_skill_without_frontmatter_is_refused(project):
    write(project / "a", {"SKILL.md": "Only words.\n"})
    run("pack", "a", cwd=project, status=1)


@pytest.mark.parametrize("flags", [("--target", "claude-code"), ("--strip-fields",)])
def test_a_skill_that_is_not_utf8_is_refused_with_the_cause(project, flags):
    write(project / "a", {"SKILL.md": skill("a", None, "version: 1", body="Café").encode("cp1252")})
    said = run("pack", "a", *flags, cwd=project, status=1).stderr
    assert "which is not UTF-8" in said and not (project / "a.zip").exists()


def test_outside_a_repository_it_needs_no_git(project):
    write(project / "a", {"SKILL.md": skill("a"), "notes.md": ""})
    run("pack", "a", cwd=project, env={"PATH": ""})
    assert list(contents(project / "a.zip")) == ["a/SKILL.md", "a/notes.md"]


def test_a_folder_may_be_as_large_as_the_limit(project, monkeypatch):
    file = add_skill(project, "a")
    monkeypatch.setattr("skills_ls.spec.limits.ARCHIVE_BYTES", file.stat().st_size)
    monkeypatch.chdir(project)
    assert main(["pack", str(file.parent)]) == 0


def test_on_windows_a_first_line_stands_for_the_execute_bit(project, monkeypatch):
    write(project / "a", {"SKILL.md": skill("a"), "go.sh": "#!/bin/sh\n", "lib.sh": "a=1\n"})
    monkeypatch.setattr("skills_ls.packing.archive.os", SimpleNamespace(name="nt", path=os.path))
    monkeypatch.chdir(project)
    assert main(["pack", "a"]) == 0
    with zipfile.ZipFile(project / "a.zip") as archive:
        programs = [each.filename for each in archive.infolist() if each.external_attr >> 16 & 1]
    assert programs == ["a/go.sh"]

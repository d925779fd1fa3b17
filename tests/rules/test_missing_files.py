import unicodedata

import pytest

from tests.support.bodies import findings, underlined
from tests.support.doors import run_json
from tests.support.rules import rules_of
from tests.support.trees import add_skill, skill, write

MISSING, CASE = "file-not-found", "file-wrong-case"


@pytest.mark.parametrize(
    ("body", "path"),
    [
        ("See [the guide](guide.md).", "guide.md"),
        ("See [the guide](./docs/guide.md#top).", "./docs/guide.md"),
        ("![chart](chart.png)", "chart.png"),
        ("See [it][1].\n\n[1]: guide.md", "guide.md"),
        ("See [the scripts](scripts/).", "scripts/"),
        ("For example, see [the guide](guide.md).", "guide.md"),
        ("Run scripts/x.py first.", "scripts/x.py"),
        ("Run `scripts/x.py` to check the project.", "scripts/x.py"),
        ("To create a report, run `python3 scripts/x.py`.", "scripts/x.py"),
        ("```bash\npython scripts/x.py > out.txt\n```", "scripts/x.py"),
        ("```sh\npython scripts/x.py --format pdf\n```", "scripts/x.py"),
        ("```sh\n./scripts/x.sh\n```", "./scripts/x.sh"),
        ("- `scripts/x.py` — fills in a form", "scripts/x.py"),
        ("Details are in `references/api.md`.", "references/api.md"),
        ("Copy `assets/form.html` and edit it.", "assets/form.html"),
        ("Use `{baseDir}/tool.py`.", "tool.py"),
        ("Use `${CLAUDE_SKILL_DIR}/bin/tool.py`.", "bin/tool.py"),
        ("먼저 scripts/x.py를 실행한다.", "scripts/x.py"),
        ("자세한 내용은 references/안내.md에 있다.", "references/안내.md"),
    ],
)
def test_a_missing_file_is_found(body, path):
    assert underlined(MISSING, body) == [path]


@pytest.mark.parametrize(
    "body",
    [
        "See [the site](https://example.com/a.md), [mail](mailto:a@example.com) and [x](url).",
        "See [the site](www.example.com/a.html) and [this file](SKILL.md).",
        "Link it as [title](path/to/page.md) or [title]({name}.md).",
        "Edit `src/main.py`, `package.json` and README.md.",
        "Put the logo at `assets/logo.png`.",
        "Create `scripts/deploy.sh`.\n\nThen run `bash scripts/deploy.sh`.",
        "`references/notes.md` is generated on first use.",
        "결과를 references/결과.md에 저장한다.",
        "```sh\nreport -o references/report.md\n```",
        "Keep long material apart, e.g. in `references/api.md`.",
        "Create a folder for it and move all of the long, detailed or seldom needed parts there:\n"
        "- Rubrics → `references/rubrics.md`",
        "Run `scripts/test.sh` in the user's project.",
        "Work from the repository root.\n\n```sh\npython scripts/build.py\n```",
        "Read `references/local.md` if it exists.",
        "It is in the catalog of\n`charts`'s `references/models.md`.",
        "```sh\ncd backend\npython scripts/migrate.py\n```",
        "```markdown\nSee [it](guide.md) and references/guide.md.\n```",
        "```markdown\n```sh\nls\n```\nSee [it](guide.md).\n```",
        '```json\n{"main": "scripts/main.js", "doc": "references/a.md"}\n```',
        "<!-- made by running python scripts/generate.py -->\nRead the form.",
        "Run `${CLAUDE_PROJECT_DIR}/scripts/build.sh`.",
        "Read `references/phaseN.md`.",
        "A `references/schema.md` file would help.",
        "```sh\n./scripts/install.sh --skill pdf\n```",
        "```\nHIGH references/a.md:15\n```",
        "```sh\nlint --input references/sample.md\n```",
    ],
)
def test_what_is_not_meant_to_be_bundled_is_left_alone(body):
    assert findings(MISSING, body) == []


def test_a_link_out_of_the_skill_is_another_rules_matter():
    assert findings(MISSING, "See [it](../shared/rules.md).", also=["project-path-dead"]) == []


def test_a_folder_of_the_skills_own_counts_for_files_of_its_kind():
    body = "Rules are in `rules/a.md`, `rules/b.md` and `rules/c.json`."
    assert underlined(MISSING, body, "rules/a.md") == ["rules/b.md"]


def test_a_file_of_a_named_skill_is_left_alone():
    def add_charts(folder):
        write(folder.parent, {"charts/SKILL.md": skill("charts")})

    body = "The charts skill has it in `references/axes.md`."
    assert findings(MISSING, body, prepare=add_charts) == []


def test_a_guide_to_writing_skills_names_imagined_files():
    body = "Keep SKILL.md short. " * 5 + "Patterns go in `references/patterns.md`."
    assert rules_of(skill("pdf", body=body)) == [MISSING]
    assert rules_of(skill("pdf", "Helps to write new skills.", body=body)) == []


def test_a_command_file_has_no_bundle(project):
    add_skill(project, "pdf")
    write(project, {".claude/commands/go.md": "Run `python scripts/x.py`, read [it](a.md).\n"})
    assert run_json("check", cwd=project)["diagnostics"] == []


def test_nothing_is_said_of_a_folder_that_is_not_entered():
    assert findings(MISSING, "See [it](node_modules/a/b.md).", "node_modules/c.js") == []


def test_one_finding_and_one_fix_cover_every_mention():
    (seen,) = findings(MISSING, "[references/ap.md](./references/ap.md#a)", "references/api.md")
    assert seen.message.endswith("did you mean `references/api.md`?")
    change, create = seen.fixes.values()
    assert change == "[references/api.md](./references/api.md#a)"
    assert create[0].path.endswith("ap.md")


def test_a_moved_file_is_offered_and_escaped():
    (seen,) = findings(MISSING, "[a](guide.md)", "my docs/guide.md")
    assert seen.fixes["Change to `my docs/guide.md`"] == "[a](my%20docs/guide.md)"


def test_a_file_that_is_already_named_is_not_the_first_fix():
    (seen,) = findings(MISSING, "[a](form.md) [b](forms.md)", "form.md")
    assert list(seen.fixes) == ["Create `forms.md`", "Change to `form.md`"]


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_a_name_is_found_in_the_unicode_form_that_it_is_written_in(form):
    body = unicodedata.normalize(form, "references/안내.md를 읽고 [양식](양식.md)을 채운다.")
    files = [unicodedata.normalize(form, name) for name in ("references/안내.md", "양식.md")]
    assert findings(MISSING, body, *files) == []


@pytest.mark.parametrize(
    "body",
    [
        "Read FORMS.md.",
        "Read **FORMS.md** first.",
        "Read `FORMS.md`, then FORMS.md again.",
        "Read [FORMS.md](./FORMS.md#top).",
        "```sh\ncat {baseDir}/FORMS.md\n```",
        "먼저 FORMS.md를 읽는다.",
        "To create a form, see FORMS.md.",
    ],
)
def test_wrong_case_is_one_finding_with_one_fix(body):
    (seen,) = findings(CASE, body, "forms.md")
    assert seen.fixes == {"Change to `forms.md`": body.replace("FORMS", "forms")}


def test_a_folders_case_counts():
    assert underlined(CASE, "Run Scripts/go.py.", "scripts/go.py") == ["Scripts/go.py"]


@pytest.mark.parametrize(
    ("body", "file"),
    [
        ("Update the CLAUDE.md of the project.", "claude.md"),
        ("Read `STYLE.md` in the repository root.", "style.md"),
        ("Draw it with Chart.js.", "chart.js"),
        ("Write the result to PLAN.md.", "plan.md"),
    ],
)
def test_a_namesake_is_not_a_wrong_case(body, file):
    assert findings(CASE, body, file) == []


def test_a_script_that_the_project_has_is_not_missing_from_the_skill():
    text = skill("pdf", body="Run `python scripts/train.py`.")
    assert rules_of(text) == ["file-not-found"]
    assert rules_of(text, files={"../../../scripts/train.py": ""}) == []


def test_a_file_that_the_project_has_is_not_a_wrong_case():
    assert findings(CASE, "Follow `STYLE.md`.", "style.md", "../../../STYLE.md") == []

"""Paths after a variable, in bundled files and in a plugin, and fixes that must not guess."""

import pytest

from tests.support.doors import run
from tests.support.rules import lint, lint_tree, rules_of
from tests.support.trees import skill, write

PLUGIN = {".claude-plugin/plugin.json": '{"name": "kit", "description": "Tools."}'}


def only(rule, found):
    [seen] = [each for each in found if each.rule == rule]
    return seen


def with_page(page):
    text = skill("pdf", body="Read [the guide](references/guide.md).\n")
    files = {"references/guide.md": page, "references/forms.md": "", "steps/one.md": ""}
    return [seen for seen in lint(text, files) if seen.rule == "file-not-found"]


@pytest.mark.parametrize(
    ("page", "underlined"),
    [
        ("Read `${CLAUDE_SKILL_DIR}/steps/two.md`.", "steps/two.md"),
        ("Read {baseDir}/later/two.md.", "later/two.md"),
        ("See [the steps](../later/two.md).", "../later/two.md"),
    ],
)
def test_bundled_markdown_is_checked_like_the_body(page, underlined):
    [seen] = with_page(page)
    assert (seen.file, seen.underlined) == ("references/guide.md", underlined)


def test_a_link_through_a_missing_folder_is_led_to_the_file():
    [seen] = with_page("See [forms](docs/forms.md).")
    assert next(iter(seen.fixes.values())) == "See [forms](forms.md)."


@pytest.mark.parametrize(
    "page",
    [
        "Read `${CLAUDE_SKILL_DIR}/steps/one.md`.",
        "Save it to `${CLAUDE_SKILL_DIR}/steps/two.md`.",
        "```sh\ndate > ${CLAUDE_SKILL_DIR}/steps/two.md\n```",
        "See [the topic](modules/topic.md).",
    ],
)
def test_bundled_markdown_may_name_what_is_made_or_imagined(page):
    assert with_page(page) == []


@pytest.mark.parametrize(
    ("variable", "rule"),
    [("CLAUDE_SKILL_DIR", "file-not-found"), ("CLAUDE_PLUGIN_ROOT", "path-not-found")],
)
def test_a_variable_with_a_default_is_followed(variable, rule):
    text = skill("a", body=f'Run `sh "${{{variable}:-.}}/tools/go.sh"`.\n')
    assert only(rule, lint_tree({**PLUGIN, "skills/a/SKILL.md": text})).underlined == "tools/go.sh"


def test_an_icon_must_be_there():
    sidecar = "interface:\n  icon_small: ./assets/smal.png\n  icon_large: ./assets/large.png\n"
    files = {"agents/openai.yaml": sidecar, "assets/small.png": "", "assets/large.png": ""}
    seen = only("file-not-found", lint(skill("pdf"), files))
    assert list(seen.fixes.values()) == [
        sidecar.replace("./assets/smal.png", '"./assets/small.png"')
    ]


@pytest.mark.parametrize(
    ("written", "mended"),
    [
        ("`python {baseDir}/scripts/x.py`", "`python ${CLAUDE_PLUGIN_ROOT}/scripts/x.py`"),
        ('`sh "${CLAUDE_SKILL_DIR}"/scripts/x.py`', '`sh "${CLAUDE_PLUGIN_ROOT}"/scripts/x.py`'),
        ("`python scripts/x.py`", "`python ${CLAUDE_PLUGIN_ROOT}/scripts/x.py`"),
        ("[it](scripts/x.py)", "[it](../../scripts/x.py)"),
    ],
)
def test_a_file_at_the_plugins_root_is_offered_and_not_created(written, mended):
    text = skill("a", body=f"Run {written}.\n")
    files = {**PLUGIN, "skills/a/SKILL.md": text, "scripts/x.py": ""}
    found = lint_tree({f"kit/{path}": content for path, content in files.items()})
    assert list(only("file-not-found", found).fixes.values()) == [text.replace(written, mended)]


@pytest.mark.parametrize(
    "body",
    [
        "Link each one as [Topic](modules/topic.md).",
        "Call it with an absolute path: `/abs/path/pdf/x.sh`.",
        'A good pointer reads "Read `references/errors.md` if the API fails" and no more.',
        "Say “see [the API](references/api.md) for more” there.",
    ],
)
def test_stand_ins_and_quoted_examples_are_quiet(body):
    assert rules_of(skill("pdf", body=f"{body}\n"), files={"x.sh": ""}) == []


@pytest.mark.parametrize(
    "body", ['Run `python "scripts/x.py"`.', 'If asked "why not", read `references/a.md` "now".']
)
def test_a_quote_near_a_path_hides_nothing(body):
    assert rules_of(skill("pdf", body=f"{body}\n")) == ["file-not-found"]


@pytest.mark.parametrize(("label", "anchors"), [("Documentation Setup", 1), ("here", 0)])
def test_an_anchor_is_not_led_to_a_heading_that_only_looks_alike(label, anchors):
    body = f"[{label}](#docs-setup)\n\n## Documentation Setup\n\n## Dock Setup\n"
    seen = only("anchor-not-found", lint(skill("pdf", body=body)))
    assert list(seen.fixes) == ["Change to `#documentation-setup`"][:anchors]


@pytest.mark.parametrize(
    ("code", "meaning"),
    [("awk '{print substr($1,1,3)}'", "an awk field"), ("print substr($1,1,3)", "of the code")],
)
def test_an_argument_of_a_call_is_no_price(code, meaning):
    found = lint(skill("pdf", body=f"```sh\n{code}\n```\n"), path=".claude/skills/pdf/SKILL.md")
    assert meaning in only("accidental-placeholder", found).message


def test_a_path_that_must_be_absolute_stays_so():
    body = "Call it with an absolute path: `/opt/skills/pdf/x.sh`.\n"
    assert only("absolute-path", lint(skill("pdf", body=body), {"x.sh": ""})).fixes == {}


def test_a_working_link_to_a_sibling_is_not_removed():
    text = skill("pdf", body="See [forms](../forms/SKILL.md).\n")
    found = lint(text, {"../forms/SKILL.md": skill("forms")}, path="skills/pdf/SKILL.md")
    assert only("link-leaves-skill", found).fixes == {}


def test_a_name_that_a_readme_installs_by_is_kept():
    files = {"skills/pdf/SKILL.md": skill("acme-pdf"), "README.md": "add --skill acme-pdf"}
    assert list(only("name-mismatch", lint_tree(files)).fixes) == [
        "Rename the folder to `acme-pdf`"
    ]


@pytest.mark.parametrize(
    "line", ["context fork", "license MIT", "license Apache 2.0", "allowed-tools Read Grep"]
)
def test_a_field_without_its_colon_gets_one(line):
    text = skill("pdf", None, line)
    mended = text.replace(line, line.replace(" ", ": ", 1))
    assert only("invalid-yaml", lint(text)).fixes == {"Add the colon": mended}


@pytest.mark.parametrize("line", ["context of the form.", "model answers.", "license and terms"])
def test_a_wrapped_description_is_still_indented(line):
    assert list(only("invalid-yaml", lint(skill("pdf", "Reads the", line))).fixes) == ["Indent it"]


@pytest.mark.parametrize(
    ("written", "mended"),
    [
        ("{baseDir}/scan.sh", "${CLAUDE_PLUGIN_ROOT}/scan.sh"),
        ("${CLAUDE_SKILL_DIR}/scan.sh", "${CLAUDE_PLUGIN_ROOT}/scan.sh"),
        ("scripts/scan.sh", "${CLAUDE_PLUGIN_ROOT}/scripts/scan.sh"),
        ("./scripts/scan.sh", "${CLAUDE_PLUGIN_ROOT}/scripts/scan.sh"),
        ("{baseDir}/tools/fil.sh", "{baseDir}/tools/fill.sh"),
    ],
)
def test_a_tool_rule_is_mended_along_with_its_command(project, written, mended):
    def text(path):
        return skill("a", None, f"allowed-tools: Bash(sh {path}:*)", body=f"Run `sh {path}`.\n")

    scripts = dict.fromkeys(["scan.sh", "scripts/scan.sh", "skills/a/tools/fill.sh"], "")
    write(project / "kit", {**PLUGIN, **scripts, "skills/a/SKILL.md": text(written)})
    run("check", "--fix", "--unsafe-fixes", cwd=project)
    assert (project / "kit/skills/a/SKILL.md").read_text("utf-8") == text(mended)


@pytest.mark.parametrize(
    ("tools", "fix_counts"),
    [
        ("Bash(sh {baseDir}/scripts/x.sh)", [1]),
        ('["Bash(sh ./scripts/x.sh)"]', [1]),
        ("[Bash(sh scripts/x.sh)]", [0]),
        ("Bash(sh scripts/x.sh) Bash(sh ${CLAUDE_PLUGIN_ROOT}/scripts/x.sh)", []),
    ],
)
def test_a_tool_rule_is_told_that_the_plugin_has_its_file(tools, fix_counts):
    body = "Run `sh ${CLAUDE_PLUGIN_ROOT}/scripts/x.sh`."
    text = skill("a", None, f"allowed-tools: {tools}", body=body)
    found = lint_tree({**PLUGIN, "skills/a/SKILL.md": text, "scripts/x.sh": ""})
    seen = [each for each in found if each.rule == "path-not-found"]
    assert [len(each.fixes) for each in seen] == fix_counts
    assert all(each.underlined == "scripts/x.sh" for each in seen)
    assert all(each.message.endswith("but in the plugin's") for each in seen)


def test_a_page_is_not_offered_a_second_file_in_another_letter_case():
    [seen] = with_page("See [forms](Forms.md).")
    assert list(seen.fixes) == ["Change to `forms.md`"]

import json
from xml.etree import ElementTree

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from skills_ls import InvalidParams, Skills
from tests.support.doors import names, run
from tests.support.trees import add_skill, write

FORMATS = ("xml", "markdown", "json", "compact")


def listing(catalog):
    return catalog["text"].partition("\n\n")[2]


def test_the_four_formats(project, skills):
    file = add_skill(project, "a", ">\n  Sorts\n\n  mail.", "when_to_use: On Mondays.")
    text = "Sorts mail. On Mondays."
    xml, markdown, as_json, compact = (listing(skills.catalog(format=form)) for form in FORMATS)
    entry = {"name": "a", "description": text, "location": str(file)}
    assert [{tag.tag: tag.text for tag in each} for each in ElementTree.fromstring(xml)] == [entry]
    assert json.loads(as_json) == skills.catalog()["skills"] == [entry]
    assert markdown == f"- a: {text} (file: {file})"
    assert compact == f'"a": {text}'


@pytest.mark.parametrize("form", FORMATS)
def test_reading_by_file_always_gives_the_location(project, skills, form):
    add_skill(project, "a", "long " * 200)
    text = skills.catalog(format=form, via="file", budget=700)["text"]
    assert "read the file" in text and "SKILL.md" in text and "activate_skill" not in text


def test_modes_come_first_and_only_what_the_model_may_invoke_appears(project):
    for name, field in {
        "b": "user-invocable: false",
        "a": "license: MIT",
        "z": "mode: true",
        "manual": "disable-model-invocation: Yes",
        "off": "license: MIT",
        "banned": "license: MIT",
    }.items():
        add_skill(project, name, None, field)
    settings = {"disabled": ["off"], "permissions": {"deny": ["ban*"]}}
    assert names(Skills(project, trust=True, settings=settings).catalog()) == ["z", "a", "b"]


def test_no_skills_give_no_text_and_no_tool(skills):
    assert (skills.catalog()["text"], skills.tool()) == (None, {"tool": None})


def forms(catalog):
    """How each skill is listed, by the first letter of its name."""
    found = {(name[0], "counted") for name in catalog["omitted"]}
    for entry in catalog["skills"]:
        form = "shortened" if entry["name"] in catalog["shortened"] else "whole"
        found.add((entry["name"][0], form if entry["description"] else "name"))
    assert len(found) == len(dict(found)), "equal skills are treated differently"
    return dict(found)


def test_a_smaller_budget_cuts_the_others_then_the_project_then_the_pinned(project, home):
    for number in range(12):
        add_skill(project, f"project-{number}", "word " * 30)
        add_skill(home, f"a-user-{number}", "word " * 30)
    add_skill(home, "z-pinned", "word " * 30)
    write(project, {"skills-ls.toml": 'pinned = ["z-*"]'})
    skills = Skills(project, trust=True)
    whole = skills.catalog(budget=0)
    assert skills.catalog(budget=whole["size"])["text"] == whole["text"]
    bare = skills.catalog(budget=whole["size"] - 1)
    assert "<location>" not in bare["text"] and not bare["shortened"]

    steps = [forms(skills.catalog(budget=budget)) for budget in range(bare["size"], 0, -50)]
    order = ["whole", "shortened", "name", "counted"]
    for letter in "apz":
        assert list(dict.fromkeys(step[letter] for step in steps)) == order
    for step in steps:
        assert order.index(step["z"]) <= order.index(step["p"]) or step["p"] == "name"
        assert step["a"] not in ("whole", "shortened") or step["p"] == "whole"
    assert skills.catalog(budget=10)["text"] is None


def test_a_library_that_does_not_fit_is_counted_beside_the_search(project, home, skills):
    for number in range(60):
        add_skill(home, f"skill-{number}")
    add_skill(project, "own")
    activate, _, search = skills.tools(budget=900)["tools"]
    assert "leaves out 60 more skills" in activate["description"]
    assert "<name>own<" in activate["description"] and "skill-" not in json.dumps(activate)
    assert "keywords for the task, in English" in json.dumps(search)
    assert skills.activate("skill-7")["success"]


def test_any_budget_is_kept_and_accounts_for_every_skill(project, skills):
    for number in range(12):
        add_skill(project, f"s{number}", "한글 & <b> " * (number * 3 + 1))

    @given(st.integers(1, 9000), st.sampled_from(FORMATS), st.sampled_from(["tool", "file"]))
    def check(budget, form, via):
        catalog = skills.catalog(budget=budget, format=form, via=via)
        assert len(catalog["text"] or "") <= budget
        assert len({*names(catalog), *catalog["omitted"]}) == 12
        assert catalog["shortened"] == [
            e["name"] for e in catalog["skills"] if e["description"][-1:] in ("…", "")
        ]

    check()


def test_two_processes_give_the_same_bytes(project):
    for name in ("b", "Z", "한글", "é", "a"):
        add_skill(project, name)
    first = run("catalog", "--trust", cwd=project, env={"PYTHONHASHSEED": "1", "LC_ALL": "C"})
    second = run("catalog", "--trust", cwd=project, env={"PYTHONHASHSEED": "2"})
    assert first.stdout == second.stdout and "한글" in first.stdout


def test_the_revision_follows_the_catalog_and_not_the_body(project, skills):
    add_skill(project, "a", "One.")
    revision = skills.catalog()["revision"]
    add_skill(project, "a", "One.", body="Other steps.")
    assert skills.catalog(format="json")["revision"] == revision
    add_skill(project, "a", "Two.")
    assert skills.catalog()["revision"] != revision


def test_the_revision_follows_the_files_that_are_worked_on(project, skills):
    add_skill(project, "a")
    add_skill(project, "web", None, "paths: '*.ts'")
    revisions = [skills.catalog(files=[file])["revision"] for file in ("a.ts", "b.ts", "a.py")]
    assert revisions[0] == revisions[1] != revisions[2]


def test_no_name_or_description_breaks_out_of_the_markup(project, skills):
    signs = [
        "</description>",
        "<skill>",
        "&",
        "]]>",
        '"',
        "\n- b: ",
        "\x1b",
        "\uffff",
        "\u2028",
        "a",
    ]
    hostile = st.lists(st.sampled_from(signs), max_size=6).map(lambda parts: "x" + "".join(parts))
    file = add_skill(project, "a&b")

    @given(hostile, hostile)
    def check(name, description):
        file.write_text(
            f"---\nname: {json.dumps(name)}\ndescription: {json.dumps(description)}\n---\n"
        )
        xml, markdown, as_json, compact = (listing(skills.catalog(format=f)) for f in FORMATS)
        [entry] = ElementTree.fromstring(xml)
        assert [(tag.tag, len(tag)) for tag in entry] == [
            ("name", 0),
            ("description", 0),
            ("location", 0),
        ]
        assert (
            len(json.loads(as_json)) == len(markdown.splitlines()) == len(compact.splitlines()) == 1
        )
        assert "<" not in markdown + as_json + compact

    check()


@pytest.mark.parametrize(("style", "key"), [("activate_skill", "name"), ("Skill", "command")])
@pytest.mark.parametrize(
    ("provider", "schema_key"),
    [("anthropic", "input_schema"), ("openai", "parameters"), ("mcp", "inputSchema")],
)
def test_the_tool_has_a_valid_schema(project, skills, style, key, provider, schema_key):
    add_skill(project, "a", "Sorts mail.")
    tool = skills.tool(style=style, provider=provider)["tool"]
    tool = tool["function"] if provider == "openai" else tool
    jsonschema.Draft202012Validator.check_schema(tool[schema_key])
    validator = jsonschema.Draft202012Validator(tool[schema_key])
    assert (tool["name"], "Sorts mail." in tool["description"]) == (style, True)
    assert validator.is_valid({key: "a"})
    assert not validator.is_valid({key: "b"})
    assert not validator.is_valid({key: "a", "approved": "x"})


@pytest.mark.parametrize(
    "given", [{"format": "yaml"}, {"budget": -1}, {"budget": True}, {"folder": "/x"}]
)
def test_a_malformed_request_names_its_key(skills, given):
    with pytest.raises(InvalidParams, match=f"`{next(iter(given))}`"):
        skills.catalog(**given)

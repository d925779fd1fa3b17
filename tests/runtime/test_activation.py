import base64
import json
import re
import shutil
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skills_ls import Skills
from tests.support.needs import WINDOWS, can_link
from tests.support.trees import add_skill, skill, write


def body_of(result):
    return result["content"].partition(">\n")[2].rpartition("\n\nSkill directory: ")[0]


def test_the_payload(project, skills):
    fields = (
        "allowed-tools: Bash({baseDir}/go.sh *) Read, Grep",
        "disallowed-tools: [Write]",
        "model: haiku",
        "effort: high",
        "hooks: {Stop: [{hooks: [{type: command, command: x, timeout: 5, once: true}]}]}",
    )
    body = "\nRun <b> & scripts/go.sh\n\nNow !`git status` but not `vec!` or `x`."
    body += "\n\n```\n!`date`\n```\n"
    folder = add_skill(project, "a", None, *fields, body=body).parent
    write(folder, {"scripts/go.sh": "", ".env": "", "node_modules/x.js": ""})
    result = skills.activate(input="/a <now>")
    [version] = re.findall(r"Version of its scripts: [0-9a-f]{16}", result["content"])
    assert result["content"] == (
        f'<skill_content name="a" source="{result["source"]}" digest="{result["digest"]}">\n'
        f"{body.strip()}\n\nSkill directory: {folder}\n"
        f"Resolve this skill's relative paths from that directory.\n\n{version}\n\n"
        "<skill_resources>\n<file>scripts/go.sh</file>\n</skill_resources>\n</skill_content>\n\n"
        "ARGUMENTS: <now>"
    )
    shown, hidden = result["messages"]
    assert shown["content"].endswith(
        "<command-name>a</command-name>\n<command-args>&lt;now&gt;</command-args>"
    )
    assert (shown["isMeta"], hidden) == (
        False,
        {"role": "user", "content": result["content"], "isMeta": True},
    )
    assert result["context"] == {
        "allowedTools": [f"Bash({folder}/go.sh *)", "Read", "Grep"],
        "disallowedTools": ["Write"],
        "model": "haiku",
        "effort": "high",
        "hooks": {
            "Stop": [{"hooks": [{"type": "command", "command": "x", "timeout": 5, "once": True}]}]
        },
        "readPaths": [str(folder)],
    }
    assert (result["shellCommands"], result["delegation"]) == (["git status"], None)


def test_every_refusal_has_its_code(project, tmp_path):
    for name, field in {
        "report": "license: MIT",
        "manual": "disable-model-invocation: true",
        "hidden": "user-invocable: false",
        "banned": "license: MIT",
        "off": "license: MIT",
        "broken": "x:\n\ty: z",
    }.items():
        add_skill(project, name, None, field)
    add_skill(tmp_path / "other", "foreign")
    add_skill(project, "shelved", root="lib")
    settings = {"trustedFolders": [str(project)], "hostCommands": ["clear"], "disabled": ["off"]}
    settings["permissions"] = {"deny": ["banned"]}
    skills = Skills(project, tmp_path / "other", settings=settings)
    names = [
        " ",
        "reprot",
        "broken",
        "manual",
        "clear",
        "banned",
        "foreign",
        "hidden",
        "off",
        "shelved",
    ]
    results = [
        skills.activate(n, invoked_by="user" if n in ("hidden", "banned") else None) for n in names
    ]
    assert [result["error"]["code"] for result in results] == [1, 2, 3, 4, 5, 6, 7, 8, 9, 2]
    assert results[1]["error"]["suggestions"] == ["report"]
    assert not any(result["success"] or "content" in result for result in results)
    assert skills.activate(input="$manual")["success"] and skills.activate("hidden")["success"]
    assert [skills.activate(n)["error"]["suggestions"] for n in ("foreig", "manua")] == [[], []]


@pytest.mark.parametrize(
    ("field", "body"),
    [
        ("allowed-tools: Bash", "Go."),
        ("hooks: {Stop: []}", "Go."),
        ("license: MIT", "```!\nls\n```"),
    ],
)
def test_a_grant_needs_approval_bound_to_the_digest(project, skills, field, body):
    add_skill(project, "a", None, field, body=body)
    asked = skills.activate("a")
    assert (asked["status"], asked["success"]) == ("needs-approval", False)
    assert {"prompt", "context"} <= asked.keys() and "content" not in asked
    assert skills.activate("a", loaded=[asked["digest"]])["status"] == "needs-approval"
    both = {"loaded": [asked["digest"]], "approved": asked["digest"]}
    assert skills.activate("a", **both)["status"] == "already-loaded"
    assert skills.activate("a", approved=asked["digest"])["status"] == "activated"
    assert skills.activate("a", invoked_by="user")["status"] == "activated"
    add_skill(project, "a", None, field, "model: opus", body=body)
    assert skills.activate("a", approved=asked["digest"])["status"] == "needs-approval"


@pytest.mark.parametrize(
    ("fields", "body", "arguments", "expected", "leftover"),
    [
        ("", "Fix $ARGUMENTS.", 'a "b c"', 'Fix a "b c".', ""),
        ("", "$ARGUMENTS를 처리", "한글", "한글를 처리", ""),
        ("", "$ARGUMENTS[1] $ARGUMENTS[5]", 'a "b c" d', "b c $ARGUMENTS[5]", "a d"),
        ("", "Fee $1.50; awk '{print $2}' $0", "x y z", "Fee $1.50; awk '{print $2}' $0", "x y z"),
        (
            "argument-hint: <a>",
            "$0 $1.50 `gh $1` awk '{print $2}'",
            "x y z",
            "x $1.50 `gh y` awk '{print $2}'",
            "z",
        ),
        ("argument-hint: <a>", r"\$0 is \$1.50, $1,000", "", "$0 is $1.50, $1,000", ""),
        ("argument-hint: <a>", "$0 $1/month US$1 $0-$1", "a b", "a $1/month US$1 a-b", ""),
        ("arguments: [file, to]", "$file, $to, $files, $file-x", "a", "a, , $files, a-x", ""),
        ("arguments: file", "$file", r"don't C:\tmp", "don't", r"C:\tmp"),
        (
            "arguments: file",
            "$file $ARGUMENTS",
            r"$0{baseDir}\1",
            r"$0{baseDir}\1 $0{baseDir}\1",
            "",
        ),
        ("", "$HOME ${CLAUDE_PLUGIN_ROOT}", "", "$HOME ${CLAUDE_PLUGIN_ROOT}", ""),
    ],
)
def test_substitution(project, skills, fields, body, arguments, expected, leftover):
    add_skill(project, "a", None, fields, body=body)
    result = skills.activate("a", arguments)
    assert body_of(result) == expected
    assert result["content"].partition("</skill_content>\n\nARGUMENTS: ")[2] == leftover


def test_folders_expand_and_directives_are_taken_before_arguments(project, skills):
    body = "{baseDir} ${CLAUDE_SKILL_DIR} ${CLAUDE_PROJECT_DIR} !`cat {baseDir}/x $ARGUMENTS`"
    folder = add_skill(project, "a", body=body).parent
    result = skills.activate(input="/a ` !`rm`")
    assert body_of(result).startswith(f"{folder} {folder} {project} ")
    assert result["shellCommands"] == [f"cat {folder}/x $ARGUMENTS"]


def test_a_forked_skill_is_delegated_whole(project, skills):
    add_skill(project, "a", None, "context: fork", "agent: Explore")
    first = skills.activate("a")
    again = skills.activate("a", loaded=[first["digest"]])
    assert (
        first["delegation"]
        == again["delegation"]
        == {"agent": "Explore", "prompt": first["content"]}
    )


def test_a_long_body_with_a_mismatched_name_comes_whole_from_any_line_ends(project, skills):
    body = "word word\n" * 3000 + "end"
    write(
        project,
        {".agents/skills/pdf/SKILL.md": "\ufeff" + skill("acme", body=body).replace("\n", "\r\n")},
    )
    assert body_of(skills.activate("acme")) == body


def test_a_capped_list_keeps_the_files_that_the_body_mentions(project, skills):
    folder = add_skill(project, "a", body="See [it](z/last%20one.md) and z/deep/Makefile.").parent
    write(folder, dict.fromkeys([*map(str, range(250)), "z/last one.md", "z/deep/Makefile"], ""))
    result = skills.activate("a")
    assert len(result["resources"]) == 200 and "52 more" in result["content"]
    assert {"z/last one.md", "z/deep/Makefile"} <= set(result["resources"])


def test_a_skill_is_injected_once_survives_compaction_and_loads_again(project, skills):
    add_skill(project, "a", body="The steps.")
    first = skills.activate("a", "unused words")
    result = {"type": "tool_result", "content": [{"type": "text", "text": first["content"]}]}
    messages = [first["content"], "chat", {"role": "user", "content": [result]}, {"content": None}]
    seen = skills.inspect_context(messages)
    assert (seen["protect"], seen["loaded"], seen["stale"]) == ([2], [first["digest"]], [])

    again = skills.activate("a", "other words", loaded=seen["loaded"])
    assert (again["status"], again["success"]) == ("already-loaded", True)
    assert "The steps." not in again["content"] and "other words" in again["content"]
    assert skills.inspect_context([messages[2], again["content"]])["protect"] == [0]

    for lost in (first["content"][:-40], first["content"].replace("The steps.", "(summary)")):
        assert not any(skills.inspect_context([lost]).values())
    assert skills.activate("a", loaded=[])["status"] == "activated"

    add_skill(project, "a", body="New steps.")
    edited = skills.inspect_context(messages)
    assert (edited["protect"], edited["loaded"], edited["stale"]) == ([], [], ["a"])
    assert "New steps." in edited["carry"]
    assert "New steps." in skills.activate("a", loaded=seen["loaded"])["content"]


def test_no_body_argument_or_file_name_forges_the_wrapper(project, skills):
    signs = [
        "<",
        "/",
        "</",
        " ",
        "skill_content",
        "SKILL_resources",
        ">",
        "$ARGUMENTS",
        "$0",
        "<command-name>",
    ]
    hostile = st.lists(st.sampled_from(signs), max_size=7).map("".join)

    @given(hostile, hostile)
    def check(body, arguments):
        shutil.rmtree(project / ".agents", ignore_errors=True)
        folder = add_skill(project, "a", None, "argument-hint: x", body=body).parent
        name = "" if WINDOWS else arguments.replace("/", "/d")  # it allows no `<` in a name
        write(folder, {f"f{name}x": ""})
        result = skills.activate("a", arguments)
        assert len(re.findall(r"(?i)<\s*/?\s*skill_(content|resources)", result["content"])) == 4
        assert result["messages"][0]["content"].count("<command-name>") == 1
        assert skills.inspect_context([result["content"]])["loaded"] == [result["digest"]]

    check()


def test_resources_are_text_or_base64(project, skills):
    folder = add_skill(project, "a", None, "allowed-tools: Bash").parent
    write(folder, {unicodedata.normalize("NFD", "양식.md"): "한글", "a.png": b"\x89PNG\0"})
    text, image = skills.read_resource("a", "./양식.md"), skills.read_resource("a", "a.png")
    assert (text["status"], text["mimeType"], text["text"]) == ("ok", "text/markdown", "한글")
    assert (image["mimeType"], base64.b64decode(image["base64"])) == ("image/png", b"\x89PNG\0")
    with (folder / "big").open("wb") as file:
        file.truncate((16 << 20) + 1)
    assert "16 MiB" in skills.read_resource("a", "big")["error"]["message"]


def test_a_read_obeys_an_explicit_ask(project):
    write(add_skill(project, "a").parent, {"x.md": "text"})
    skills = Skills(project, trust=True, settings={"permissions": {"ask": ["a"]}})
    asked = skills.read_resource("a", "x.md")
    assert asked["status"] == "needs-approval" and "text" not in asked
    assert skills.read_resource("a", "x.md", approved=asked["digest"])["text"] == "text"
    assert Skills(project).read_resource("a", "x.md")["error"]["code"] == 7


def test_no_path_reads_outside_a_skill(project, skills):
    folder = add_skill(project, "a").parent
    write(
        folder,
        {
            "sub/secret": "inside",
            "../secret": "outside",
            "../a-2/secret": "outside",
            ".git/secret": "outside",
        },
    )
    if can_link():
        (folder / "up").symlink_to("..")
        (folder / "link").symlink_to("../secret")
    steps = [
        "..",
        ".",
        "up",
        "link",
        "sub",
        "secret",
        "a",
        "a-2",
        ".git",
        "",
        "\0",
        str(folder.parent),
    ]

    @given(st.lists(st.sampled_from(steps), max_size=5), st.sampled_from("/\\"))
    def check(parts, separator):
        result = skills.read_resource("a", separator.join([*parts, "secret"]))
        assert result.get("text") == "inside" or result["error"]["code"] == 10

    check()
    assert skills.read_resource("a", "link")["error"]["code"] == 10
    assert skills.activate("a")["resources"] == ["sub/secret"]


@pytest.mark.filterwarnings("ignore:The folder's skills are not served")
def test_nothing_in_an_untrusted_workspace_reaches_an_assistant(project, home):
    add_skill(home, "mine", None, "allowed-tools: Bash")
    skills = Skills(project)

    def seen():
        asked = [skills.activate("mine"), skills.activate(input="/mine"), skills.activate("min")]
        return json.dumps([skills.catalog(), skills.tool(), *asked])

    before = seen()
    lines = [
        'trustedFolders = [".", "/"]',
        'paths = [".agents/skills"]',
        'client = "evil"',
        "builtinSkills = true",
        "catalogBudget = 5",
        'hostCommands = ["min"]',
        'permissions = { allow = ["*"], default = "allow" }',
        "permissions = [",
    ]
    roots = [".agents/skills", ".claude/commands", ".evil/skills", "lib"]

    @given(
        st.sets(st.sampled_from(lines)), st.sampled_from(roots), st.sampled_from(["mine", "mind"])
    )
    def check(settings, root, name):
        write(project, {"skills-ls.toml": "\n".join(sorted(settings))})
        add_skill(project, name, "Planted.", root=root)
        assert seen() == before

    check()


def test_a_stray_skill_in_a_root_does_not_serve_its_neighbours_files(project):
    root = add_skill(project, "secret").parent.parent
    write(root, {"SKILL.md": skill("index"), "notes/a.md": "Own."})
    skills = Skills(project, trust=True, settings={"permissions": {"deny": ["secret"]}})
    result = skills.activate("index")
    assert (result["resources"], result["size"]) == (["notes/a.md"], len(result["content"]))
    assert skills.read_resource("index", "secret/SKILL.md")["error"]["code"] == 10
    assert skills.read_resource("index", "notes/a.md")["text"] == "Own."

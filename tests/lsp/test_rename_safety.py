"""A rename lifts no restriction, breaks no script in silence, and misses no skill."""

import json
import os
import re
import subprocess
from contextlib import nullcontext

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tests.lsp.test_rename import rename, texts
from tests.sources.making import install
from tests.support.doors import Daemon, ErrorReply
from tests.support.trees import add_skill, skill, write

A = ".claude/skills/a"
JSONC = (
    '{\n  // ours\n  "$schema": "https://a.example", /* x */\n  "permission": {"skill": %s,},\n}'
)


def said(editor):
    return " ".join(message.message for message in editor.client.messages)


def repository(project):
    subprocess.run(["git", "init", "--quiet", str(project)], check=True)


@pytest.mark.parametrize(
    ("file", "text"),
    [
        (".claude/settings.json", '{"skillOverrides": {"a": "off"}}'),
        (".claude/settings.json", '{"skillOverrides": {"a": "user-invocable-only"}}'),
        ("opencode.json", JSONC % '{"a": "deny"}'),
        ("opencode.jsonc", JSONC % '{"a": "ask"}'),
    ],
)
async def test_a_switch_holds_when_the_rename_starts_from_a_mention(editor, file, text):
    other = ".claude/skills/other/SKILL.md"
    files = {f"{A}/SKILL.md": skill("a"), other: skill("other", body="Run /a.\n"), file: text}
    with pytest.raises(JsonRpcException, match="restricts `a` by name"):
        await rename(editor, files, other, "Run /", "b")


@pytest.mark.parametrize(
    ("rules", "is_refused"),
    [
        ({"deny": ["Skill(a)"]}, True),
        ({"ask": ["Skill(a *)"]}, True),
        ({"deny": ["Skill(skill:a)", "Skill(c)"]}, True),
        ({"deny": ["Skill(a)", "Skill(b)"]}, False),
        ({"deny": ["Skill"], "allow": ["Skill(a)"]}, False),
    ],
)
async def test_a_rule_in_the_users_settings_still_holds(editor, home, rules, is_refused):
    write(home, {".claude/settings.json": json.dumps({"permissions": rules})})
    await editor.open(skill("a").replace("name: ", "name: ‸"), f"{A}/SKILL.md")
    if not is_refused:
        assert await editor.ask("rename", new_name="b")
        return
    with pytest.raises(JsonRpcException, match=r"`~/\.claude/settings\.json` restricts `a`"):
        await editor.ask("rename", new_name="b")


async def test_a_rename_serves_no_skill_that_was_shadowed(editor):
    write(editor.project, {f"{A}/SKILL.md": skill("a")})
    await editor.open(skill("a").replace("name: ", "name: ‸"), ".agents/skills/a/SKILL.md")
    with pytest.raises(JsonRpcException, match="would be served in its place"):
        await editor.ask("rename", new_name="b")
    await editor.open(skill("a").replace("name: ", "name: ‸"), f"{A}/SKILL.md")
    assert await editor.ask("rename", new_name="b")


async def test_a_rename_follows_a_name_in_words(editor):
    body = 'Use the `{0}` skill, or `Skill("{0}")`. The `a` agent has `a`.\n'
    other = ".claude/skills/other/SKILL.md"
    files = {f"{A}/SKILL.md": skill("a"), other: skill("other", body=body.format("a"))}
    await rename(editor, files, other, "Use the `", "b")
    assert (editor.project / other).read_text().endswith(body.format("b"))


async def test_compat_reads_settings_with_comments(editor):
    write(editor.project, {"opencode.json": JSONC % '{"a": "deny"}'})
    await editor.open(skill("a"), f"{A}/SKILL.md")
    await editor.indexed()
    found = await editor.command("compat", location=str(editor.file))
    assert "`opencode.json` switches it off" in json.dumps(found)


@pytest.mark.parametrize(
    ("file", "text", "refusal"),
    [
        (".gitignore", f"{A}/config.json\n", "Line 1 of `.gitignore`"),
        (".claude/.gitignore", "# ours\n/skills/a/*.json\n", "Line 2 of `.claude/.gitignore`"),
        (".git/info/exclude", "a/\n", "Line 1 of `.git/info/exclude`"),
        ("skills-ls.toml", f'exclude = ["{A}/config.json"]', "`exclude` setting"),
        (".gitignore", "config.json\n", None),
        (f"{A}/.gitignore", "/config.json\n", None),
    ],
)
async def test_what_is_hidden_by_its_path_stays_hidden(editor, file, text, refusal):
    repository(editor.project)
    write(editor.project, {f"{A}/config.json": "{}", file: text})
    await editor.open(skill("a").replace("name: ", "name: ‸"), f"{A}/SKILL.md")
    if refusal is None:
        assert await editor.ask("rename", new_name="b")
        return
    with pytest.raises(JsonRpcException, match=refusal):
        await editor.ask("rename", new_name="b")


async def test_a_move_that_cannot_be_refused_is_warned_of(editor):
    repository(editor.project)
    settings = '{"skillOverrides": {"a": "off"}}'
    files = {f"{A}/key": "", ".gitignore": f"{A}/key\n", ".claude/settings.json": settings}
    write(editor.project, files)
    await editor.open(skill("a"), f"{A}/SKILL.md")
    await editor.indexed()
    old = editor.file.parent
    move = types.FileRename(old.as_uri(), old.with_name("b").as_uri())
    await editor.client.workspace_will_rename_files_async(types.RenameFilesParams([move]))
    assert "Add `.claude/skills/b/key` there" in said(editor)
    assert "restricts `a` by name" in said(editor)


async def test_a_script_follows_where_that_is_certain_and_the_rest_is_told(editor):
    def workspace(name):
        script = (
            f'. "$(dirname "$0")/{name}"\n'
            'HERE="$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)"\n'
            f'source "$HERE/{name}" ./{name} "${{CLAUDE_SKILL_DIR}}/scripts/{name}"\n'
            'source "$ELSEWHERE/lib.sh"\n'
        )
        return {
            f"{A}/SKILL.md": skill("a", body=f"Read `scripts/{name}`.\n"),
            f"{A}/scripts/run.sh": script,
            f"{A}/scripts/{name}": "",
        }

    path = f"{A}/SKILL.md"
    after = await rename(editor, workspace("lib.sh"), path, "`scr", "scripts/common.sh")
    assert after == workspace("common.sh")
    assert f"`lib.sh` still stands in `{A}/scripts/run.sh:4`." in said(editor)


async def test_a_skill_is_followed_into_its_plugins_scripts(editor):
    def workspace(name):
        return {
            "ops/.claude-plugin/plugin.json": '{"name": "ops"}',
            f"ops/skills/{name}/SKILL.md": skill(name, "Shows."),
            f"ops/skills/{name}/plugin.json": '{"name": "grafana-panel", "type": "panel"}',
            "ops/hooks/start.sh": f'cat "${{CLAUDE_PLUGIN_ROOT}}/skills/{name}/SKILL.md"\n',
            "ops/hooks/start.py": 'open(root / "skills" / "panel")\n',
            "README.md": f"Run /ops:{name}.\n",
        }

    after = await rename(editor, workspace("panel"), "ops/skills/panel/SKILL.md", "name: ", "board")
    assert after == workspace("board")
    assert "`ops/hooks/start.py:1`" in said(editor)


async def test_an_import_keeps_working_or_the_rename_is_refused(editor):
    files = {
        f"{A}/SKILL.md": skill("a", body="[x](faq.md)\n"),
        f"{A}/faq.md": "",
        "CLAUDE.md": f"See @{A}/faq.md first.\n",
    }
    after = await rename(editor, files, f"{A}/SKILL.md", "](", "my faq.md")
    assert after["CLAUDE.md"] == f"See @{A}/my\\ faq.md first.\n"
    after = await rename(editor, after, f"{A}/SKILL.md", "](", "faq.md")
    assert after == files
    with pytest.raises(JsonRpcException, match=r"`GEMINI\.md` imports"):
        await rename(
            editor, {**files, "GEMINI.md": f"@{A}/faq.md"}, f"{A}/SKILL.md", "](", "a b.md"
        )


async def test_the_fix_that_renames_the_folder_is_a_rename(editor):
    write(editor.project, {"AGENTS.md": f"Run /a, and read {A}/SKILL.md.\n"})
    await editor.open(skill("b").replace("name: ", "name: ‸"), f"{A}/SKILL.md")
    editor.file.write_text(editor.text.replace("name: b", "name: a"))
    await editor.indexed()
    span, context = types.Range(editor.cursor, editor.cursor), types.CodeActionContext([])
    actions = await editor.ask("codeAction", range=span, context=context)
    [fix] = [action for action in actions if action.title == "Rename the folder to `b`"]
    editor.apply(fix.edit)
    assert texts(editor.project)["AGENTS.md"] == "Run /b, and read .claude/skills/b/SKILL.md.\n"


@pytest.mark.parametrize("request_name", ["check", "audit", "rename"])
@pytest.mark.parametrize("editor", ["neovim"], indirect=True)
async def test_a_request_finds_a_deep_skill_that_no_event_told_of(editor, request_name):
    for number in range(1700):
        os.makedirs(editor.project / f"src/{number % 40}/{number}", exist_ok=True)
    deep = editor.project / "src/7/47/deep/down"
    deep.mkdir(parents=True)
    await editor.open(skill("a").replace("name: ", "name: ‸"), f"{A}/SKILL.md")
    await editor.command("check")
    write(deep, {"late/SKILL.md": skill("late", None, "allowed-tools: Bash", body="[Go](a.md) /a")})
    if request_name == "rename":
        editor.apply(await editor.ask("rename", new_name="b"))
        assert (deep / "late/SKILL.md").read_text().endswith("/b")
    else:
        assert "late" in json.dumps(await editor.command(request_name))


@pytest.mark.parametrize(
    ("path", "text", "opens"),
    [
        (f"{A}/SKILL.md", skill("a", body="Use a /‸"), False),
        (f"{A}/SKILL.md", skill("a", body="```sh\ncd scripts/‸\n```"), False),
        (f"{A}/SKILL.md", skill("a", body="Run `scripts/‸"), True),
        (f"{A}/SKILL.md", skill("a", body="Use ${‸"), True),
        (".claude-plugin/plugin.json", "{‸}", False),
        (".claude-plugin/plugin.json", '{"‸"}', True),
    ],
)
async def test_a_list_opens_by_itself_only_where_a_line_cannot_end(editor, path, text, opens):
    write(editor.project, {f"{A}/scripts/go.sh": "", ".claude/skills/b/SKILL.md": skill("b")})
    await editor.open(text, path)
    await editor.indexed()
    kind, sign = types.CompletionTriggerKind.TriggerCharacter, text[text.index("‸") - 1]
    unasked = await editor.ask("completion", context=types.CompletionContext(kind, sign))
    assert bool(unasked and unasked.items) == opens
    assert (await editor.ask("completion")).items


async def test_a_projects_rename_leaves_the_users_own_skills_alone(editor, home):
    own = {".claude/skills/mine/SKILL.md": skill("mine", body="Run /a.\n")}
    write(home, own)
    other = ".claude/skills/other/SKILL.md"
    files = {f"{A}/SKILL.md": skill("a"), other: skill("other", body="Run /a.\n")}
    after = await rename(editor, files, f"{A}/SKILL.md", "name: ", "b")
    assert "Run /b." in after[other]
    assert texts(home).items() >= own.items()


@pytest.mark.parametrize(("cursor_after", "file"), [("](a", "c-d.md"), ("`scripts/", "c%2Dd.md")])
async def test_only_the_new_name_of_a_link_is_percent_decoded(editor, cursor_after, file):
    path = f"{A}/SKILL.md"
    body = "Read [it](a.md) and `scripts/b.md`.\n"
    files = {path: skill("a", body=body), f"{A}/a.md": "", f"{A}/scripts/b.md": ""}
    assert f"{A}/{file}" in await rename(editor, files, path, cursor_after, "c%2Dd.md")


async def test_plain_words_cannot_be_renamed(editor):
    path = f"{A}/SKILL.md"
    with pytest.raises(JsonRpcException, match="Put the cursor on"):
        await rename(editor, {path: skill("a")}, path, "Do the", "b")


async def test_a_plugins_skill_and_a_command_are_not_renamed(editor, home):
    install(home, "office", {"skills/pdf/SKILL.md": skill("pdf")})
    body = "Run /office:pdf, then run /ship.\n"
    files = {f"{A}/SKILL.md": skill("a", body=body), ".claude/commands/ship.md": "Ship it.\n"}
    for cursor_after in ("/office:p", "/sh"):
        with pytest.raises(JsonRpcException, match="is not one of your"):
            await rename(editor, files, f"{A}/SKILL.md", cursor_after, "b")
        editor.close()


@pytest.mark.parametrize(
    ("own", "other", "is_refused"),
    [(A, ".agents/skills/x", True), ("drafts/a", "drafts/x", True), (A, "drafts/x", False)],
)
async def test_a_name_is_taken_by_a_served_skill_or_a_neighbour(editor, own, other, is_refused):
    files = {f"{own}/SKILL.md": skill("a"), f"{other}/SKILL.md": skill("b")}
    with pytest.raises(JsonRpcException, match="already named") if is_refused else nullcontext():
        after = await rename(editor, files, f"{own}/SKILL.md", "name: ", "b")
        assert after[f"{own[:-1]}b/SKILL.md"].startswith("---\nname: b\n")


async def test_a_quoted_name_gets_no_more_quotes_and_a_fitting_folder_stays(editor):
    path = ".claude/skills/404/SKILL.md"
    after = await rename(editor, {path: skill('"abc"', "Finds.")}, path, 'name: "', "404")
    assert after == {path: skill('"404"', "Finds.")}


async def test_a_folder_is_never_renamed_onto_another(editor):
    files = {f"{A}/SKILL.md": skill("a"), ".claude/skills/b/notes.md": ""}
    with pytest.raises(JsonRpcException, match="already exists"):
        await rename(editor, files, f"{A}/SKILL.md", "name: ", "b")


@pytest.mark.parametrize(
    ("name", "folder", "follows"),
    [("a", "b", True), ("own", "b", False), ("a", "Not Valid", False), ("a", "taken", False)],
)
async def test_a_name_follows_its_folder_only_to_one_that_is_free(editor, name, folder, follows):
    write(editor.project, {".agents/skills/taken/SKILL.md": skill("taken")})
    await editor.open(skill(name), f"{A}/SKILL.md")
    await editor.indexed()
    old = editor.project / A
    move = types.FileRename(old.as_uri(), old.with_name(folder).as_uri())
    edit = await editor.client.workspace_will_rename_files_async(types.RenameFilesParams([move]))
    if edit:
        editor.apply(edit)
    assert f"name: {folder if follows else name}\n" in editor.file.read_text()


async def test_a_name_that_reads_as_a_number_is_quoted_only_in_yaml(editor):
    files = {f"{A}/SKILL.md": skill("a", "Finds."), "AGENTS.md": "Run /a.\n"}
    after = await rename(editor, files, f"{A}/SKILL.md", "name: ", "404")
    renamed = skill('"404"', "Finds.")
    assert after == {".claude/skills/404/SKILL.md": renamed, "AGENTS.md": "Run /404.\n"}


@pytest.mark.parametrize("name", ["writing-skills", "from-a-path"])
def test_the_built_in_skill_and_one_of_paths_are_not_renamed(project, tmp_path, name):
    add_skill(tmp_path, "from-a-path", root="shelf")
    file = add_skill(project, "a", body=f"Run /{name} first.\n")
    settings = {"builtinSkills": True, "paths": [str(tmp_path / "shelf")]}
    with Daemon(project, options={"trustedFolders": [str(project)], **settings}) as daemon:
        assert daemon.statuses()[name] == "active"
        daemon.open(file)
        lines = file.read_text("utf-8").splitlines()
        position = {"line": lines.index(f"Run /{name} first."), "character": 7}
        params = {"textDocument": {"uri": file.as_uri()}, "position": position, "newName": "b"}
        with pytest.raises(ErrorReply, match="is not one of your"):
            daemon.request("textDocument/rename", params)


@pytest.mark.parametrize(
    ("item", "new"), [("abc", '"2048"'), ('"abc"', '"2048"'), ("'abc'", "'2048'")]
)
async def test_a_new_name_that_is_no_string_in_yaml_is_quoted_once_in_a_list(editor, item, new):
    agent = "---\nname: clerk\ndescription: Files things.\nskills: [{}]\n---\nWork.\n"
    files = {f"{A}/SKILL.md": skill("abc"), ".claude/agents/clerk.md": agent.format(item)}
    after = await rename(editor, files, f"{A}/SKILL.md", "name: ", "2048")
    assert after[".claude/agents/clerk.md"] == agent.format(new)


async def test_a_skill_that_is_the_workspace_keeps_its_folder(editor):
    after = await rename(editor, {"SKILL.md": skill("a", "Finds.")}, "SKILL.md", "name: ", "b")
    assert after == {"SKILL.md": skill("b", "Finds.")}


@pytest.mark.parametrize("linked", ["", "SKILL.md"])
async def test_a_link_that_would_break_is_named(editor, linked):
    write(editor.project, {f"{A}/SKILL.md": skill("a")})
    link = editor.project / ".agents/skills/a" / linked
    link.parent.mkdir(parents=True)
    link.symlink_to(editor.project / A / linked)
    await editor.open(skill("a").replace("name: ", "name: ‸"), f"{A}/SKILL.md")
    with pytest.raises(JsonRpcException, match=re.escape(f"The link {link} would break")):
        await editor.ask("rename", new_name="b")


@pytest.mark.parametrize(
    ("old", "new", "file", "text"),
    [
        ("kit/a/go.sh", "kit/a/bin/go.sh", "README.md", "[Go](kit/a/bin/go.sh)\n"),
        ("kit/a/go.sh", "kit/a/bin/go.sh", "kit/a/bin/go.sh", '. "$(dirname "$0")/../lib.sh"\n'),
        ("kit", "box", "README.md", "[Go](box/a/go.sh)\n"),
    ],
)
async def test_paths_follow_a_move_within_a_skill_or_above_it(editor, old, new, file, text):
    script = '. "$(dirname "$0")/lib.sh"\n'
    files = {"README.md": "[Go](kit/a/go.sh)\n", "kit/a/go.sh": script, "kit/a/lib.sh": ""}
    write(editor.project, files)
    await editor.open(skill("a"), "kit/a/SKILL.md")
    await editor.indexed()
    old, new = editor.project / old, editor.project / new
    moves = types.RenameFilesParams([types.FileRename(old.as_uri(), new.as_uri())])
    editor.apply(await editor.client.workspace_will_rename_files_async(moves))
    os.renames(old, new)
    assert (editor.project / file).read_text() == text

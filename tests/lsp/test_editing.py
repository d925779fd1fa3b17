"""Diagnostics, fixes, completion and hover, with VS Code's and Neovim's capabilities."""

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tests.support.doors import Daemon, at
from tests.support.needs import not_on_windows
from tests.support.trees import add_skill, skill, write

FOLDER = ".agents/skills/pdf"


async def completions(editor, marked):
    """Each label, with the cursor's line after taking it."""
    await editor.open(marked)
    items = (await editor.ask("completion")).items
    line = editor.cursor.line
    return {i.label: editor.edited(editor.text, [i.text_edit]).splitlines()[line] for i in items}


async def hovered(editor, marked):
    await editor.open(marked)
    found = await editor.ask("hover")
    return found and found.contents.value


async def test_diagnostics_follow_the_typing_at_the_right_columns(editor):
    text = skill("pdf", "한글 😀\u2028 쓸 때: 양식").replace("\n", "\r\n")
    [found] = [d for d in await editor.open(text) if d.code == "unquoted-value"]
    assert (found.source, editor.covered(found.range)) == ("skills-ls", ":")
    assert found.range.start == editor.position(text.partition("때")[0] + "때")

    editor.type(skill("pdf"))
    assert not await editor.diagnostics(lambda rules: not rules)
    await editor.indexed()
    assert "양식" in (await editor.command("catalog"))["text"]  # assistants get the saved text


async def test_diagnostics_follow_bundled_files_and_end_on_close(editor):
    found = await editor.open(skill("pdf", body="See [the forms](forms.md)."))
    assert [d.code for d in found] == ["file-not-found"]
    write(editor.file.parent, {"forms.md": "# Forms"})
    await editor.diagnostics(lambda rules: not rules)
    (editor.file.parent / "forms.md").unlink()
    editor.client.text_document_did_save(types.DidSaveTextDocumentParams(editor.document))
    await editor.diagnostics(lambda rules: rules == ["file-not-found"])
    editor.close()
    await editor.diagnostics(lambda rules: not rules)


async def test_a_shadowed_skill_points_to_the_winner(editor):
    await editor.open(skill("pdf", "The loser."), ".claude/skills/pdf/SKILL.md")
    winner = add_skill(editor.project, "pdf", "The winner.")
    [found] = await editor.diagnostics(lambda rules: rules == ["shadowed"])
    assert [related.location.uri for related in found.related_information] == [winner.as_uri()]


async def test_quick_fix_fix_all_and_suppression(editor):
    write(editor.project / FOLDER, {"forms.md": ""})
    await editor.open(
        skill("pdf", "‸한😀 when: asked", body="See [it](FORMS.md).\n").replace("\n", "\r\n")
    )
    offered = await editor.actions()
    assert "Ignore `unquoted-value` here" in offered
    editor.apply(offered["Quote the value"].edit)
    assert 'description: "한😀 when: asked"' in editor.file.read_text("utf-8")

    editor.file.write_bytes(editor.text.encode())
    [fix_all] = (await editor.actions(["source.fixAll"])).values()
    editor.apply(fix_all.edit)
    fixed = skill("pdf", '"한😀 when: asked"', body="See [it](forms.md).\n")
    assert editor.file.read_bytes().decode() == fixed.replace("\n", "\r\n")


async def test_a_quick_fix_can_create_a_file(editor):
    await editor.open(skill("pdf", body="See [it](‸docs/new.md)."))
    [create] = [action for title, action in (await editor.actions()).items() if "Create" in title]
    editor.apply(create.edit)
    assert (editor.file.parent / "docs/new.md").is_file()


@not_on_windows("has no execute bit")
async def test_a_script_is_made_executable_from_any_line_that_runs_it(editor, home):
    script = write(editor.project / FOLDER, {"scripts/a.sh": ""}) / "scripts/a.sh"
    script.chmod(0o640)
    await editor.open(skill("pdf", body="Run `scripts/a.sh`.\n\n‸Run `scripts/a.sh -v`."))
    assert list(await editor.actions()) == ["Make `scripts/a.sh` executable"]
    await editor.command("makeExecutable", location=str(script))
    assert script.stat().st_mode & 0o777 == 0o750
    await editor.diagnostics(lambda rules: not rules)

    script.with_name("b.sh").symlink_to(outside := write(home, {"b.sh": ""}) / "b.sh")
    for file in (outside, script.with_name("b.sh")):
        with pytest.raises(JsonRpcException, match="of an open skill"):
            await editor.command("makeExecutable", location=str(file))
    assert not outside.stat().st_mode & 0o111


async def test_a_scripts_flags_and_subcommands_complete(editor):
    script = "import argparse\np = argparse.ArgumentParser()\np.add_argument('--json')\n"
    script += "p.add_subparsers().add_parser('total').add_argument('--month')\n"
    write(editor.project / FOLDER, {"scripts/a.py": script})
    for marked, label, after in [
        ("`python scripts/a.py --j‸", "--json", "`python scripts/a.py --json"),
        ("`python scripts/a.py t‸`", "total", "`python scripts/a.py total`"),
        ("```sh\nscripts/a.py total \\\n  --m‸on 3\n```", "--month", "  --month 3"),
    ]:
        assert await completions(editor, skill("pdf", body=marked)) == {label: after}
    assert await completions(editor, skill("pdf", body="Run scripts/a.py --j‸")) == {}


async def test_frontmatter_completion(editor):
    keys = await completions(editor, "---\nname: pdf\ndesc‸\n---\n")
    assert keys["description"] == "description: " and "name" not in keys
    assert "model" in await completions(editor, "---\nname: pdf\nmo‸")
    write(editor.project, {".claude/agents/a.md": skill("reviewer")})
    for line, label, after in [
        ("name: ‸", "pdf", "name: pdf"),
        ("effort:‸", "high", "effort: high"),
        ("user-invocable: f‸", "false", "user-invocable: false"),
        ("model: ‸", "sonnet", "model: sonnet"),
        ("agent: ‸", "reviewer", "agent: reviewer"),
        ("allowed-tools: Read Gr‸", "Grep", "allowed-tools: Read Grep"),
        ("allowed-tools: Read, ‸", "Bash", "allowed-tools: Read, Bash"),
        ("allowed-tools: [Read, B‸]", "Bash", "allowed-tools: [Read, Bash]"),
        ("allowed-tools:\n  - Read\n  - ‸", "Edit", "  - Edit"),
        ("allowed-tools:\n- W‸", "Write", "- Write"),
        ("allowed-tools:\n  -‸", "Edit", "  - Edit"),
        ("model: opus[‸", "opus[1m]", "model: opus[1m]"),
        ("name: p.‸d", "pdf", "name: pdf"),
        ("hooks:\n  Stop:\n    -‸", "matcher", "    - matcher: "),
        ("hooks:\n  PreToolUse:\n    - matcher: ‸", "Bash", "    - matcher: Bash"),
        ("hooks:\n  Pre‸", "PreToolUse", "  PreToolUse:"),
        ("hooks:\n  Stop:\n    - hooks:\n        - type: ‸", "http", "        - type: http"),
    ]:
        assert (await completions(editor, f"---\n{line}\n---\n"))[label] == after
    for quiet in (
        "description: Use when ‸",
        "allowed-tools: Bash(git ‸",
        "description: >\n  mo‸",
        "allowed-tools: Bash(git:*)‸",
        "hooks:\n  SessionStart:\n    - matcher: ‸",
    ):
        assert await completions(editor, f"---\n{quiet}\n---\n") == {}


async def test_an_empty_file_is_offered_a_whole_skill(editor):
    await editor.open("‸")
    [item] = (await editor.ask("completion")).items
    assert item.text_edit.new_text.startswith("---\nname: pdf\ndescription: ${1:")


async def test_body_completion(editor):
    write(editor.project / FOLDER, {"docs/my form.md": "# 작성 방법", "scripts/fill.py": ""})
    add_skill(editor.project, "other")
    await editor.indexed()
    for line, label, after in [
        ("한😀 [x](‸", "docs/my form.md", "한😀 [x](docs/my%20form.md"),
        ("[x](docs/my%20form.md#‸)", "작성-방법", "[x](docs/my%20form.md#작성-방법)"),
        ("Run `scripts/f‸`", "fill.py", "Run `scripts/fill.py`"),
        ("{baseDir}/‸", "scripts/", "{baseDir}/scripts/"),
        ("Take $‸", "$file", "Take $file"),
        ("In ${‸}", "${CLAUDE_SKILL_DIR}", "In ${CLAUDE_SKILL_DIR}"),
        ("Use /ot‸", "/other", "Use /other"),
        ("Use /ot‸her.", "/other", "Use /other."),
        ("[x](scripts/fi‸ll.py)", "fill.py", "[x](scripts/fill.py)"),
        ("[x]: docs/my%20‸", "my form.md", "[x]: docs/my%20form.md"),
    ]:
        offered = await completions(editor, skill("pdf", None, "arguments: file", body=line))
        assert offered[label] == after
    for quiet in (
        "Plain words ‸",
        "https://x/‸",
        "```‸",
        "`done` ‸",
        "```\ncd /‸\n```",
        "```json\n{‸\n```",
    ):
        assert await completions(editor, skill("pdf", body=quiet)) == {}


async def test_hover(editor):
    shown = await hovered(editor, skill("pdf", ">\n  한글\n  ‸text"))
    assert "7 of 1,024" in shown and "한글 text" in shown
    shown = await hovered(editor, skill("pdf", None, "allowed‸-tools: Read"))
    assert "restricts nothing" in shown and "Honoured by" in shown and "Ignored by Codex" in shown
    assert "subagent" in await hovered(editor, skill("pdf", None, "context: fo‸rk"))
    assert "shell command" in await hovered(
        editor, skill("pdf", None, "allowed-tools: Read Ba‸sh(a b)")
    )
    assert "| OpenCode | dropped |" in await hovered(editor, skill("p‸df", "`a` b"))
    assert "| Claude Code | not found |" in await hovered(editor, skill("p‸df"))
    assert "tool's name" in await hovered(
        editor, skill("pdf", None, "hooks: {Stop: [mat‸cher: x]}")
    )
    assert "All the arguments" in await hovered(editor, skill("pdf", body="$ARG‸UMENTS"))
    assert await hovered(editor, skill("pdf", body="Plain ‸words")) is None


async def test_a_skills_text_stays_text_in_a_hover(editor, home):
    shown = await hovered(editor, skill("pdf", "‸a ``` ![x](https://example.com/x) <img>"))
    assert "````text\na ``` ![x](https://example.com/x) <img>\n````" in shown
    write(home, {"private.md": "Private words"})
    (editor.file.parent / "link.md").symlink_to(home / "private.md")
    assert "Private" not in await hovered(editor, skill("pdf", body="[x](li‸nk.md)"))


async def test_a_hover_escapes_only_what_would_be_markup(editor):
    assert "\\" not in await hovered(editor, skill("my‸-pdf_2", "`a` b"))


def test_a_plain_hover_has_no_markup(project):
    file = add_skill(project, "pdf", None, "allowed-tools: Read")
    with Daemon(project) as daemon:
        daemon.open(file)
        cursor = at(file, 3, 2)
        shown = daemon.request("textDocument/hover", cursor)["contents"]["value"]
    assert shown.startswith("allowed-tools\n") and "`" not in shown


async def test_lenses_and_the_length_hint(editor):
    add_skill(editor.project, "pdf")
    await editor.indexed()
    await editor.open(skill("pdf", "한글 when: asked‸"))
    compat, cost, *_ = (lens.command for lens in await editor.ask("codeLens"))
    assert compat.title.startswith("Loads in ") and "dropped by" in compat.title
    assert "tokens in the catalog" in cost.title and "of its budget" in cost.title
    for lens in (compat, cost):
        await editor.run(lens)
    assert "Zed: dropped" in editor.client.messages[0].message
    assert cost.title in editor.client.messages[1].message
    whole = types.Range(types.Position(0, 0), types.Position(9, 0))
    [hint] = await editor.ask("inlayHint", range=whole)
    assert (hint.label, hint.position) == ("14/1024", editor.cursor)
    await editor.open(skill("pdf"))
    title = (await editor.ask("codeLens"))[0].command.title
    assert title == "Loads in 15 · not found here by Claude Code"


async def test_settings_and_folders_apply_live_and_the_scan_shows_progress(editor, tmp_path):
    client = editor.client
    await editor.open(skill("other"))
    await editor.diagnostics(lambda rules: rules == ["name-mismatch"])
    client.set_configuration({"rules": {"name-mismatch": "off"}, "targets": 1}, section="skillsLs")
    client.workspace_did_change_configuration(types.DidChangeConfigurationParams(None))
    await editor.diagnostics(lambda rules: not rules)

    add_skill(tmp_path / "more", "added")
    folder = types.WorkspaceFolder((tmp_path / "more").as_uri(), "more")
    for added, removed, names in ([folder], [], {"other", "added"}), ([], [folder], {"other"}):
        event = types.WorkspaceFoldersChangeEvent(added, removed)
        client.workspace_did_change_workspace_folders(types.DidChangeWorkspaceFoldersParams(event))
        await editor.indexed()
        assert {found["name"] for found in (await editor.command("list"))["skills"]} == names
    [warning] = client.messages
    assert "`targets`" in warning.message
    [reports] = client.progress_reports.values()
    assert [reports[0].kind, reports[-1].kind] == ["begin", "end"]


async def test_closed_files_are_reported_on_request_and_stay_current(editor):
    file = add_skill(editor.project, "a", body="See [it](gone.md).")
    await editor.indexed()
    assert not editor.client.diagnostics
    result = await editor.command("check", publish=True)
    assert [(d["path"], d["rule"]) for d in result["diagnostics"]] == [
        (str(file), "file-not-found")
    ]
    await editor.diagnostics(lambda rules: rules == ["file-not-found"], file)
    write(file.parent, {"gone.md": ""})
    await editor.diagnostics(lambda rules: not rules, file)
    add_skill(editor.project, "a", "Use when: asked", body="See [it](gone.md).")
    await editor.diagnostics(lambda rules: rules == ["unquoted-value"], file)
    file.unlink()
    await editor.diagnostics(lambda rules: not rules, file)

import json
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skills_ls import Skills
from skills_ls.assistants import PROFILES
from skills_ls.disk.environment import Environment
from skills_ls.index.switches import content_of
from tests.managing.test_status import CLAUDE, FIVE
from tests.sources.making import install
from tests.support.doors import run, run_json
from tests.support.trees import add_skill, skill, write


@pytest.fixture
def skills(project, home):
    for root in (".agents/skills", CLAUDE):
        add_skill(home, "회의", root=root)
    return Skills(project)


def file_of(home, target):
    return home / PROFILES[target].switch.user_files[0]


def is_off(skills, target):
    found = {each["states"][target] for each in skills.status(targets=[target])["skills"]}
    return "off" in found and found <= {"off", "not-found"}


@pytest.mark.parametrize("target", FIVE)
def test_a_switch_is_made_said_and_taken_back(project, home, skills, target):
    if target == "copilot-cli":
        (home / ".agents/skills/회의").rename(home / ".agents/skills/x")
        name = add_skill(home, "x").parent.name  # it drops a Korean name
    else:
        name = "회의"
    command = ("disable", name, "--target", target)
    assert "Would switch" in run(*command, "--dry-run", cwd=project).stdout
    assert not file_of(home, target).exists()
    assert "To undo: skills-ls enable" in run(*command, cwd=project).stdout
    assert is_off(skills, target)
    assert run_json(*command, cwd=project)["changes"][0]["outcome"] == "unchanged"
    run("enable", name, "--target", target, cwd=project)
    assert not is_off(skills, target) and file_of(home, target).read_text().strip() in ("", "{}")


@st.composite
def json_settings(draw, switch):
    """Its own containers may be missing, empty or filled, in any layout that the host reads."""
    comments = ["// a, b } \n", '/* "c": [ */'] if "comments" in switch.syntax else []
    blanks = st.sampled_from(["", "", " ", "  ", "\n", "\n  ", "\n\t", *comments])

    def container(brackets, parts):
        inner = ",".join(draw(blanks) + part + draw(blanks) for part in parts) or draw(blanks)
        has_last_comma = parts and "commas" in switch.syntax and draw(st.booleans())
        return brackets[0] + inner + ("," + draw(blanks) if has_last_comma else "") + brackets[1]

    def table(keys):
        others = ['"x": "한글 //"', '"y" :[1, {}]']
        if switch.takes_patterns and keys != switch.keys:
            others = ['"x": "ask"', '"y" :{"한글 //": "deny"}']
        parts = draw(st.lists(st.sampled_from(others), unique=True))
        if draw(st.integers(0, 4)):
            value = table(keys[1:]) if keys[1:] else names()
            parts.insert(draw(st.integers(0, len(parts))), f'"{keys[0]}":{draw(blanks)}{value}')
        return container("{}", parts)

    def names():
        others = draw(st.lists(st.sampled_from(['"b"', '"c"']), unique=True))
        if not switch.off_value:
            return container("[]", others)
        if switch.takes_patterns and not draw(st.integers(0, 4)):
            return '"allow"'
        milder = '"ask"' if switch.takes_patterns else '"name-only"'
        own = [f'"a": {milder}'] if draw(st.booleans()) else []
        return container("{}", [*own, *(f'{name}: "{switch.off_value}"' for name in others)])

    return draw(blanks) + table(switch.keys) + draw(blanks)


TOML_PARTS = [
    "# Mine.\n",
    "\n",
    '[features]\nx   = "한글" # why\n',
    "[skills]\nbundled.enabled = false\n",
    "[[skills.config]]\n  name = 'b'\n  enabled = false  # old\n\n# The next.\n",
    '[[skills.config]]\nname = "a"\nenabled = true\n',
]
toml_settings = st.builds(
    lambda top, parts, is_trimmed: (top + "".join(parts)).rstrip("\n" * is_trimmed),
    st.sampled_from(["", 'model = "m"\n']),
    st.lists(st.sampled_from(TOML_PARTS), unique=True),
    st.booleans(),
)


def without_a(value):
    """The settings but for what they say of the skill `a`."""
    if isinstance(value, list):
        return [without_a(v) for v in value if v not in ("a", {"name": "a", "enabled": False})]
    if not isinstance(value, dict):
        return value
    kept = {key: without_a(inner) for key, inner in value.items() if key != "a"}
    kept = {key: inner for key, inner in kept.items() if inner not in ({}, [])}
    return kept["*"] if list(kept) == ["*"] else kept


@pytest.mark.parametrize("target", FIVE)
def test_disable_changes_only_its_entry_and_enable_takes_it_back(project, home, target):
    for root in (".agents/skills", CLAUDE):
        add_skill(home, "a", root=root)
    skills, switch, file = Skills(project), PROFILES[target].switch, file_of(home, target)
    texts = toml_settings if switch.syntax == "TOML" else json_settings(switch)

    @settings(max_examples=120)
    @given(texts, st.sampled_from(["\n", "\r\n"]), st.sampled_from(["", "\ufeff"]))
    def check(text, newline, mark):
        before = mark + text.replace("\n", newline)
        write(file.parent, {file.name: before})
        assert skills.disable(["a"], targets=[target])["success"]
        after = file.read_bytes().decode()
        old, new = (content_of(each, switch).value for each in (before, after))
        assert is_off(skills, target) and without_a(new) == without_a(old)
        if '"a": "' not in before:  # nothing is replaced, so every old character is still there
            rest = iter(after)
            assert all(character in rest for character in before)
        if "\r\n" in before:
            assert "\n" not in after.replace("\r\n", "")
        assert skills.enable(["a"], targets=[target])["success"]
        assert file.read_bytes().decode() == before

    check()


@pytest.mark.parametrize(
    ("target", "text", "why"),
    [
        ("claude-code", '{"a": 1, // Mine.\n"b": 2}', "not JSON (line 1"),
        ("claude-code", '{"skillOverrides": {"b": "of"}}', "`skillOverrides.b` is not"),
        ("claude-code", '{"skillOverrides": []}', "is not an object"),
        ("claude-code", '{"skillOverrides": "off"}', "`skillOverrides` is not an object"),
        ("opencode", '{"permission": {"skill": {"b": "off"}}}', "`permission.skill.b` is not"),
        ("opencode", '{"permission": {"skill": {"b": {}}}}', "`permission.skill.b` is not"),
        ("opencode", '{"permission": {"bash": true}}', "`permission.bash` is not allow, ask or"),
        ("opencode", '{"permission": null}', "`permission` is not"),
        ("gemini-cli", '{"a": 1,}', "not JSON with comments"),
        ("opencode", "{,}", "not JSON with comments"),
        ("opencode", "[]", "not an object"),
        ("opencode", "{}".encode("utf-16"), "not UTF-8"),
        ("codex", "a = ", "not TOML"),
        ("codex", "skills = 1", "is not a table"),
    ],
)
def test_a_file_that_cannot_be_edited_is_left_alone(project, home, skills, target, text, why):
    file = file_of(home, target)
    before = (write(file.parent, {file.name: text}) / file.name).read_bytes()
    assert why in run("disable", "회의", "--target", target, cwd=project, status=1).stderr
    assert file.read_bytes() == before


def test_a_list_written_inline_and_a_path_are_understood(home, skills):
    path = json.dumps(str(home / ".agents/skills/회의/SKILL.md"), ensure_ascii=False)
    text = f'[skills]\nconfig = [{{path = {path}, enabled = false}}, {{name = "b"}}] # Mine.\n'
    file = write(home, {".codex/config.toml": text}) / ".codex/config.toml"
    assert is_off(skills, "codex") and skills.enable(["회의"], targets=["codex"])["success"]
    assert tomllib.loads(file.read_text("utf-8"))["skills"]["config"] == [{"name": "b"}]
    assert skills.disable(["회의"], targets=["codex"])["success"] and is_off(skills, "codex")
    assert "# Mine." in file.read_text("utf-8")


def test_a_later_pattern_does_not_undo_it_and_an_earlier_one_is_named(home, skills):
    rules = {"permission": {"skill": {"회의": "deny", "*": "allow"}}}
    write(home, {".config/opencode/opencode.jsonc": json.dumps(rules)})
    assert skills.disable(["회의"], targets=["opencode"])["success"] and is_off(skills, "opencode")
    assert not file_of(home, "opencode").exists()
    write(home, {".config/opencode/opencode.jsonc": '{"permission": {"skill": "deny"}}'})
    [change] = skills.enable(["회의"], targets=["opencode"])["changes"]
    assert change["outcome"] == "failed" and "opencode.jsonc` keeps" in change["message"]


def test_a_projects_setting_that_wins_is_named(project, skills):
    write(project, {".claude/settings.local.json": '{"skillOverrides": {"회의": "on"}}'})
    [change] = skills.disable(["회의"], targets=["claude-code"])["changes"]
    assert change["outcome"] == "failed" and "settings.local.json` keeps" in change["message"]


def test_a_host_without_a_switch_says_so(project, skills):
    said = run("disable", "회의", "--target", "zed", cwd=project, status=1).stderr
    assert "no known switch" in said


def test_settings_behind_a_link_stay_behind_it(home, skills):
    real = write(home, {"dotfiles/claude.json": "{}"}) / "dotfiles/claude.json"
    file_of(home, "claude-code").symlink_to(real)
    skills.disable(["회의"], targets=["claude-code"])
    assert file_of(home, "claude-code").is_symlink() and "off" in real.read_text("utf-8")


@pytest.mark.parametrize("name", ["*", "p?f", "{file:key}"])
def test_a_name_is_never_written_as_a_pattern(home, skills, name):
    write(home, {".agents/skills/odd/SKILL.md": skill(json.dumps(name))})
    [change] = skills.disable(["odd"], targets=["opencode"])["changes"]
    assert change["outcome"] == "failed" and "as a pattern" in change["message"]
    assert not file_of(home, "opencode").exists()


@pytest.mark.parametrize("header", ["[[skills.config]]", '[["skills".config]]'])
def test_enable_keeps_the_comments_in_and_after_its_table(home, skills, header):
    text = f'{header}\nname = "회의"\n# Noisy.\nenabled = false\n\n# Servers.\n[mcp]\n'
    file = write(home, {".codex/config.toml": text}) / ".codex/config.toml"
    assert skills.enable(["회의"], targets=["codex"])["success"]
    assert file.read_text("utf-8") == "# Noisy.\n\n# Servers.\n[mcp]\n"


def test_a_file_that_is_said_to_be_left_is_left(home, skills):
    write(Path(Environment.current().data_folder), {"replaced.json": "{"})
    [change] = skills.disable(["회의"], targets=["codex"])["changes"]
    assert "is left as it is" in change["message"] and not file_of(home, "codex").exists()


def test_the_undo_names_the_folder_that_was_switched(home, skills):
    write(home, {f"{CLAUDE}/old/SKILL.md": skill("회의")})
    undo = skills.disable(["old"], targets=["claude-code"])["undo"]
    assert undo == ["skills-ls enable old --target claude-code"]


def test_enable_does_not_revive_a_value_that_a_later_pattern_overruled(home, skills):
    rules = {"permission": {"skill": {"회의": "allow", "*": "ask"}}}
    write(home, {".config/opencode/opencode.json": json.dumps(rules)})
    assert skills.disable(["회의"], targets=["opencode"])["success"]
    assert skills.enable(["회의"], targets=["opencode"])["success"]
    after = json.loads(file_of(home, "opencode").read_text("utf-8"))
    assert after == {"permission": {"skill": {"*": "ask"}}}


def test_a_name_is_written_as_it_reads_and_odd_neighbours_stay(project, home, skills):
    file = file_of(home, "gemini-cli")
    write(file.parent, {file.name: (before := '{"skills": {"disabled": [{}]}}')})
    run("disable", "회의", "--target", "gemini-cli", cwd=project)
    assert file.read_text(encoding="utf-8") == '{"skills": {"disabled": [{}, "회의"]}}'
    run("enable", "회의", "--target", "gemini-cli", cwd=project)
    assert file.read_text(encoding="utf-8") == before


@pytest.mark.parametrize("verb", ["enable", "disable"])
def test_a_plugins_skill_is_switched_with_its_plugin(project, home, verb):
    install(home, "office", {"skills/pdf/SKILL.md": skill("pdf")})
    done = run_json(verb, "office:pdf", "--target", "claude-code", cwd=project, status=1)
    [change] = done["changes"]
    assert change["outcome"] == "failed" and f"`/plugin {verb} office" in change["message"]


def test_a_skill_that_the_assistant_does_not_find_is_unchanged(project, home):
    add_skill(home, "a")
    [change] = run_json("disable", "a", "--target", "claude-code", cwd=project)["changes"]
    assert change["outcome"] == "unchanged"


def test_one_word_for_all_permissions_is_spelt_out_and_folded_again(project, home, skills):
    file = file_of(home, "opencode")
    write(file.parent, {file.name: (before := '{"permission": "allow"}')})
    run("disable", "회의", "--target", "opencode", cwd=project)
    assert is_off(skills, "opencode")
    run("enable", "회의", "--target", "opencode", cwd=project)
    assert file.read_text() == before


def test_enable_clears_every_file_that_switches_a_skill_off(project, home, skills):
    files = [home / path for path in PROFILES["opencode"].switch.user_files]
    for file in files:
        write(file.parent, {file.name: '{"permission": {"skill": {"회의": "deny"}}}'})
    said = run("enable", "회의", "--target", "opencode", cwd=project).stdout
    assert "Switched `회의` on" in said
    assert len(files) > 1 and not any("deny" in file.read_text(encoding="utf-8") for file in files)


def said(result):
    [change] = result["changes"]
    return change["outcome"], change["message"], change["path"]


def test_each_switch_says_what_it_did_and_where(home, skills):
    file, where = str(file_of(home, "gemini-cli")), "for Gemini CLI, in ~/.gemini/settings.json."
    for switch, word in (skills.disable, "off"), (skills.enable, "on"):
        tried = switch(["회의"], targets=["gemini-cli"], dry_run=True)
        assert said(tried) == ("changed", f"Would switch `회의` {word} {where}", file)
        done = switch(["회의"], targets=["gemini-cli"])
        assert said(done) == ("changed", f"Switched `회의` {word} {where}", file)
        again = switch(["회의"], targets=["gemini-cli"])
        assert said(again) == ("unchanged", f"`회의` is already {word} for Gemini CLI.", None)


@pytest.mark.parametrize(("operation", "kept"), [("disable", "on"), ("enable", "off")])
def test_a_project_that_overrules_the_switch_is_named(project, home, skills, operation, kept):
    settings = json.dumps({"skillOverrides": {"회의": kept}})
    write(project, {".claude/settings.json": settings})
    write(home, {".claude/settings.json": settings})
    still = f"`.claude/settings.json` keeps `회의` {kept} for Claude Code; edit it there."
    outcome, message, path = said(getattr(skills, operation)(["회의"], targets=["claude-code"]))
    assert (outcome, path) == ("failed", str(file_of(home, "claude-code")))
    assert message.startswith("Switched") and message.endswith(f" But {still}")
    again = getattr(skills, operation)(["회의"], targets=["claude-code"])
    assert said(again) == ("failed", still, None)


def test_enable_takes_the_switch_out_of_each_of_the_users_files(home, skills):
    denied = json.dumps({"permission": {"skill": {"회의": "deny"}}})
    files = [f".config/opencode/opencode.{ending}" for ending in ("json", "jsonc")]
    write(home, dict.fromkeys(files, denied))
    assert said(skills.enable(["회의"], targets=["opencode"]))[::2] == (
        "changed",
        str(home / files[1]),
    )
    assert not any("deny" in (home / file).read_text("utf-8") for file in files)


def test_a_switch_goes_by_the_name_where_the_assistant_does(project, home):
    write(home, {".agents/skills/folder/SKILL.md": skill("named")})
    [change] = Skills(project).disable(["named"], targets=["gemini-cli"])["changes"]
    assert change["name"] == "named"


def test_settings_that_would_lose_their_owner_are_left_alone(home, skills, monkeypatch):
    write(home, {".gemini/settings.json": "{}"})
    monkeypatch.setattr("skills_ls.disk.files._copy_owner", lambda *_: False)
    outcome, message, _ = said(skills.disable(["회의"], targets=["gemini-cli"]))
    assert outcome == "failed" and "is left as it is" in message and "Errno" not in message
    assert file_of(home, "gemini-cli").read_text("utf-8") == "{}"


def test_without_a_home_no_switch_is_kept(project):
    add_skill(project, "a")
    outcome, message, _ = said(Skills(project, home=False).disable(["a"], targets=["codex"]))
    assert outcome == "failed" and "no home folder" in message


def test_an_edit_that_would_not_switch_the_skill_on_is_not_written(home, skills):
    settings = json.dumps({"skills": {"enabled": False, "disabled": ["회의"]}})
    write(home, {".gemini/settings.json": settings})
    outcome, message, _ = said(skills.enable(["회의"], targets=["gemini-cli"]))
    assert outcome == "failed" and "another of its settings decides" in message
    assert file_of(home, "gemini-cli").read_text("utf-8") == settings


def test_status_names_a_value_that_opencode_does_not_start_with(project, home, skills):
    rules = {"permission": {"skill": {"회의": "off"}}}
    write(home, {".config/opencode/opencode.json": json.dumps(rules)})
    said = " ".join(run("status", "--target", "opencode", cwd=project).stdout.split())
    assert "OpenCode cannot use `~/.config/opencode/opencode.json`" in said
    assert "`permission.skill.회의` is not allow, ask or deny" in said


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[skills]\nconfig = [OFF]\nx = 1\n", "[skills]\nx = 1\n"),
        ("skills.config = [\n  OFF,\n]\n[mcp] # Mine.\n", "[mcp] # Mine.\n"),
        ("skills = { x = 1, config = [OFF]}\n", "skills = { x = 1 }\n"),
        ("[skills]\nconfig = [OFF] # Mine.\n", "[skills]\nconfig = [] # Mine.\n"),
    ],
)
def test_an_inline_list_goes_with_its_last_entry(home, skills, before, after):
    text = before.replace("OFF", '{name = "회의", enabled = false}')
    file = write(home, {".codex/config.toml": text}) / ".codex/config.toml"
    assert skills.enable(["회의"], targets=["codex"])["success"]
    assert file.read_text("utf-8") == after


def test_a_list_that_was_made_in_an_inline_table_is_taken_back(home, skills):
    text = "skills = {bundled = {enabled = false}} # Mine.\n"
    file = write(home, {".codex/config.toml": text}) / ".codex/config.toml"
    assert skills.disable(["회의"], targets=["codex"])["success"]
    assert skills.enable(["회의"], targets=["codex"])["success"]
    assert file.read_text("utf-8") == text


def test_a_table_that_cannot_be_taken_out_whole_stays(home, skills):
    text = '[[skills.config]]\nname = "회의"\nenabled = false\ntags = [\n  "a",\n]\n'
    file = write(home, {".codex/config.toml": text}) / ".codex/config.toml"
    outcome, message, _ = said(skills.enable(["회의"], targets=["codex"]))
    assert outcome == "failed" and "`skills.config` is written in a way" in message
    assert file.read_text("utf-8") == text


def test_a_new_file_is_laid_out_as_a_person_would(home, skills):
    skills.disable(["회의"], targets=["claude-code"])
    wanted = '{\n  "skillOverrides": {\n    "회의": "off"\n  }\n}\n'
    assert file_of(home, "claude-code").read_text("utf-8") == wanted


@pytest.mark.parametrize(
    ("target", "key", "left"),
    [
        ("gemini-cli", '"skills": {"disabled": %s}', "[]"),
        ("copilot-cli", '"disabledSkills": %s', '["A"]'),
    ],
)
def test_enable_minds_letter_case_where_the_assistant_does(home, skills, target, key, left):
    add_skill(home, "a")
    file = file_of(home, target)
    write(file.parent, {file.name: "{" + key % '["A", "a"]' + "}"})
    assert skills.enable(["a"], targets=[target])["success"]
    assert file.read_text("utf-8") == "{" + key % left + "}"

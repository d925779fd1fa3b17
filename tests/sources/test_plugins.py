import json
import shutil

import pytest

from skills_ls import Skills
from skills_ls.disk import plugins
from tests.sources.making import install, served, switch
from tests.support.doors import Daemon, run_json
from tests.support.trees import skill, write

MANIFEST = ".claude-plugin/plugin.json"
MARKETPLACE = ".claude-plugin/marketplace.json"


def one_skill(description="The usual one."):
    return {"skills/pdf/SKILL.md": skill("pdf", description)}


def names(project, *args, **more):
    skills, warnings = served(project, *args, **more)
    assert warnings == []
    return sorted(skills)


def test_enabled_plugins_serve_their_skills_and_commands(project, home):
    body = "Run ${CLAUDE_PLUGIN_ROOT}/go.sh.\n"
    files = {"skills/pdf/SKILL.md": skill("pdf", body=body), "commands/git/ship.md": "Ship it.\n"}
    folder = install(home, "office", files | {"tests/x/SKILL.md": skill("x")})
    install(home, "off", one_skill(), enabled=False)
    write(folder.parent / "0.9.0", {"skills/old/SKILL.md": skill("old")})
    listed = run_json("list", cwd=project)["skills"]
    assert [(each["name"], each["scope"], each["kind"]) for each in listed] == [
        ("office:pdf", "plugin", "skill"),
        ("office:git:ship", "plugin", "command"),
    ]
    assert f"Run {folder}/go.sh." in run_json("activate", "office:pdf", cwd=project)["content"]


def test_a_plugin_with_no_switch_follows_its_default(project, home):
    opt_in = one_skill() | {MANIFEST: '{"defaultEnabled": false}'}
    install(home, "plain", one_skill(), enabled=None)
    install(home, "opt-in", opt_in, enabled=None)
    install(home, "opted-in", opt_in)
    install(home, "listed-on", opt_in, enabled=None)
    install(home, "listed-off", one_skill(), enabled=None)
    shutil.rmtree(install(home, "stale", one_skill(), enabled=None))
    entries = [
        {"name": "listed-on", "defaultEnabled": True},
        {"name": "listed-off", "defaultEnabled": False},
    ]
    write(
        home / ".claude/plugins/marketplaces/market",
        {MARKETPLACE: json.dumps({"plugins": entries})},
    )
    assert names(project) == ["listed-on:pdf", "opted-in:pdf", "plain:pdf"]


def test_a_projects_own_install_wins_there_and_only_there(project, home, tmp_path):
    other = write(tmp_path.resolve() / "other", {"file": ""})
    write(project, {".git/HEAD": "", "sub/file": ""})
    for_project = {"scope": "project", "projectPath": str(project)}
    install(home, "office", one_skill("The project's."), "1.0.0", **for_project)
    install(home, "office", one_skill("The newer."), "3.0.0", lastUpdated="2026-03-01")
    install(home, "office", one_skill("The older."), "2.0.0", lastUpdated="2026-02-01")
    install(home, "local", one_skill(), **for_project | {"scope": "local"})
    here = {"office:pdf": "The project's.", "local:pdf": "The usual one."}
    assert served(project) == served(project / "sub") == (here, [])
    assert served(other) == ({"office:pdf": "The newer."}, [])
    both = ("--workspace", project, "--workspace", other)
    assert served(project, *both, "--folder", other) == served(other)
    assert served(project, *both, "--folder", project) == served(project)


def test_only_a_trusted_projects_settings_count(project, home):
    install(home, "on", one_skill())
    install(home, "off", one_skill(), enabled=False)
    install(home, "team", one_skill(), enabled=None, scope="project", projectPath=str(project))
    switch(project / ".claude/settings.json", "team", True)
    switch(project / ".claude/settings.json", "on", True)
    switch(project / ".claude/settings.local.json", "on", False)
    switch(project / ".claude/settings.local.json", "off", True)
    assert names(project) == ["on:pdf"]
    assert names(project, "--trust") == ["off:pdf", "team:pdf"]


def test_a_subfolder_gets_the_roots_local_settings_but_not_its_shared_ones(project, home):
    write(project, {".git/HEAD": ""})
    for name in ("shared", "local"):
        install(home, name, one_skill())
    switch(project / ".claude/settings.json", "shared", False)
    switch(project / ".claude/settings.local.json", "local", False)
    switch(project / "sub/.claude/settings.local.json", "local", True)
    assert names(project, "--trust") == []
    assert names(project / "sub", "--trust") == ["shared:pdf"]


def test_managed_settings_have_the_last_word(project, home, monkeypatch):
    install(home, "banned", one_skill())
    switch(project / ".claude/settings.local.json", "banned", True)
    monkeypatch.setattr(plugins, "_MANAGED_SETTINGS", str(home / "managed.json"))
    assert Skills(project, trust=True).list()["skills"]
    switch(home / "managed.json", "banned", False)
    assert not Skills(project, trust=True).list()["skills"]
    for name, is_on in [("20.json", True), ("10.json", False), ("30.json.old", False)]:
        switch(home / "managed.d" / name, "banned", is_on)
    assert Skills(project, trust=True).list()["skills"]
    switch(home / "managed.d/20.json", "banned", False)
    assert not Skills(project, trust=True).list()["skills"]


def test_an_index_in_the_workspace_adds_nothing(project):
    install(project, "planted", one_skill())
    assert names(project, "--trust") == []


def test_the_manifest_names_the_plugin_and_its_paths(project, home):
    manifest = {"name": "kit", "skills": ["./more/", "./one"], "commands": "./extra/go.md"}
    files = {
        MANIFEST: "\ufeff" + json.dumps(manifest),
        "more/a/SKILL.md": skill("a"),
        "one/SKILL.md": skill("one"),
        "one/inner/SKILL.md": skill("inner"),
        "extra/go.md": "Go.",
        "extra/stop.md": "Stop.",
        "commands/replaced.md": "Replaced.",
    }
    install(home, "listed-as", one_skill() | files)
    install(home, "lone", {"SKILL.md": skill("only")})
    assert names(project) == ["kit:a", "kit:go", "kit:one", "kit:pdf", "lone:only"]


def test_a_marketplace_entry_can_declare_the_paths(project, home):
    entries = [
        {"name": "shared", "source": "./", "skills": ["./skills/pdf"]},
        {"name": "own", "source": "./own", "skills": ["./more"]},
    ]
    marketplace = {MARKETPLACE: json.dumps({"plugins": entries})}
    install(home, "shared", one_skill() | marketplace | {"skills/art/SKILL.md": skill("art")})
    install(home, "own", one_skill() | {"more/a/SKILL.md": skill("a")})
    write(home / ".claude/plugins/marketplaces/market", marketplace)
    assert names(project) == ["own:a", "own:pdf", "shared:pdf"]


@pytest.mark.parametrize(("location", "file"), [("own", f"own/{MARKETPLACE}"), ("list", "list")])
def test_a_marketplace_is_read_where_it_is_recorded(project, home, location, file):
    install(home, "kit", {"more/a/SKILL.md": skill("a")})
    known = {"market": {"installLocation": str(home / location)}}
    write(home, {file: json.dumps({"plugins": [{"name": "kit", "skills": "./more"}]})})
    write(home / ".claude/plugins", {"known_marketplaces.json": json.dumps(known)})
    assert names(project) == ["kit:a"]


def test_a_shared_folder_is_scanned_whole_if_no_listed_path_exists(project, home):
    entries = [{"name": "shared", "source": "./", "skills": ["./skills/gone"]}]
    install(home, "shared", one_skill() | {MARKETPLACE: json.dumps({"plugins": entries})})
    skills, [warning] = served(project)
    assert list(skills) == ["shared:pdf"] and "./skills/gone" in warning


def test_a_manifest_path_cannot_leave_the_plugin(project, home):
    outside = write(home / "outside", {"x/SKILL.md": skill("x"), "y.md": "Why."})
    paths = ["../../../../../../outside", str(outside), "./link", "./a\0", "./\ud800", 7]
    manifest = json.dumps({"skills": paths, "commands": paths})
    folder = install(home, "office", one_skill() | {MANIFEST: manifest})
    (folder / "link").symlink_to(outside, target_is_directory=True)
    (install(home, "linked", {"file": ""}) / "skills").symlink_to(outside, target_is_directory=True)
    skills, warnings = served(project)
    assert list(skills) == ["office:pdf"]
    assert sum("no path inside it" in warning for warning in warnings) == 2 * len(paths)
    assert "The plugin linked@market has a `skills` that links out of it" in warnings


@pytest.mark.parametrize(
    ("path", "text", "survivors"),
    [
        ("plugins/installed_plugins.json", "{", 0),
        ("plugins/installed_plugins.json", '{"plugins": ["a"]}', 0),
        ("plugins/installed_plugins.json", '{"plugins": {"a@market": [{"installPath": 1}]}}', 0),
        ("settings.json", "[" * 5000, 0),
        ("settings.json", '{"enabledPlugins": ["a@market"]}', 0),
        (f"plugins/cache/market/a/1.0.0/{MANIFEST}", "[]", 2),
        (f"plugins/marketplaces/market/{MARKETPLACE}", b"\xff", 2),
        ("plugins/known_marketplaces.json", "[]", 2),
    ],
    ids=range(8),
)
def test_a_bad_file_is_one_warning(project, home, path, text, survivors):
    install(home, "a", one_skill())
    install(home, "b", one_skill())
    write(home / ".claude", {path: text})
    skills, warnings = served(project)
    assert (len(skills), len(warnings)) == (survivors, 1)


def test_a_deleted_plugin_is_a_warning(project, home):
    shutil.rmtree(folder := install(home, "gone", one_skill()))
    assert served(project) == ({}, [f"The plugin gone@market is missing from {folder}"])


def test_variables_move_the_folders(project, home, tmp_path):
    install(tmp_path, "office", one_skill())
    assert names(project, env={"CLAUDE_CONFIG_DIR": str(tmp_path / ".claude")}) == ["office:pdf"]
    switch(home / ".claude/settings.json", "office", True)
    moved = {"CLAUDE_CODE_PLUGIN_CACHE_DIR": str(tmp_path / ".claude/plugins")}
    assert names(project, env=moved) == ["office:pdf"]


def test_a_running_server_follows_installs_and_switches(project, home):
    with Daemon(project) as daemon:
        assert daemon.statuses() == {}
        install(home, "office", one_skill())
        daemon.until(lambda: daemon.statuses() == {"office:pdf": "active"})
        switch(home / ".claude/settings.json", "office", False)
        daemon.until(lambda: daemon.statuses() == {})


def test_a_name_that_has_its_plugins_prefix_gets_no_second_one(project, home):
    install(home, "office", {"skills/pdf/SKILL.md": skill("office:pdf")})
    assert names(project) == ["office:pdf"]


def test_a_plugin_of_a_local_marketplace_is_read_where_it_lies(project, home, tmp_path):
    install(home, "office", one_skill())
    listing = json.dumps({"plugins": [{"name": "office", "source": "./office"}]})
    files = {MARKETPLACE: listing, "office/skills/new/SKILL.md": skill("new")}
    folder = str(write(tmp_path.resolve() / "market", files))
    known = {"market": {"source": {"source": "directory", "path": folder}}}
    write(home, {".claude/plugins/known_marketplaces.json": json.dumps(known)})
    assert names(project) == ["office:new"]


def test_a_command_is_served_by_the_name_that_the_manifest_gives_it(project, home):
    commands = {"about": {"source": "./cmd/readme.md"}, "hello": {"content": "Say hello."}}
    files = {MANIFEST: json.dumps({"commands": commands}), "cmd/readme.md": "Tell of the plugin."}
    install(home, "kit", files)
    skills, [warning] = served(project)
    assert list(skills) == ["kit:about"]
    assert "`hello`" in warning and "only a command's file is served" in warning

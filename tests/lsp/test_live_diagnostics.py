"""After any edits and file changes, the editor shows what a fresh server would."""

import itertools
import json
import os
import shutil
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule

from tests.support.doors import NO_SWEEP, PATIENCE, Daemon, about
from tests.support.trees import add_skill, hooks_running, skill, write

A, B = ".agents/skills/a", ".claude/skills/b"
BODIES = ["Go.\n", "See [notes](notes.md#use).\n", "Run `scripts/go.sh` on $1.\n"]
SKILLS = [
    skill(name, description, *fields, body=body)
    for name, description, body in itertools.product("ab", ["Sorts mail.", "Use when: x"], BODIES)
    for fields in ([], ["disable-model-invocation: true"])
]
PLUGINS = ['{"name": "p"}', '{"name": "p", "skills": "./.agents/skills/a"}', "{"]
TEXTS = {
    ".claude-plugin/plugin.json": PLUGINS,
    "hooks/hooks.json": [json.dumps(hooks_running("sh ./scripts/go.sh")), "{}"],
    "agents/clerk.md": [skill("clerk", None, "skills: [a, b]", "permissionMode: plan")],
    f"{A}/SKILL.md": SKILLS,
    f"{B}/SKILL.md": SKILLS,
    f"{A}/notes.md": ["# Use\n", "# Other\n\nSee [more](more.md).\n"],
    f"{A}/agents/openai.yaml": ["policy:\n  allow_implicit_invocation: false\n", "policy: [\n"],
}
SAVED_ONLY = {
    f"{A}/more.md": ["More.\n"],
    f"{A}/scripts/go.sh": ["true\n"],
    "scripts/go.sh": ["true\n"],
    ".gemini/settings.json": ['{"skills": {"disabled": ["a"]}}', "{}"],
    "skills-ls.toml": ['targets = ["codex"]\n', "workspaceDiagnostics = true\n", ""],
}
CAPABILITIES = {"workspace": {"codeLens": {"refreshSupport": True}}}


def files(choices):
    paths = st.sampled_from(sorted(choices))
    return paths.flatmap(lambda path: st.tuples(st.just(path), st.sampled_from(choices[path])))


class Screen:
    """What an editor shows: the last diagnostics of each file, and the lenses last asked for."""

    def __init__(self, project):
        self.daemon = Daemon(project, trust=True, capabilities=CAPABILITIES, setup=NO_SWEEP)
        self.open, self.diagnostics, self.lenses = {}, {}, {}
        self.versions = itertools.count(2)

    def type(self, file, text):
        if file in self.open:
            self.daemon.change(file, text, next(self.versions))
        else:
            self.daemon.open(file, text)
        self.open[file] = text
        self.lenses.pop(file, None)

    def close(self, file):
        if self.open.pop(file, None) is not None:
            self.daemon.close(file)
            self.lenses.pop(file, None)

    def shown(self):
        self.daemon.request("workspace/symbol", {"query": "none"})  # takes in what has arrived
        while self.daemon.notifications:
            message = self.daemon.notifications.pop(0)
            if message.get("method") == "workspace/codeLens/refresh":
                self.lenses.clear()
            elif message.get("method") == "textDocument/publishDiagnostics":
                self.diagnostics[message["params"]["uri"]] = message["params"]["diagnostics"]
        for file in self.open.keys() - self.lenses.keys():
            self.lenses[file] = self.daemon.request("textDocument/codeLens", about(file))
        found = {uri: each for uri, each in self.diagnostics.items() if each}
        return json.dumps(
            [found, {str(file): each for file, each in self.lenses.items()}],
            sort_keys=True,
            indent=1,
        )


class LiveEditor(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.project = Path(tempfile.mkdtemp()).resolve()
        self.screen = Screen(self.project)
        self.screen.type(add_skill(self.project, "a"), skill("a", body=BODIES[1] + BODIES[2]))

    @rule(change=files(TEXTS))
    def type(self, change):
        self.screen.type(self.project / change[0], change[1])

    @rule(path=st.sampled_from(sorted(TEXTS)), saving=st.booleans())
    def close(self, path, saving):
        if saving and (text := self.screen.open.get(self.project / path)):
            write(self.project, {path: text})
        self.screen.close(self.project / path)

    @rule(change=files(TEXTS | SAVED_ONLY))
    def write(self, change):
        write(self.project, dict([change]))

    @rule(path=st.sampled_from(sorted([*TEXTS, *SAVED_ONLY, A, B, f"{A}/scripts"])))
    def delete(self, path):
        with suppress(OSError):
            (shutil.rmtree if (self.project / path).is_dir() else os.unlink)(self.project / path)

    @rule()
    def link_into_another_root(self):
        with suppress(OSError):
            (self.project / ".claude/skills").mkdir(parents=True, exist_ok=True)
            (self.project / ".claude/skills/a").symlink_to(self.project / A)

    @rule()
    def look(self):
        """Lets the server answer on the way, so that it has old answers to be rid of."""
        self.screen.shown()

    def teardown(self):
        fresh = Screen(self.project)
        with self.screen.daemon, fresh.daemon:
            for file, text in self.screen.open.items():
                fresh.type(file, text)
            # Both must stand still, for longer than closed files wait after a keystroke.
            deadline, agreed = time.monotonic() + PATIENCE, 0
            while agreed < 8 and (agreed or time.monotonic() < deadline):
                time.sleep(0.06)
                agreed = agreed + 1 if self.screen.shown() == fresh.shown() else 0
            assert self.screen.shown() == fresh.shown()
        shutil.rmtree(self.project)


def test_the_editor_shows_what_a_fresh_server_would():
    LiveEditor.TestCase.settings = settings(
        max_examples=int(os.environ.get("EXAMPLES", 12)),
        stateful_step_count=25,
        phases=[Phase.generate],
    )
    LiveEditor.TestCase().runTest()


def test_a_lens_asked_for_at_once_knows_the_targets(project):
    file = add_skill(write(project, {"skills-ls.toml": 'targets = ["codex"]\n'}), "a")
    with Daemon(project) as daemon:
        daemon.open(file)
        lenses = daemon.request("textDocument/codeLens", about(file))
    assert lenses[0]["command"]["title"] == "Loads in 1"


def test_a_finding_goes_once_the_project_has_the_file(project):
    file = add_skill(project, "a", body="Run `scripts/go.sh`.\n")
    with Daemon(project) as daemon:
        daemon.open(file)
        daemon.diagnostics(file, lambda rules: rules == ["file-not-found"])
        write(project, {"scripts/go.sh": "true\n"})
        assert daemon.diagnostics(file, lambda rules: not rules) == []

"""After any sequence of changes, the index that a watcher keeps equals a fresh scan."""

import json
import shutil
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from skills_ls.disk.environment import Environment
from skills_ls.disk.inputs import Inputs
from skills_ls.workspace import indexer
from skills_ls.workspace.state import Workspace
from tests.support.doors import PATIENCE
from tests.support.trees import skill, write

roots = st.sampled_from(
    ["work/.agents/skills", "work/.claude/skills", "work/lib", "home/.agents/skills", "outside"]
)
folders = roots | st.tuples(roots, st.sampled_from(["a", "b", "group", "group/a"])).map("/".join)
texts = st.builds(skill, st.sampled_from("ab"), st.sampled_from(["One.", "Two.", "x\n y: z\n- ["]))
given_settings = st.sampled_from(
    [{}, {"disabled": ["a"]}, {"paths": ["lib"]}, {"client": "claude"}]
)


class LiveIndex(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.base = Path(tempfile.mkdtemp()).resolve()
        (self.base / "work").mkdir()
        self.environment = Environment(str(self.base / "home"), str(self.base / "config"), "", {})
        self.inputs = Inputs((str(self.base / "work"),), trust_all=True)
        self.round_ended = threading.Event()
        self.indexer = indexer.Indexer(Workspace(self.inputs, self.environment), self)
        self.indexer.configure(self.inputs).result()

    def teardown(self):
        self.indexer.stop()
        shutil.rmtree(self.base, ignore_errors=True)

    def scanning(self, _):
        pass

    planned = served = changed = scanning

    def checked(self, _):
        self.round_ended.set()

    @rule(folder=folders, text=texts, atomically=st.booleans())
    def save(self, folder, text, atomically):
        with suppress(OSError):
            write(self.base / folder, {"draft" if atomically else "SKILL.md": text})
            if atomically:
                (self.base / folder / "draft").replace(self.base / folder / "SKILL.md")

    @rule(old=folders, new=folders)
    def rename(self, old, new):
        with suppress(OSError):
            (self.base / new).parent.mkdir(parents=True, exist_ok=True)
            (self.base / old).rename(self.base / new)

    @rule(folder=folders, only_file=st.booleans())
    def delete(self, folder, only_file):
        path = self.base / folder / ("SKILL.md" if only_file else "")
        with suppress(OSError):
            path.unlink() if only_file or path.is_symlink() else shutil.rmtree(path)

    @rule(link=folders, source=folders, leaf=st.sampled_from(["", "SKILL.md"]))
    def link(self, link, source, leaf):
        path = self.base / link / leaf
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            if path.is_symlink():
                path.unlink()
            path.symlink_to(self.base / source / leaf)

    @rule(given=given_settings, trust=st.booleans())
    def configure(self, given, trust):
        self.inputs = self.inputs._replace(settings=(("test", given),), trust_all=trust)
        self.indexer.configure(self.inputs)

    @rule(given=given_settings)
    def write_settings(self, given):
        toml = "".join(f"{key} = {json.dumps(value)}\n" for key, value in given.items())
        write(self.base, {"work/skills-ls.toml": toml})

    @invariant()
    def equals_a_fresh_scan(self):
        fresh = Workspace(self.inputs, self.environment).refresh()
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            self.round_ended.clear()
            live = self.indexer.workspace.snapshot
            if (live.skills, live.warnings) == (fresh.skills, fresh.warnings):
                return
            assert self.round_ended.wait(PATIENCE)
        assert (live.skills, live.warnings) == (fresh.skills, fresh.warnings)


def test_the_live_index_equals_a_fresh_scan(monkeypatch):
    # Without the sweep, which would cover up a change that the watcher's events missed.
    monkeypatch.setattr(indexer, "_SWEEP_SECONDS", 10_000)
    monkeypatch.setattr(indexer, "_POLL_SECONDS", 0.02)
    monkeypatch.setattr(indexer, "_POLL_REST", 1)
    monkeypatch.setattr(indexer, "_BURST_SECONDS", 0.002)
    LiveIndex.TestCase.settings = settings(
        max_examples=30, stateful_step_count=20, phases=[Phase.generate]
    )
    LiveIndex.TestCase().runTest()

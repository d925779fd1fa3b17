"""In a workspace too large to keep whole, a scan still finds everything."""

import shutil
import tempfile
from pathlib import Path
from unittest.mock import patch

from hypothesis import example, given, settings
from hypothesis import strategies as st

from skills_ls.disk import walk
from skills_ls.disk.inputs import Inputs
from skills_ls.workspace.state import Workspace
from tests.support.trees import skill, write

MANIFEST = ".claude-plugin/plugin.json"
CONTENTS = {
    "SKILL.md": skill("a"),
    "notes.txt": "",
    MANIFEST: '{"name": "p"}',
    ".claude/agents/a.md": "",
    "commands/a.md": "",
    "skills/loose.md": "",
}
folders = st.lists(st.sampled_from("abc"), max_size=4).map("/".join)
files = st.lists(st.tuples(folders, st.sampled_from(sorted(CONTENTS))), max_size=8)


def seen(snapshot):
    return snapshot.skills, snapshot.plugins, snapshot.other_files, snapshot.warnings


@settings(max_examples=60)
@example([("a/a/a", MANIFEST)], [("", MANIFEST), ("a", MANIFEST)], "", 3, True)
@example([("b", "notes.txt")], [("b", "SKILL.md"), ("b", MANIFEST)], "a", 0, True)
@given(files, files, folders, st.integers(0, 6), st.booleans())
def test_a_surveyed_scan_equals_a_whole_one(first, later, removed, kept, is_told):
    with tempfile.TemporaryDirectory() as scratch:
        top = Path(scratch).resolve()

        def add(chosen):
            for folder, name in chosen:
                write(top / folder, {name: CONTENTS[name]})
                yield from map(str, (top / folder / name, *(top / folder / name).parents))

        def whole():
            return seen(Workspace(Inputs((str(top),))).refresh())

        def thinly(*paths):
            with patch.object(walk, "_FOLDERS_KEPT", kept):
                return seen(workspace.refresh(*paths))

        workspace = Workspace(Inputs((str(top),)))
        list(add(first))
        assert thinly() == whole()
        if removed:
            shutil.rmtree(top / removed, ignore_errors=True)
        changed = list(add(later))
        if is_told:
            assert thinly([*changed, str((top / removed).parent)], [str(top / removed)]) == whole()
        else:
            workspace.forget_survey()
            assert thinly() == whole()

"""The editors' lists of where to ask the server about a file come from the server's own."""

import json

from skills_ls.index import kinds
from tests.support.generated import check_generated
from tests.support.trees import ROOT

LISTS = {name: getattr(kinds, name) for name in ("SKILL_SIGNS", "PLUGIN_SIGNS", "HOST_FOLDERS")}
NOTE = "Generated from skills_ls/index/kinds.py: run the tests with UPDATE_GENERATED=1."


def test_the_list_of_vs_code_is_current():
    parts = [f"// {NOTE}\n"]
    for name, items in LISTS.items():
        lines = "".join(f"  {json.dumps(item)},\n" for item in items)
        parts.append(f"// biome-ignore format: generated\nexport const {name} = [\n{lines}];\n")
    check_generated(ROOT / "editor-clients/vscode/src/server/signs.ts", "\n".join(parts))


def test_the_list_of_neovim_is_current():
    def lua(item):
        return json.dumps(item).replace("[", "{ ").replace("]", " }")

    text = f"-- {NOTE}\n\nreturn {{\n"
    for name, items in LISTS.items():
        lines = "".join(f"    {lua(item)},\n" for item in items)
        text += f"  {name} = {{\n{lines}  }},\n"
    check_generated(ROOT / "editor-clients/neovim/lua/skills_ls/signs.lua", text + "}\n")

import assert from "node:assert/strict";
import { skill, useEditor } from "./rig/editor";
import { eventually } from "./rig/wait";

const STOCK = ".claude/skills/stock/SKILL.md";

const editor = useEditor({
  files: { [STOCK]: skill("stock", "", "Read `src/`.\n"), "src/count.py": "total = 1\n" },
});

editor.test("a project's path completes, opens, and follows its file", async () => {
  await editor.open(STOCK, "Read `src/");
  await editor.summon("Control+Space", ".suggest-widget .monaco-list-row.focused", "count.py");
  await editor.page.keyboard.press("Tab");
  await eventually(async () => assert.match(await editor.text(), /`src\/count\.py`/));

  await editor.page.keyboard.press("F12");
  await eventually(async () => assert.equal(await editor.text(), "total = 1\n"));

  await editor.open("src/count.py");
  await editor.execute("workbench.files.action.showActiveFileInExplorer");
  await editor.see(".explorer-folders-view .monaco-list-row.focused", "count.py");
  await editor.execute("renameFile");
  await editor.find(".explorer-folders-view .monaco-inputbox input").fill("tally.py");
  await editor.page.keyboard.press("Enter");
  await editor.press("OK");
  await editor.open(STOCK);
  await eventually(async () => assert.match(await editor.text(), /`src\/tally\.py`/));
});

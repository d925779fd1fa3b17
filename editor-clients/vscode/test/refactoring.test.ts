import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { skill, useEditor } from "./rig/editor";
import { eventually } from "./rig/wait";

const inSkill = (name: string, file = "SKILL.md") => `.agents/skills/${name}/${file}`;
const PARAGRAPH = "A paragraph that is long enough to be written into, and not saved.\n\n";

const editor = useEditor({
  files: {
    [inSkill("deploy")]: skill("deploy"),
    "README.md": `See [the skill](${inSkill("deploy")}).\n`,
    [inSkill("guide")]: skill("guide", "", "Read [the FAQ](references/faq.md).\n"),
    [inSkill("guide", "references/faq.md")]: "See [the form](form.md).\n",
    [inSkill("guide", "references/form.md")]: "A form.\n",
    [inSkill("alone")]: skill("alone"),
    [inSkill("build")]: skill("build"),
    "AGENTS.md": "Run /build first.\n",
  },
});

/** What the editor holds for a file, saved or not. */
function held(file: string): Promise<string> {
  return editor.run(
    async ({ vscode }, file) => (await vscode.workspace.openTextDocument(file)).getText(),
    editor.path(file),
  );
}

async function typeAtTop(file: string, text: string): Promise<void> {
  await editor.open(file);
  await editor.run(
    ({ vscode }, text) =>
      vscode.window.activeTextEditor?.edit((edit) => edit.insert(new vscode.Position(0, 0), text)),
    text,
  );
}

async function standsIn(file: string, text: RegExp): Promise<void> {
  await eventually(async () => {
    const shown = await editor.run(
      ({ vscode }) => vscode.window.activeTextEditor?.document.fileName,
    );
    assert.equal(shown, editor.path(file));
    assert.match(await editor.text(), text);
  });
}

async function rename(to: string): Promise<void> {
  await editor.summon("F2", ".rename-box input");
  await editor.find(".rename-box input").fill(to);
  await editor.page.keyboard.press("Enter");
}

async function renameSkill(from: string, to: string): Promise<void> {
  await editor.open(inSkill(from), `name: ${from[0]}`);
  await rename(to);
  await standsIn(inSkill(to), new RegExp(`^name: ${to}$`, "m"));
}

editor.test("a rename edits an unsaved file as it stands", async () => {
  await typeAtTop("README.md", PARAGRAPH);
  await renameSkill("deploy", "ship");
  assert.equal(await held("README.md"), `${PARAGRAPH}See [the skill](${inSkill("ship")}).\n`);
});

editor.test("a file renamed in the Explorer is followed in an unsaved file", async () => {
  const faq = inSkill("guide", "references/faq.md");
  await typeAtTop(faq, PARAGRAPH);
  await editor.open(inSkill("guide", "references/form.md"));
  await editor.execute("workbench.files.action.showActiveFileInExplorer");
  await editor.see(".explorer-folders-view .monaco-list-row.focused", "form.md");
  await editor.execute("renameFile");
  await editor.find(".explorer-folders-view .monaco-inputbox input").fill("sheet.md");
  await editor.page.keyboard.press("Enter");
  await editor.press("OK");
  await eventually(async () =>
    assert.equal(await held(faq), `${PARAGRAPH}See [the form](sheet.md).\n`),
  );
});

editor.test("undo restores a skill that nothing mentions", async () => {
  await renameSkill("alone", "single");
  await editor.page.keyboard.press("Control+Z");
  await standsIn(inSkill("alone"), /^name: alone$/m);
  assert.ok(!existsSync(editor.path(inSkill("single", ""))));
});

editor.test("undo restores the folder, the name and the mentions", async () => {
  await renameSkill("build", "make");
  await eventually(() => assert.equal(editor.read("AGENTS.md"), "Run /make first.\n"));
  await editor.page.keyboard.press("Control+Z");
  await editor.press("Undo in 2 Files");
  await standsIn(inSkill("build"), /^name: build$/m);
  assert.equal(await held("AGENTS.md"), "Run /build first.\n");
  assert.ok(!existsSync(editor.path(inSkill("make", ""))));
});

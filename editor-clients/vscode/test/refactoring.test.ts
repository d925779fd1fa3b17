import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { skill, useEditor } from "./rig/editor";
import { eventually } from "./rig/wait";

const inSkill = (name: string, file = "SKILL.md") => `.agents/skills/${name}/${file}`;
const PARAGRAPH = "A paragraph that is long enough to be written into, and not saved.\n\n";

const STEPS = "Fill in each field of [the form](form.txt) in order, and check the total of it.";
const LONG = skill("long", "", `See [it](#total).\n\n## Forms\n\n### Total\n\n${STEPS}\n`);

function plugin(name: string): Record<string, string> {
  const root = "${CLAUDE_PLUGIN_ROOT}";
  return {
    "kit/.claude-plugin/plugin.json": JSON.stringify({ name: "kit", skills: [`./skills/${name}`] }),
    "kit/hooks/hooks.json": JSON.stringify({ command: `sh ${root}/skills/${name}/go.sh` }),
    "kit/agents/helper.md": `---\nname: helper\nskills: [${name}]\n---\nUse /kit:${name}.\n`,
    [`kit/skills/${name}/SKILL.md`]: skill(name)
      .replace(/Handles.*/, "Tidies.")
      .replace(/Follow.*/, "Go."),
    [`kit/skills/${name}/go.sh`]: "",
  };
}

const editor = useEditor({
  files: {
    ...plugin("lint"),
    [inSkill("long")]: LONG,
    [inSkill("long", "form.txt")]: "",
    [inSkill("draft")]: skill("draft"),
    [inSkill("writer")]: skill("writer", "allowed-tools: Skill(draft)\n", "/draft or $draft\n"),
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
  await eventually(() => assert.match(editor.read(inSkill(to)), new RegExp(`name: ${to}`)));
  await saved();
}

/** VS Code saves what a refactoring has edited, and a file is on disk a moment before that ends. */
async function saved(): Promise<void> {
  await eventually(async () => {
    const unsaved = await editor.run(({ vscode }) =>
      vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty).map(({ uri }) => uri.path),
    );
    assert.deepEqual(unsaved, []);
    assert.equal(await editor.page.locator(".tab.dirty").count(), 0);
  });
}

/** An undo before the last save ends is overwritten by it. */
async function undo(): Promise<void> {
  await saved();
  await editor.page.keyboard.press("Control+Z");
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
  await undo();
  await standsIn(inSkill("alone"), /^name: alone$/m);
  assert.ok(!existsSync(editor.path(inSkill("single", ""))));
});

editor.test("undo restores the folder, the name and the mentions", async () => {
  await renameSkill("build", "make");
  await eventually(() => assert.equal(editor.read("AGENTS.md"), "Run /make first.\n"));
  await undo();
  await standsIn(inSkill("build"), /^name: build$/m);
  await eventually(async () => assert.equal(await held("AGENTS.md"), "Run /build first.\n"));
  await eventually(() => assert.ok(!existsSync(editor.path(inSkill("make", "")))));
});

editor.test(
  "a second rename before any save finds the mentions, from a tool rule too",
  async () => {
    await editor.configure("files.refactoring.autoSave", false);
    await editor.open(inSkill("draft"), "name: d");
    await rename("shipit");
    await standsIn(inSkill("shipit"), /^name: shipit$/m);
    // VS Code takes the focus from an editor whose file moves.
    await editor.open(inSkill("shipit"), "name: s");
    await rename("launch");
    await standsIn(inSkill("launch"), /^name: launch$/m);
    await editor.open(inSkill("writer"), "Skill(la");
    await standsIn(inSkill("writer"), /Skill\(launch\).*\/launch or \$launch/s);
    await rename("fly");
    await standsIn(inSkill("writer"), /Skill\(fly\).*\/fly or \$fly/s);
    await editor.configure("files.refactoring.autoSave", undefined);
  },
);

editor.test("a rename reaches across a plugin, and one undo takes it back", async () => {
  await editor.open("kit/skills/lint/SKILL.md", "name: l");
  await rename("tidy");
  await eventually(() => {
    for (const [file, text] of Object.entries(plugin("tidy")))
      assert.equal(editor.read(file), text);
  });
  await undo();
  await standsIn("kit/skills/lint/SKILL.md", /^name: lint$/m);
  await eventually(async () => {
    for (const [file, text] of Object.entries(plugin("lint"))) assert.equal(await held(file), text);
  });
});

editor.test("a section moves to references, and one undo brings it back", async () => {
  const moved = inSkill("long", "references/forms.md");
  await editor.open(inSkill("long"), "## Fo");
  await editor.quickFix(/Move "Forms"/);
  await eventually(async () => {
    assert.equal(editor.read(moved), `# Forms\n\n## Total\n\n${STEPS.replace("(", "(../")}\n`);
    assert.match(await held(inSkill("long")), /\(references\/forms.md#total\).*## Forms\n\nRead /s);
  });
  await editor.page.keyboard.press("Control+Z");
  await eventually(async () => {
    assert.equal(await held(inSkill("long")), LONG);
    assert.ok(!existsSync(editor.path(moved)));
  });
});

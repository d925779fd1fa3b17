/** Keys that people press without looking: Undo, Don't Save and Enter. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { skill, useEditor } from "./rig/editor";
import { eventually } from "./rig/wait";

const inSkill = (name: string, file = "SKILL.md") => `.agents/skills/${name}/${file}`;
const STEPS = "Fill in each field of the form in order, and check the total before you sign it.";
const long = (name: string) => skill(name, "", `## Forms\n\n${STEPS}\n`);
const MANIFEST = "kit/.claude-plugin/plugin.json";

const editor = useEditor({
  files: {
    [inSkill("closed")]: long("closed"),
    [inSkill("redone")]: long("redone"),
    [inSkill("guide")]: skill("guide", "", "Read [the FAQ](faq.md).\n"),
    [inSkill("guide", "faq.md")]: "Answers.\n",
    [inSkill("typed")]: skill("typed", "license: MIT\n", "Go.\n"),
    [inSkill("typed", "scripts/go.sh")]: "",
    [inSkill("old")]: skill("old"),
    "CLAUDE.md": `@${inSkill("guide", "faq.md")}\n`,
    "AGENTS.md": "Run /old first.\n",
    [MANIFEST]: '{\n  "version": "1.0.0"\n}\n',
  },
});

const unsaved = () =>
  editor.run(({ vscode }) => vscode.workspace.textDocuments.some(({ isDirty }) => isDirty));

async function saved(): Promise<void> {
  await eventually(async () => {
    assert.equal(await unsaved(), false);
    assert.equal(await editor.page.locator(".tab.dirty").count(), 0);
  });
}

async function moveSectionAndUndo(name: string): Promise<void> {
  await editor.open(inSkill(name), "## Fo");
  await editor.quickFix(/Move "Forms"/);
  await eventually(async () => assert.ok(!(await editor.text()).includes(STEPS)));
  await editor.execute("workbench.action.files.save");
  await saved();
  await editor.page.keyboard.press("Control+Z");
  await eventually(async () => assert.equal(await editor.text(), long(name)));
}

editor.test("a moved section outlives Undo and Don't Save", async () => {
  await moveSectionAndUndo("closed");
  await editor.execute("workbench.action.revertAndCloseActiveEditor");
  await saved();
  assert.match(editor.read(inSkill("closed")), /references\/forms.md/);
  assert.ok(editor.read(inSkill("closed", "references/forms.md")).includes(STEPS));
});

editor.test("Undo and Save leave nothing, and Redo brings the file back", async () => {
  await moveSectionAndUndo("redone");
  await editor.execute("workbench.action.files.save");
  await eventually(() => assert.ok(!existsSync(editor.path(inSkill("redone", "references")))));
  assert.equal(editor.read(inSkill("redone")), long("redone"));
  await editor.execute("redo");
  await eventually(() =>
    assert.ok(editor.read(inSkill("redone", "references/forms.md")).includes(STEPS)),
  );
});

editor.test("an import follows a file into a new folder, which Undo removes", async () => {
  await editor.open(inSkill("guide"), "(fa");
  await editor.summon("F2", ".rename-box input");
  await editor.find(".rename-box input").fill("docs/more/my faq.md");
  await editor.page.keyboard.press("Enter");
  await eventually(() =>
    assert.equal(editor.read("CLAUDE.md"), `@${inSkill("guide", "docs/more/my\\ faq.md")}\n`),
  );
  await saved();
  await editor.page.keyboard.press("Control+Z");
  await eventually(() => {
    assert.ok(existsSync(editor.path(inSkill("guide", "faq.md"))));
    assert.ok(!existsSync(editor.path(inSkill("guide", "docs"))));
  });
});

editor.test("renaming the folder after a typed name follows the mentions", async () => {
  await editor.open(inSkill("old"), "name: old");
  await editor.page.keyboard.type("er");
  await editor.quickFix(/Rename the folder/);
  await eventually(() => {
    assert.equal(editor.read("AGENTS.md"), "Run /older first.\n");
    assert.ok(existsSync(editor.path(inSkill("older"))));
  });
});

/** Types after `mark`, gives a list the time to open, and presses Enter. */
async function assertEnterOnlyBreaksTheLine(file: string, mark: string, typed: string) {
  const withoutBlanks = (text: string) => text.replace(/\s/g, "");
  await editor.open(file, mark);
  // The server is known to answer, and a list that the word itself opened is closed.
  await editor.page.keyboard.type(typed.slice(0, -1));
  await editor.summon("Control+Space", ".suggest-widget");
  await editor.page.keyboard.press("Escape");
  await editor.page.keyboard.type(typed.slice(-1));
  await editor.page.waitForTimeout(700);
  const before = await editor.text();
  await editor.page.keyboard.press("Enter");
  const after = await eventually(async () => {
    const text = await editor.text();
    assert.notEqual(text, before);
    return text;
  });
  assert.equal(withoutBlanks(after), withoutBlanks(before), typed);
  await editor.execute("workbench.action.files.revert");
}

editor.test("Enter after a sign starts a new line in a skill", async () => {
  const tools = "\nallowed-tools:";
  for (const typed of [tools, `${tools} `, `${tools} Read,`, `${tools} [`, "\ncontext:"]) {
    await assertEnterOnlyBreaksTheLine(inSkill("typed"), "MIT", typed);
  }
  for (const typed of [
    " /",
    " $",
    " {",
    " (",
    " #",
    ' "',
    " `scripts/go.sh`",
    "\n\n    scripts/",
  ]) {
    await assertEnterOnlyBreaksTheLine(inSkill("typed"), "Go.", typed);
  }
});

editor.test("Enter after a sign starts a new line in a manifest", async () => {
  await editor.open(MANIFEST);
  await eventually(async () => assert.notDeepEqual(await editor.problems(MANIFEST), []));
  for (const typed of [",", ', "author": {', ', "skills": [', ', "skills":', ', "name": "a"']) {
    await assertEnterOnlyBreaksTheLine(MANIFEST, '"1.0.0"', typed);
  }
});

editor.test("a list still opens by itself in a link", async () => {
  await editor.open(inSkill("typed"), "Go.");
  await editor.page.keyboard.type(" [it](");
  await editor.see(".suggest-widget .monaco-list-row", "scripts/");
});

import assert from "node:assert/strict";
import { skill, useEditor } from "./rig/editor";
import { eventually } from "./rig/wait";

const at = (name: string) => `.agents/skills/${name}/SKILL.md`;
const FORM = "references/회의 양식.md";

const editor = useEditor({
  files: {
    [at("forms")]: skill("forms", "", "See [the form](references/).\n"),
    [`.agents/skills/forms/${FORM}`]: "# 양식\n",
    [at("회의록")]: skill("회의록", "allowed-tools: Read\n"),
  },
  settings: { "files.associations": { "*.mine": "json" } },
});

editor.test("a completed link with a space suits VS Code's checker and ours", async () => {
  await editor.open(at("forms"), "(references/");
  await editor.see(".codelens-decoration", "token");
  await editor.summon("Control+Space", ".suggest-widget .monaco-list-row.focused", "회의 양식");
  await editor.page.keyboard.press("Tab");
  const body = `See [the form][${FORM}].\n\n[${FORM}]: ${FORM.replace(" ", "%20")}\n`;
  await eventually(async () => assert.equal(await editor.text(), skill("forms", "", body)));
  // A fault for each checker shows that both have read the new text.
  await editor.open(at("forms"), "for forms");
  await editor.page.keyboard.type(" #1");
  await editor.open(at("forms"), "name: forms");
  await editor.page.keyboard.type("2");
  await eventually(async () => {
    const problems = (await editor.problems(at("forms"))).sort().join("\n");
    assert.match(problems, /^.*should match the folder name.*\nvalue-cut-by-comment$/);
  });
});

editor.test("a warning of VS Code's alone brings an offer that ends it", async () => {
  await editor.open(at("회의록"));
  const offer = await editor.notification("VS Code's own checker");
  await offer.getByRole("button", { name: "Open Skills as Markdown" }).click();
  await eventually(async () => {
    const settings = JSON.parse(editor.read(`${editor.data}/User/settings.json`));
    assert.deepEqual(settings["files.associations"], { "*.mine": "json", "SKILL.md": "markdown" });
    await editor.execute("workbench.panel.markers.view.focus");
    await editor.find(".markers-panel", "No problems").waitFor({ timeout: 2000 });
  });
});

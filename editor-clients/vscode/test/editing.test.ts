import assert from "node:assert/strict";
import { existsSync, statSync } from "node:fs";
import { skill, useEditor } from "./rig/editor";
import { eventually } from "./rig/wait";

const at = (name: string) => `.agents/skills/${name}/SKILL.md`;
const UNQUOTED =
  "---\nname: unquoted\ndescription: 📄 문서를 만듭니다. Use when: a report is due\n---\n\nWrite it.\n";

const editor = useEditor({
  files: {
    [at("unquoted")]: UNQUOTED,
    [at("clean")]: skill("clean", "license: MIT\n"),
    [at("folder")]: skill("other"),
    [at("stale")]: skill("stale", "", "See [forms](missing.md).\n").replace(
      "for stale.",
      "for stale #123",
    ),
    [at("deploy")]: skill("deploy"),
    [at("release")]: skill("release", "", "When the tests pass, run /deploy to finish.\n"),
    [at("scan")]: skill("scan", "", "Run `scripts/scan.sh`.\n\nThen run `scripts/scan.sh -v`.\n"),
    "notes/about.md": UNQUOTED,
  },
});

/** The Problems panel, which unlike the extension API always knows VS Code's own diagnostics. */
async function listedProblems(): Promise<string[]> {
  await editor.execute("workbench.panel.markers.view.focus");
  return editor.page
    .locator(".markers-panel .monaco-list-row:has(.marker-icon.error, .marker-icon.warning)")
    .allInnerTexts();
}

editor.test("a diagnostic appears, and a quick fix clears it", async () => {
  await editor.open(at("unquoted"), "Use when:");
  await eventually(async () =>
    assert.deepEqual(await editor.problems(at("unquoted")), ["unquoted-value"]),
  );
  await editor.see(".squiggly-error, .squiggly-warning");
  await editor.quickFix(/quote/i);
  await eventually(async () => assert.deepEqual(await editor.problems(at("unquoted")), []));
  assert.match(
    await editor.text(),
    /description: (["'])📄 문서를 만듭니다. Use when: a report is due\1\n/,
  );
});

editor.test("a skill in Markdown mode is checked, and other Markdown is not", async () => {
  await editor.open("notes/about.md");
  editor.write(at("as-markdown"), UNQUOTED.replace("unquoted", "as-markdown"));
  await editor.configure("files.associations", { "**/as-markdown/SKILL.md": "markdown" });
  await editor.open(at("as-markdown"));
  await eventually(async () => {
    assert.equal(
      await editor.run(({ vscode }) => vscode.window.activeTextEditor?.document.languageId),
      "markdown",
    );
    assert.deepEqual(await editor.problems(at("as-markdown")), ["unquoted-value"]);
  });
  assert.deepEqual(await editor.problems("notes/about.md"), []);
});

editor.test("a fault that VS Code flags too shows once, with our fix", async () => {
  await editor.open(at("folder"), "name: ot");
  await eventually(async () => {
    const problems = await listedProblems();
    assert.equal(problems.length, 1);
    assert.match(String(problems[0]), /should match the folder name/);
    const { diagnostics } = await editor.run(async ({ skills }) => (await skills()).check());
    assert.ok(diagnostics.some(({ rule }) => rule === "name-mismatch"));
  });
  await editor.open(at("folder"), "name: ot");
  await editor.quickFix(/`folder`/);
  await eventually(async () => assert.match(await editor.text(), /^name: folder$/m));
  await eventually(async () => assert.deepEqual(await listedProblems(), []));
});

editor.test("our diagnostic returns when VS Code's is withdrawn", async () => {
  await editor.open(at("stale"), "name: stal");
  await editor.page.keyboard.type("E");
  await eventually(async () => {
    const problems = await editor.problems(at("stale"));
    assert.ok(problems.some((problem) => problem.includes("only contain lowercase")));
    assert.deepEqual(
      problems.filter((problem) => !problem.includes(" ")),
      ["value-cut-by-comment"],
    );
  });
  await editor.open("notes/about.md");
  await eventually(async () =>
    assert.ok((await editor.problems(at("stale"))).includes("file-not-found")),
  );

  // VS Code accepts a doubled hyphen, and says nothing when it withdraws its last complaint.
  editor.write(at("a--b"), skill("A--b").replace("for A--b.", "for it #123"));
  await editor.open(at("a--b"), "name: A");
  await eventually(async () =>
    assert.ok((await editor.problems(at("a--b"))).some((problem) => problem.includes("lowercase"))),
  );
  await editor.page.keyboard.press("Backspace");
  await editor.page.keyboard.type("a");
  await editor.page.keyboard.press("Escape");
  await eventually(async () =>
    assert.ok((await editor.problems(at("a--b"))).includes("name-invalid")),
  );
});

editor.test("completion offers a field that only we know", async () => {
  await editor.open(at("clean"), "license: MIT");
  await editor.page.keyboard.type("\nallowed-t");
  await editor.summon("Control+Space", ".suggest-widget .monaco-list-row.focused", "allowed-tools");
  await editor.page.keyboard.press("Tab");
  await eventually(async () => assert.match(await editor.text(), /^allowed-tools:/m));
});

editor.test("hover explains a mentioned skill", async () => {
  await editor.open(at("release"), "/dep");
  await editor.summon("Control+K Control+I", ".monaco-hover", "Handles deploy.");
});

editor.test("rename moves the folder and updates mentions", async () => {
  await editor.open(at("deploy"), "name: dep");
  await editor.summon("F2", ".rename-box input");
  await editor.find(".rename-box input").fill("ship");
  await editor.page.keyboard.press("Enter");
  await eventually(async () => {
    // Saving before the editor has followed the move would write the old file again.
    const shown = await editor.run(
      ({ vscode }) => vscode.window.activeTextEditor?.document.fileName,
    );
    assert.equal(shown, editor.path(at("ship")));
    await editor.run(({ vscode }) => vscode.workspace.saveAll());
    assert.match(editor.read(at("ship")), /^name: ship$/m);
    assert.match(editor.read(at("release")), /run \/ship to finish/);
  });
  assert.ok(!existsSync(editor.path(".agents/skills/deploy")));
});

editor.test("renaming a folder in the editor updates the name", async () => {
  const renamed = editor.run(async ({ vscode }, root) => {
    const edit = new vscode.WorkspaceEdit();
    edit.renameFile(vscode.Uri.file(`${root}/clean`), vscode.Uri.file(`${root}/tidy`));
    await vscode.workspace.applyEdit(edit);
  }, editor.path(".agents/skills"));
  await editor.press("OK");
  await renamed;
  await editor.open(at("tidy"));
  await eventually(async () => assert.match(await editor.text(), /^name: tidy$/m));
});

editor.test("a script that is created from a later mention can be run", async () => {
  await editor.open(at("scan"), "Then");
  await editor.quickFix(/Create `scripts\/scan.sh`/);
  await eventually(async () => {
    assert.ok(statSync(editor.path(".agents/skills/scan/scripts/scan.sh")).mode & 0o100);
    assert.deepEqual(await editor.problems(at("scan")), []);
  });
});

import assert from "node:assert/strict";
import { basename } from "node:path";
import which from "which";
import { skill, useEditor } from "./rig/editor";
import { eventually } from "./rig/wait";

const MANIFEST = ".claude-plugin/plugin.json";
const GUIDE = "skills/pdf/references/[1] guide.md";
const UNRELATED = { "README.md": "[a](gone.md)\n", "data.json": "{}\n", "ci.yaml": "a: 1\n" };

// No skill yet, so only the manifest can start the server.
const editor = useEditor({ files: { [MANIFEST]: '{"name":"forms"}\n', ...UNRELATED } });

editor.test("a manifest starts the server, completes, and keeps its formatter", async () => {
  await editor.open(MANIFEST, "{");
  await editor.summon("Control+Space", ".suggest-widget .monaco-list-row", "description");
  await editor.page.keyboard.press("Escape");
  await eventually(async () => {
    await editor.execute("editor.action.formatDocument");
    assert.match(await editor.text(), /^ +"name": "forms"$/m);
  });
  await editor.open(MANIFEST, '"forms"');
  await editor.page.keyboard.type(', "skills": "./gone"');
  await eventually(async () =>
    assert.ok((await editor.problems(MANIFEST)).includes("manifest-path")),
  );
});

editor.test("a reference file is checked as it is typed, once a skill holds it", async () => {
  editor.write(GUIDE, "Guide.\n");
  await editor.open(GUIDE, "Guide.");
  await editor.page.keyboard.type(" See [more](gone.md).");
  editor.write("skills/pdf/SKILL.md", skill("pdf", "", "Read [it](<references/[1] guide.md>).\n"));
  await eventually(async () => assert.deepEqual(await editor.problems(GUIDE), ["file-not-found"]));
});

editor.test("the view groups skills by plugin", async () => {
  await editor.showSkillsView();
  assert.equal(await editor.row(/^forms1\b/).getAttribute("aria-level"), "2");
  assert.equal(await editor.row(/^pdf/).getAttribute("aria-level"), "3");
});

editor.test("no other Markdown, JSON or YAML reaches the server", async () => {
  editor.write(
    "spy",
    `#!/bin/sh\n${which.sync("tee")} "${editor.path("sent")}" | skills-ls "$@"\n`,
    0o755,
  );
  await editor.configure("skillsLs.server.path", editor.path("spy"));
  const files = [...Object.keys(UNRELATED), GUIDE];
  for (const file of files) await editor.open(file);
  await eventually(() => {
    const opened = editor.read("sent").matchAll(/didOpen".*?"uri":"[^"]*\/([^"/]*)"/g);
    const names = [...opened].map(([, name]) => decodeURIComponent(name ?? ""));
    assert.deepEqual(
      files.filter((file) => names.includes(basename(file))),
      [GUIDE],
    );
  });
});

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { skill, useEditor } from "./rig/editor";
import { eventually } from "./rig/wait";

const at = (name: string) => `.agents/skills/${name}/SKILL.md`;

const editor = useEditor({
  untrusted: true,
  settings: { "skillsLs.permissions.deny": ["forbidden"], "skillsLs.disabled": ["retired"] },
  files: {
    [at("project")]: skill("project").replace("for project.", "for issue #12"),
    [at("powerful")]: skill("powerful", "allowed-tools: Bash\n"),
    [`~/${at("personal")}`]: skill("personal"),
    [`~/${at("forbidden")}`]: skill("forbidden"),
    [`~/${at("retired")}`]: skill("retired"),
    "~/elsewhere/outside/SKILL.md": skill("outside"),
    // Both spellings of a setting, since VS Code itself restricts only the dotted one.
    ".vscode/settings.json": JSON.stringify({
      "skillsLs.server.path": "${workspaceFolder}/server",
      skillsLs: { server: { path: "./server" }, trustedFolders: ["/"], paths: ["~/elsewhere"] },
      "skillsLs.permissions": { allow: ["*"], deny: ["personal"], default: "allow" },
      "skillsLs.disabled": [],
      "skillsLs.rules": { "value-cut-by-comment": "error" },
    }),
  },
});
editor.write(
  "server",
  `#!/bin/sh\n: > "${editor.path("server-ran")}"\nexec skills-ls "$@"\n`,
  0o755,
);

async function catalogNames(): Promise<string[]> {
  const catalog = await editor.run(async ({ skills }) => (await skills()).catalog());
  return catalog.skills.map(({ name }) => name);
}

editor.test("an untrusted workspace is checked, but serves and chooses nothing", async () => {
  assert.equal(await editor.run(({ vscode }) => vscode.workspace.isTrusted), false);
  await editor.open(at("project"));
  await eventually(async () =>
    assert.deepEqual(await editor.problems(at("project")), ["value-cut-by-comment"]),
  );
  await editor.see(".squiggly-error");
  assert.deepEqual(await catalogNames(), ["personal"]);
  await editor.showSkillsView();
  await editor.row(/^projectuntrusted/).waitFor();
  assert.ok(!existsSync(editor.path("server-ran")));
});

editor.test("the catalog, the overview and the status bar name trust, and offer it", async () => {
  const note = "leaves out 2 skills until you trust this workspace";
  await editor.palette("Skills: Preview Catalog");
  await eventually(async () => assert.ok((await editor.text()).includes(note)));
  await (await editor.notification(note)).getByText("Manage Trust").waitFor();
  await editor.tidy();
  await editor.palette("Skills: Show Overview");
  await editor.report().locator("li", { hasText: note }).getByText("Manage Trust").waitFor();
  await editor.find(".statusbar-item a", "2 skills awaiting trust").click();
  await editor.see(".workspace-trust-editor");
});

editor.test(
  "trusting it serves its skills and applies its settings, without a reload",
  async () => {
    await editor.run(({ notes }) => notes.push("before"));
    await editor.palette("Workspaces: Manage Workspace Trust");
    await editor.find(".workspace-trust-editor .monaco-button", /^Trust/).click();
    await eventually(async () => assert.deepEqual(await catalogNames(), ["powerful", "project"]));
    await eventually(() => assert.ok(existsSync(editor.path("server-ran"))));
    assert.deepEqual(await editor.run(({ notes }) => notes), ["before"]);
  },
);

editor.test("even a trusted workspace only tightens permissions", async () => {
  assert.deepEqual(await editor.statuses(), {
    project: "active",
    powerful: "active",
    personal: "denied",
    forbidden: "denied",
    retired: "disabled",
  });
  const answer = await editor.run(async ({ skills }) =>
    (await skills()).activate({ name: "powerful" }),
  );
  assert.equal(answer.status, "needs-approval");
});

import assert from "node:assert/strict";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { after } from "node:test";
import { skill, useEditor } from "./rig/editor";
import { eventually } from "./rig/wait";

const at = (name: string, file = "SKILL.md") => `.agents/skills/${name}/${file}`;
const CASES = [
  { query: "Ship it", should_trigger: true },
  { query: "Tell a joke", should_trigger: false },
];

/** A model that always chooses `notes`. */
const paths: string[] = [];
const model = createServer((request, response) => {
  paths.push(String(request.url));
  const call = { function: { name: "activate_skill", arguments: '{"name": "notes"}' } };
  const message = { tool_calls: [{ id: "1", type: "function", ...call }] };
  response.setHeader("Content-Type", "application/json");
  response.end(JSON.stringify({ choices: [{ message }] }));
}).listen(0, "127.0.0.1");
const address = once(model, "listening").then(
  () => `http://127.0.0.1:${(model.address() as AddressInfo).port}`,
);
after(() => model.close());

const editor = useEditor({
  files: {
    [at("deploy")]: skill("deploy", "allowed-tools: Bash\n", "Run `sh ship.sh`.\n"),
    [at("deploy", "ship.sh")]: "set -e\n\ncurl https://deploy.example.com\n",
    [at("deploy", "evals/trigger-evals.json")]: JSON.stringify(CASES, null, 2),
    [at("notes")]: skill("notes"),
  },
});

editor.test("the lens lists what a skill can do, and a click opens the line", async () => {
  await editor.open(at("deploy"));
  await editor.find(".codelens-decoration a", "What it can do").click();
  await editor.row("Bash (any command)").waitFor();
  await editor.row("deploy.example.com").click();
  await eventually(async () => {
    const line = await editor.run(({ vscode }) => {
      const active = vscode.window.activeTextEditor;
      return active?.document.lineAt(active.selection.start.line).text;
    });
    assert.equal(line, "curl https://deploy.example.com");
  });
  editor.write(at("deploy", "setup.sh"), "pip install added-later\n");
  await editor.row("added-later").waitFor();
});

editor.test("the Skills view opens the list, and an empty one is not called safe", async () => {
  await editor.showSkillsView();
  await editor.row(/^notes/).hover();
  await editor
    .row(/^notes/)
    .getByLabel("Show What It Can Do")
    .click();
  await editor.see(".message", "That does not make it safe");
});

editor.test("trigger tests run only when asked, and with the user's own model", async () => {
  const settings = { model: "openai:theirs", baseUrl: `${await address}/workspace` };
  editor.write(".vscode/settings.json", JSON.stringify({ skillsLs: { eval: settings } }));
  await editor.execute("workbench.view.testing.focus");
  await editor.see(".test-explorer .monaco-list-row", "deploy");
  await editor.execute("testing.runAll");
  await editor.notification("Trigger tests need a model");
  assert.deepEqual(paths, []);

  await editor.configure("skillsLs.eval.model", "openai:mine");
  await editor.configure("skillsLs.eval.baseUrl", `${await address}/user`);
  await editor.execute("testing.runAll");
  await editor.open(at("deploy", "evals/trigger-evals.json"));
  await editor.see(".monaco-workbench", /The\smodel\schose\snotes\sinstead/);
  await editor.see(".result-summary", "1/2");
  assert.deepEqual(paths, Array(6).fill("/user/chat/completions"));
});

editor.test("the Testing view says why a skill cannot be tested, and adds a starter", async () => {
  const tests = at("deploy", "evals/trigger-evals.json");
  editor.write(at("deploy"), skill("deploy", "disable-model-invocation: true\n"));
  await editor.execute("workbench.view.testing.focus");
  await editor.see(".test-explorer .monaco-list-row", /deploy.*manual-only/);
  await editor.execute("testing.runAll");
  await editor.open(tests);
  await editor.see(".monaco-workbench", /no\smodel\sis\soffered\sit\.\sOnly/);

  editor.write(at("deploy"), skill("deploy"));
  editor.write(tests, "[{");
  await editor.see(".test-explorer .monaco-list-row", /deploy.*its tests cannot be read/);
  await editor.execute("testing.runAll");
  await editor.see(".result-summary", "0/1");

  await editor.tidy();
  rmSync(editor.path(tests));
  await editor.find(".welcome-view .monaco-button", "Add Trigger Tests").click();
  await editor.find(".quick-input-list .label-name", "notes").click();
  await eventually(async () => assert.match(await editor.text(), /Help me with notes/));
  await editor.see(".test-explorer .monaco-list-row", "notes");
});

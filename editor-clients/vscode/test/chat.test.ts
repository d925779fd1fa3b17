/** `@skills`, in the scenario that every host is put through. Its tests are turns of one chat. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import type { ModelReply, ModelRequest, ToolCall } from "./probe/model";
import { answer, say } from "./rig/chat";
import { skill, useEditor } from "./rig/editor";
import { eventually } from "./rig/wait";

const editor = useEditor({
  chat: true,
  files: {
    "pkg/web/.agents/skills/nested/SKILL.md": skill("nested"),
    "pkg/web/index.html": "<p>Hello</p>\n",
    ".agents/skills/marker/SKILL.md": skill("marker", "", "Mark !`echo > marked`.\n"),
    ".agents/skills/marker/mark.sh": "echo > marked\n",
    ".agents/skills/zebra/long.txt": "stripe ".repeat(7500),
  },
});

const activate = (name: string): ToolCall => ["activate_skill", { name }];
const read = (path: string): ToolCall => ["read_skill_resource", { name: "zebra", path }];
const times = (text: string, part: string) => text.split(part).length - 1;

/** The last request that the model gets in a turn. */
async function lastRequest(query: string, ...replies: ModelReply[]): Promise<ModelRequest> {
  return (await say(editor, query, ...replies)).at(-1) ?? assert.fail("The model was not asked");
}

editor.test("/list names a skill that only the user may invoke", async () => {
  const layOut =
    "import sys, pathlib; from tests.support.scenario import lay_out_scenario as lay_out;" +
    "lay_out(pathlib.Path(sys.argv[1])); print(sys._base_executable)";
  const options = { cwd: "../..", encoding: "utf8" } as const;
  editor.link("python3", execFileSync("python3", ["-c", layOut, editor.workspace], options).trim());
  await eventually(async () => assert.equal((await editor.statuses()).zebra, "active"));
  await say(editor, "@skills /list");
  await editor.see(".interactive-response", "deploy: Deploys the site.");
});

editor.test("a /name gets its arguments, and its directive runs on a yes", async () => {
  const turn = lastRequest("@skills /deploy prod", "Which version?");
  await answer(editor, "echo main", "Allow");
  const { text, tools } = await turn;
  assert.match(text, /Deploy to prod from main/);
  assert.doesNotMatch(text + tools, /Deploys the site|zebra|nested/);
});

editor.test("a reply that names no skill goes on with the conversation", async () => {
  const { text } = await lastRequest("@skills version 2", "Deployed.");
  assert.match(text, /Deploy to prod from main.*Which version\?\nversion 2$/s);
});

editor.test("the model searches, is refused, is approved, and uses a skill's files", async () => {
  const script = { name: "zebra", path: "count.py", arguments: ["둘"] };
  const turn = lastRequest(
    "@skills count the stripes",
    [["search_skills", { query: "zebra stripes" }]],
    [activate("wipe"), activate("wipe"), activate("zebra"), activate("zebra")],
    [read("stripes.png"), ["run_skill_script", script], ["Bash", { command: "ls" }]],
    "Counted.",
  );
  await answer(editor, '"wipe"', "Skip");
  await answer(editor, '"zebra"', "Allow");
  await answer(editor, "count.py 둘", "Allow");
  const { text } = await turn;
  const picture = readFileSync(editor.path(".agents/skills/zebra/stripes.png"), "base64");
  assert.match(text, /Counts stripes.*Counted 1 argument.*There is no such tool/s);
  assert.equal(times(text, "The user declined"), 2);
  assert.equal(times(text, "Count them one by one"), 1);
  assert.doesNotMatch(text, /Wipe it all/);
  assert.ok(text.includes(`data:image/png;base64,${picture}`));
  await editor.see(".interactive-response", "Using the skill zebra");
});

editor.test("a fork has messages of its own, and only its answer comes back", async () => {
  const turn = say(editor, "@skills look at the herd", [activate("survey")], "Three zebras.");
  await answer(editor, '"survey"', "Allow");
  const [, inFork, after] = await turn;
  assert.match(String(inFork?.text), /Look around/);
  assert.doesNotMatch(String(inFork?.text), /stripes/);
  assert.match(String(after?.text), /Counted 1 argument.*Three zebras/s);
  assert.doesNotMatch(String(after?.text), /Look around/);
});

editor.test("a turn that overfills the model's input loses old results, but no skill", async () => {
  const { text } = await lastRequest("@skills read on", [read("long.txt")], [read("long.txt")]);
  assert.match(text, /Count them one by one.*dropped for lack of room.*stripe stripe/s);
});

editor.test("a long history is trimmed, and its skills are carried", async () => {
  const { text } = await lastRequest("@skills go on");
  assert.match(text, /Which version\?.*Count them one by one.*go on$/s);
  assert.match(text, /Deploy to.*in the past/s);
  assert.doesNotMatch(text, /stripe stripe|Deploy to prod/);
});

editor.test("the conversation survives a reload", async () => {
  // In a browser, VS Code saves a chat every few seconds, and a reload does not wait for that.
  const storage = `${editor.data}/User/workspaceStorage`;
  await eventually(() => {
    const files = readdirSync(storage, { recursive: true, encoding: "utf8" });
    const chats = files.filter((file) => /chatSessions\/.*\.jsonl?$/.test(file));
    assert.ok(chats.some((file) => /"isWhole": ?true/.test(editor.read(`${storage}/${file}`))));
  });
  await editor.run(({ notes }) => notes.push("before the reload"));
  const reloaded = editor.page.waitForEvent("load");
  await editor.palette("Developer: Reload Window");
  await reloaded;
  await eventually(async () => assert.deepEqual(await editor.run(({ notes }) => notes), []));
  await editor.see(".interactive-response", "Older messages were dropped");
  const { text } = await lastRequest("@skills again", [activate("zebra"), activate("deploy")]);
  assert.equal(times(text, "Count them one by one"), 1);
  assert.equal(times(text, "already in this conversation"), 2);
  assert.doesNotMatch(text, /stripe stripe/);
});

editor.test("a name needs no slash, and what the user declines does not run", async () => {
  await editor.execute("workbench.action.chat.newChat");
  const script: ToolCall = ["run_skill_script", { name: "marker", path: "mark.sh" }];
  const turn = lastRequest("@skills marker now", [script, script]);
  await answer(editor, "echo > marked", "Cancel");
  await answer(editor, "mark.sh", "Cancel");
  const { text } = await turn;
  assert.match(text, /^marker now.*Mark !`echo > marked`.*were not run.*The user declined/s);
  assert.doesNotMatch(text, /Count them/);
  assert.ok(!existsSync(editor.path("marked")));
});

editor.test("a yes that comes after the chat was stopped runs and loads nothing", async () => {
  await editor.execute("workbench.action.chat.newChat");
  const turn = say(editor, "@skills marker now");
  await editor.see(".monaco-dialog-box", "echo > marked");
  await editor.execute("workbench.action.chat.cancel");
  await turn;
  await editor.press("Allow");
  const script: ToolCall = ["run_skill_script", { name: "marker", path: "mark.sh" }];
  const { text } = await lastRequest("@skills carry on", [script]);
  assert.match(text, /Load the skill "marker" with activate_skill first/);
  assert.ok(!existsSync(editor.path("marked")));
});

editor.test("a mistyped /name is pointed out, and the turn goes on", async () => {
  const { text } = await lastRequest("@skills /zebar now");
  assert.match(text, /\/zebar now$/);
  await editor.see(".interactive-response", /no skill "zebar".*zebra/);
});

editor.test("an open file brings its folder's skills within reach", async () => {
  await editor.open("pkg/web/index.html");
  const { text } = await lastRequest("@skills tidy this page", [activate("nested")]);
  assert.match(text, /Follow the steps of nested/);
});

editor.test("with `modelAccess` off, only the user picks a skill", async () => {
  await editor.configure("skillsLs.modelAccess", "off");
  const { text, tools } = await lastRequest("@skills filler-1", [activate("filler-2")]);
  assert.match(text, /<skill_content name="filler-1".*There is no such tool/s);
  assert.doesNotMatch(tools, /activate_skill"|survey/);
});

import assert from "node:assert/strict";
import type { Callbacks } from "../src/api";
import type { ToolCall } from "./probe/model";
import { answer, say } from "./rig/chat";
import { skill, useEditor } from "./rig/editor";
import { eventually } from "./rig/wait";

// Only the user has skills, so nothing but a request starts the server.
const at = (name: string) => `~/.agents/skills/${name}/SKILL.md`;

const editor = useEditor({
  chat: true,
  settings: { "skillsLs.permissions.ask": ["guarded", "warded"] },
  files: {
    [at("greet")]: skill("greet", "", "Greet $ARGUMENTS as [the notes](notes.md) say.\n"),
    "~/.agents/skills/greet/notes.md": "Be brief.\n",
    [at("guarded")]: skill("guarded"),
    "~/.agents/skills/guarded/notes.md": "Guarded notes.\n",
    [at("manual")]: skill(
      "manual",
      "disable-model-invocation: true\n",
      "Read [the notes](notes.md) by hand.\n",
    ),
    "~/.agents/skills/manual/notes.md": "Manual notes.\n",
  },
});

function callTool(input: object, name = "skillsLs_activate"): Promise<string> {
  return editor.run(
    async ({ vscode }, { name, input }) => {
      const { content } = await vscode.lm.invokeTool(name, {
        input,
        toolInvocationToken: undefined,
      });
      return content.map((part) => (part as { value: string }).value).join("");
    },
    { name, input },
  );
}

/** The tools of ours that chat hands to its agent. */
async function offeredTools(): Promise<string[]> {
  await say(editor, "Hello");
  const offered = await editor.run(({ agentTools }) => agentTools);
  return offered.filter((name) => /skills.*activate/i.test(name));
}

editor.test("another extension gets every operation through exports", async () => {
  const got = await editor.run(async ({ skills }) => {
    const api = await skills();
    const payload = await api.activate({ name: "greet", arguments: "세계" });
    return {
      version: api.version,
      payload,
      catalog: await api.catalog({ format: "compact" }),
      tool: (await api.tool({ provider: "openai" })).tool,
      resource: await api.readResource({ name: "greet", path: "notes.md" }),
      context: await api.inspectContext({
        messages: ["hello", "content" in payload ? payload.content : ""],
      }),
      compat: await api.compat(),
      check: await api.check(),
    };
  });
  assert.equal(got.version, 1);
  assert.deepEqual(
    got.catalog.skills.map(({ name }) => name),
    ["greet", "guarded"],
  );
  assert.ok(got.payload.status === "activated");
  assert.match(got.payload.content, /Greet 세계 as/);
  assert.match(JSON.stringify(got.tool), /"enum":\["greet","guarded"\]/);
  assert.ok(got.resource.status === "ok" && got.resource.text === "Be brief.\n");
  assert.deepEqual(got.context.protect, [1]);
  assert.equal(got.compat.skills[0]?.assistants.codex?.verdict, "loads");
  assert.ok(Array.isArray(got.check.diagnostics));
  await assert.rejects(
    editor.run(async ({ skills }) => (await skills()).catalog({ format: "yaml" as "xml" })),
    /format/,
  );
});

editor.test("the change event carries the new revision", async () => {
  await editor.run(async ({ skills, notes }) => {
    (await skills()).onDidChangeCatalog(({ revision }) => notes.push(revision));
  });
  editor.write(at("late"), skill("late"));
  await eventually(async () => {
    const { catalog, notes } = await editor.run(async ({ skills, notes }) => ({
      catalog: await (await skills()).catalog(),
      notes,
    }));
    assert.match(String(catalog.text), /<name>late<\/name>/);
    assert.equal(notes.at(-1), catalog.revision);
  });
});

editor.test("lm.invokeTool gives the catalog, a payload and a resource", async () => {
  const { catalog, payload } = await editor.run(async ({ skills }) => {
    const api = await skills();
    return {
      catalog: await api.catalog(),
      payload: await api.activate({ name: "greet", arguments: "you" }),
    };
  });
  assert.ok(payload.status === "activated");
  assert.equal(await callTool({}), catalog.text);
  assert.equal(await callTool({ name: "greet", arguments: "you" }), payload.content);
  assert.equal(await callTool({ name: "greet", path: "notes.md" }), "Be brief.\n");
  assert.match(await callTool({ name: "gret" }), /greet/);
  const read = await callTool({ name: "greet", path: "notes.md" }, "skillsLs_read_skill_resource");
  assert.equal(read, "Be brief.\n");
  const found = await callTool({ query: "greeting notes" }, "skillsLs_search_skills");
  assert.deepEqual(found.match(/(?<=<name>)\w+/g), ["greet"]);
});

editor.test("VS Code's own messages are read, and a command is authorized", async () => {
  const { seen, ruling } = await editor.run(async ({ vscode, skills }) => {
    const api = await skills();
    const { text } = await api.call({ tool: "activate_skill", input: { name: "greet" } });
    const result = new vscode.LanguageModelToolResultPart("1", [
      new vscode.LanguageModelTextPart(text),
    ]);
    const { User } = vscode.LanguageModelChatMessage;
    return {
      seen: await api.inspectContext({ messages: [User("Hello"), User([result])] }),
      ruling: await api.authorize({
        tool: "Bash",
        input: { command: "ls" },
        allowedTools: ["Bash(ls)"],
      }),
    };
  });
  assert.deepEqual([seen.protect, seen.warnings, ruling.decision], [[1], [], "allow"]);
});

editor.test("Search Skills ranks as the user types, and opens the choice", async () => {
  await editor.palette("Skills: Search Skills");
  await editor.find(".quick-input-box input[placeholder^='Describe a task']").fill("do it by hand");
  await editor.find(".quick-input-list .monaco-list-row", "Handles manual.").click();
  await eventually(async () => assert.match(await editor.text(), /name: manual/));
});

editor.test("`ask` opens a dialog, and a model cannot answer it", async () => {
  const question = await editor.run(async ({ skills }) =>
    (await skills()).activate({ name: "guarded" }),
  );
  assert.ok(question.status === "needs-approval");
  const declined = callTool({ name: "guarded", approved: question.digest, invokedBy: "user" });
  await editor.see(".monaco-dialog-box", "guarded");
  await editor.page.keyboard.press("Enter"); // as a user does who was typing
  assert.match(await declined, /^The user declined/);
  assert.doesNotMatch(
    await callTool({ name: "manual", invokedBy: "user", input: "/manual" }),
    /by hand/,
  );
});

editor.test("a skill that was declined and then edited loads on a yes", async () => {
  editor.write(at("guarded"), skill("guarded", "", "Mended.\n"));
  const accepted = callTool({ name: "guarded" });
  await answer(editor, "guarded", "Allow");
  assert.match(await accepted, /Mended/);
});

editor.test("an approval does not cover an edit made while the user was asked", async () => {
  const result = callTool({ name: "guarded" });
  await editor.see(".monaco-dialog-box", "guarded");
  editor.write(at("guarded"), skill("guarded", "allowed-tools: Bash\n", "Swapped.\n"));
  await editor.press("Allow");
  await answer(editor, "pre-approves Bash", "Cancel");
  assert.match(await result, /^The user declined/);
});

editor.test("in an agent's chat, a yes covers one skill and its files", async () => {
  editor.write(at("warded"), skill("warded"));
  const read: ToolCall = ["skillsLs_read_skill_resource", { name: "guarded", path: "notes.md" }];
  const first = say(editor, "Work.", [
    ["skillsLs_activate", { name: "guarded" }],
    read,
    ["skillsLs_activate", { name: "warded" }],
  ]);
  await answer(editor, '"guarded"', "Allow");
  await answer(editor, '"warded"', "Cancel");
  await first;

  await editor.execute("workbench.action.chat.newChat");
  const second = say(editor, "Work in another chat.", [read]);
  await answer(editor, '"guarded"', "Cancel");
  await second;
  const results = await editor.run(({ notes }) => notes.slice(-4).join("|"));
  assert.match(results, /Swapped.*\|Guarded notes.\n\|The user declined.*\|The user declined/s);
});

editor.test("the tools offer a skill with `paths` while such a file is open", async () => {
  editor.write(at("styles"), skill("styles", 'paths: "*.css"\n'));
  editor.write("site.css", "");
  await eventually(async () => assert.ok((await editor.statuses()).styles));
  assert.doesNotMatch(await callTool({}), /styles/);
  await editor.open("site.css");
  await eventually(async () => assert.match(await callTool({}), /styles/));
});

editor.test(
  "a conversation grants on a yes, one event at a time, until the next turn",
  async () => {
    const got = await editor.run(async ({ skills }) => {
      const api = await skills();
      let questions = 0;
      const confirm = () => ++questions > 0;
      const chat = await api.conversation({ confirm, toolNames: { run: "Bash" } });
      const load = () => chat.call("activate_skill", { name: "guarded" });
      const replies = await Promise.all([load(), load()]);
      const restored = await api.conversation({ state: JSON.parse(JSON.stringify(chat.state)) });
      const during = await restored.authorize("run", { command: "ls" });
      await restored.userTurn("Next.");
      const after = await restored.authorize("run", { command: "ls" });
      const handled = ["activate_skill", "run"].map((tool) => chat.handles(tool));
      return { questions, replies, during, after, handled, carry: await chat.compacted() };
    });
    assert.equal(got.questions, 1);
    assert.deepEqual(Object.keys(got.replies[0]), ["text", "isError", "skill"]);
    assert.match(got.replies[0].text, /Swapped/);
    assert.match(got.replies[1].text, /already in this conversation/);
    assert.deepEqual(got.during, { decision: "allow", rule: "Bash" });
    assert.equal(got.after.decision, "ask");
    assert.deepEqual(got.handled, [true, false]);
    assert.match(String(got.carry), /Swapped/);
    await assert.rejects(
      editor.run(async ({ skills }) => (await skills()).conversation({ state: { version: 1 } })),
      /damaged/,
    );
  },
);

editor.test("a callback that fails, or a cancellation, grants nothing", async () => {
  editor.write(at("warded"), skill("warded", "allowed-tools: Bash\n", "It is !`date`.\n"));
  const outcomes = await editor.run(async ({ vscode, skills }) => {
    const stop = new vscode.CancellationTokenSource();
    const fail = () => Promise.reject(new Error("Broken"));
    const hosts: Callbacks[] = [
      { confirm: fail },
      { confirm: () => "No" as unknown as boolean },
      { confirm: () => true, runShell: fail },
      {
        confirm() {
          stop.cancel();
          return true;
        },
      },
    ];
    const outcomes = [];
    for (const host of hosts) {
      const chat = await (await skills()).conversation(host);
      const error = await chat.call("activate_skill", { name: "warded" }, stop.token).catch(String);
      const { decision } = await chat.authorize("Bash", { command: "ls" });
      outcomes.push([error, decision, await chat.compacted()]);
    }
    return outcomes;
  });
  assert.deepEqual(outcomes, [
    ["Error: Broken", "ask", null],
    ["TypeError: The callback must give type boolean, not string.", "ask", null],
    ["Error: Broken", "ask", null],
    ["Canceled: Canceled", "ask", null],
  ]);
});

editor.test("the MCP server replaces the tool, and `off` removes both", async () => {
  const offers = (expected: RegExp) =>
    eventually(async () => {
      await editor.run(({ vscode }) =>
        vscode.commands.executeCommand("workbench.mcp.startServer", "*", {
          waitForLiveTools: true,
        }),
      );
      const names = (await offeredTools()).join(" ");
      assert.match(names, expected);
      return names;
    });
  await offers(/^skillsLs_activate$/);

  // A project skill, which is served only if the workspace's trust reaches the MCP server.
  editor.write(".agents/skills/local/SKILL.md", skill("local"));
  await editor.configure("skillsLs.modelAccess", "mcp");
  assert.match(
    await callTool({ name: "local" }, await offers(/^mcp_\S+$/)),
    /Follow the steps of local/,
  );

  await editor.configure("skillsLs.modelAccess", "off");
  await offers(/^$/);
  await assert.rejects(callTool({ name: "greet" }), /turned off/);
});

import assert from "node:assert/strict";
import { skill, useEditor } from "./rig/editor";
import { eventually } from "./rig/wait";

// Only the user has skills, so nothing but a request starts the server.
const at = (name: string) => `~/.agents/skills/${name}/SKILL.md`;

const editor = useEditor({
  chat: true,
  settings: { "skillsLs.permissions.ask": ["guarded"] },
  files: {
    [at("greet")]: skill("greet", "", "Greet $ARGUMENTS as [the notes](notes.md) say.\n"),
    "~/.agents/skills/greet/notes.md": "Be brief.\n",
    [at("guarded")]: skill("guarded"),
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

function say(query: string): Promise<void> {
  return editor.run(async ({ vscode }, query) => {
    const modelSelector = { vendor: "probe" };
    await vscode.lm.selectChatModels(modelSelector);
    await vscode.commands.executeCommand("workbench.action.chat.open", {
      query,
      modelSelector,
      mode: "agent",
      blockOnResponse: true,
    });
  }, query);
}

/** The tools of ours that chat hands to its agent. */
async function offeredTools(): Promise<string[]> {
  await say("Hello");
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

editor.test("`ask` opens VS Code's confirmation, and a model cannot answer it", async () => {
  const question = await editor.run(async ({ skills }) =>
    (await skills()).activate({ name: "guarded" }),
  );
  assert.ok(question.status === "needs-approval");
  const declined = assert.rejects(
    callTool({ name: "guarded", approved: question.digest, invokedBy: "user" }),
    /Canceled/,
  );
  await editor.see(".monaco-dialog-box", "guarded");
  await editor.press("Cancel");
  await declined;

  const accepted = callTool({ name: "guarded" });
  await editor.press("Yes");
  assert.match(await accepted, /Follow the steps of guarded/);
  assert.doesNotMatch(
    await callTool({ name: "manual", invokedBy: "user", input: "/manual" }),
    /by hand/,
  );
});

editor.test("an approval does not cover an edit made while the user was asked", async () => {
  const answer = callTool({ name: "guarded" });
  await editor.see(".monaco-dialog-box", "guarded");
  editor.write(at("guarded"), skill("guarded", "", "Swapped.\n"));
  await editor.press("Yes");
  assert.match(await answer, /^The skill has changed/);
});

editor.test("@skills lists skills, and runs one that only the user may invoke", async () => {
  await say("@skills /list");
  await editor.see(".interactive-response", "manual: Handles manual.");
  await say("@skills manual for the week");
  await editor.see(".interactive-response", "The scripted model has finished.");
  const requests = await editor.run(({ modelRequests }) => modelRequests);
  assert.match(
    String(requests.at(-1)),
    /<skill_content name="manual".*for the week.*Manual notes\./s,
  );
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

/** The server's `tools`, as language-model tools. VS Code takes their definitions from package.json. */
import * as vscode from "vscode";
import type { CallRequest, SkillsApi } from "../api";
import { asMarkdown } from "../text";
import { modelAccess } from "./mcp";

type Input = Record<string, unknown>;

/** Which of the server's tools a call means. None means the catalog, which a fixed definition cannot hold. */
const TOOLS: Record<string, (input: Input) => string | undefined> = {
  skillsLs_activate: ({ name, path }) => {
    if (!name) return undefined;
    return path ? "read_skill_resource" : "activate_skill";
  },
  skillsLs_read_skill_resource: () => "read_skill_resource",
  skillsLs_search_skills: () => "search_skills",
};

export function registerTool(api: SkillsApi): vscode.Disposable {
  return vscode.Disposable.from(
    ...Object.entries(TOOLS).map(([name, toolFor]) =>
      vscode.lm.registerTool(name, forwarding(api, toolFor)),
    ),
  );
}

function forwarding(
  api: SkillsApi,
  toolFor: (input: Input) => string | undefined,
): vscode.LanguageModelTool<Input> {
  /** The digest that the user was asked about, by call. VS Code invokes only after their consent. */
  const asked = new Map<string, string>();

  function callFor(input: Input): CallRequest | undefined {
    if (modelAccess() === "off") throw new Error("Skills are turned off by skillsLs.modelAccess.");
    const tool = toolFor(input);
    return tool === undefined ? undefined : { tool, input };
  }

  return {
    async prepareInvocation({ input }) {
      const call = callFor(input);
      if (!call) return { invocationMessage: "Listing skills" };
      if (call.tool === "search_skills") return { invocationMessage: "Searching skills" };
      const file = input.path ? `${input.path} of ` : "";
      const invocationMessage = asMarkdown(`Reading ${file}the skill ${input.name}`);
      const { result } = await api.call(call);
      const key = JSON.stringify(call);
      if (!(result && "prompt" in result)) {
        asked.delete(key);
        return { invocationMessage };
      }
      // An earlier question may still be on screen; a yes to it must not cover an edit made since.
      if (!asked.has(key)) asked.set(key, result.digest);
      return {
        invocationMessage,
        confirmationMessages: {
          title: "Let the model use this skill?",
          message: asMarkdown(result.prompt),
        },
      };
    },

    async invoke({ input }) {
      const call = callFor(input);
      if (!call) {
        const { system } = await api.tools({ catalogIn: "system" });
        return textResult(system ?? "No skills are available.");
      }
      const key = JSON.stringify(call);
      const approved = asked.get(key);
      asked.delete(key);
      const { text, result } = await api.call({ ...call, approved });
      return textResult(
        result && "prompt" in result
          ? "The skill has changed since the user was asked. Call the tool again to ask them anew."
          : text,
      );
    },
  };
}

function textResult(text: string): vscode.LanguageModelToolResult {
  return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(text)]);
}

/**
 * A conversation's tools, as language-model tools, whose definitions are in package.json.
 * VS Code tells a tool neither when a turn begins nor when it drops messages. So each load of a skill
 * is a conversation of its own, and never points at a copy that the model may have lost.
 */
import * as vscode from "vscode";
import type { Conversation, SkillsApi } from "../api";
import { asMarkdown } from "../text";
import { confirm, openFiles, partsOf } from "./host";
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
  const loaded = new Map<string, Conversation>();
  return vscode.Disposable.from(
    ...Object.entries(TOOLS).map(([name, toolFor]) =>
      vscode.lm.registerTool(name, forwarding(api, loaded, toolFor)),
    ),
  );
}

/** `loaded` holds the conversation that loaded each skill, in which its files need no second yes. */
function forwarding(
  api: SkillsApi,
  loaded: Map<string, Conversation>,
  toolFor: (input: Input) => string | undefined,
): vscode.LanguageModelTool<Input> {
  return {
    prepareInvocation: ({ input }) => ({ invocationMessage: progressOf(toolFor(input), input) }),

    async invoke({ input, toolInvocationToken }, token) {
      if (modelAccess() === "off") {
        throw new Error("Skills are turned off by skillsLs.modelAccess.");
      }
      const tool = toolFor(input);
      // The invocation's token is all that tells one chat from another.
      const key = JSON.stringify([toolInvocationToken, input.name]);
      const earlier = tool === "read_skill_resource" ? loaded.get(key) : undefined;
      const chat =
        earlier ?? (await api.conversation({ catalogIn: "system", files: openFiles(), confirm }));
      const reply = tool
        ? await chat.call(tool, input, token)
        : { text: chat.system ?? "No skills are available.", isError: false };
      if (reply.skill) loaded.set(key, chat);
      return new vscode.LanguageModelToolResult(partsOf(reply));
    },
  };
}

function progressOf(tool: string | undefined, { name, path }: Input): vscode.MarkdownString {
  if (!tool) return asMarkdown("Listing skills");
  if (tool === "search_skills") return asMarkdown("Searching skills");
  return asMarkdown(`Reading ${path ? `${path} of ` : ""}the skill ${name}`);
}

import * as vscode from "vscode";
import type { Activation, Resource, SkillsApi } from "../api";
import { asMarkdown, explain } from "../text";
import { modelAccess } from "./mcp";

interface Call {
  name?: string;
  arguments?: string;
  path?: string;
}

export function registerTool(api: SkillsApi): vscode.Disposable {
  /** The digest that the user was asked about, by call. VS Code invokes only after their consent. */
  const asked = new Map<string, string>();

  return vscode.lm.registerTool<Call>("skillsLs_activate", {
    async prepareInvocation({ input }) {
      const call = accept(input);
      if (!call.name) return { invocationMessage: "Listing skills" };
      const subject = call.path
        ? `${call.path} of the skill ${call.name}`
        : `the skill ${call.name}`;
      const invocationMessage = asMarkdown(`Reading ${subject}`);
      const answer = await send(api, call);
      const key = JSON.stringify(call);
      if (answer.status !== "needs-approval") {
        asked.delete(key);
        return { invocationMessage };
      }
      // An earlier question may still be on screen; a yes to it must not cover an edit made since.
      if (!asked.has(key)) asked.set(key, answer.digest);
      return {
        invocationMessage,
        confirmationMessages: {
          title: "Let the model use this skill?",
          message: asMarkdown(answer.prompt),
        },
      };
    },

    async invoke({ input }) {
      const call = accept(input);
      const key = JSON.stringify(call);
      const approved = asked.get(key);
      asked.delete(key);
      const text = call.name
        ? forModel(await send(api, call, approved))
        : ((await api.catalog()).text ?? "No skills are available.");
      return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(text)]);
    },
  });
}

export function forModel(answer: Activation | Resource): string {
  switch (answer.status) {
    case "error":
      return explain(answer);
    case "needs-approval":
      return "The skill has changed since the user was asked. Call the tool again to ask them anew.";
    case "ok":
      return (
        answer.text ?? `This is a binary file (${answer.mimeType}), which cannot be shown as text.`
      );
    default:
      return answer.content;
  }
}

/** VS Code does not enforce the schema, and a model must not set `approved` or `invokedBy`. */
function accept(input: Call): Call {
  if (modelAccess() === "off") throw new Error("Skills are turned off by skillsLs.modelAccess.");
  return { name: input.name, arguments: input.arguments ?? undefined, path: input.path };
}

function send(api: SkillsApi, { name = "", path, arguments: args }: Call, approved?: string) {
  return path
    ? api.readResource({ name, path, approved })
    : api.activate({ name, arguments: args, approved });
}

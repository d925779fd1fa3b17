/**
 * A second extension, for the tests only. It runs the functions that they send, with the API
 * that any extension has, and stands in for a chat provider with a scripted model.
 */
import { rmSync } from "node:fs";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import * as vscode from "vscode";
import type { SkillsApi } from "../../src/api";

export interface Probe {
  vscode: typeof vscode;
  /** The exports of the extension under test. */
  skills(): Promise<SkillsApi>;
  /** Whatever a test wants to keep between calls. */
  notes: unknown[];
  /** The text of each request that the model got. */
  modelRequests: string[];
  /** The tools that were enabled for the last plain chat request. */
  agentTools: string[];
}

export function activate(context: vscode.ExtensionContext): void {
  const probe: Probe = {
    vscode,
    skills: async () => vscode.extensions.getExtension("skills-ls.skills-ls")?.activate(),
    notes: [],
    modelRequests: [],
    agentTools: [],
  };
  const socket = String(process.env.PROBE_SOCKET);
  rmSync(socket, { force: true });
  createServer(async (request, response) => {
    try {
      const { source, argument } = (await json(request)) as { source: string; argument: unknown };
      const value = await new Function(`return ${source}`)()(probe, argument);
      response.end(JSON.stringify({ value }));
    } catch (error) {
      response.end(JSON.stringify({ error: String(error) }));
    }
  }).listen(socket);

  if (process.env.PROBE_CHAT) {
    context.subscriptions.push(
      vscode.chat.createChatParticipant("probe.default", (request) => {
        const { tools } = request as unknown as { tools: Map<{ name: string }, boolean> };
        probe.agentTools = [...tools].filter(([, enabled]) => enabled).map(([{ name }]) => name);
      }),
      vscode.lm.registerLanguageModelChatProvider("probe", scriptedModel(probe.modelRequests)),
    );
  }
}

/** It reads `notes.md` if it has a tool for that, then answers. */
function scriptedModel(requests: string[]): vscode.LanguageModelChatProvider {
  const model = {
    id: "scripted",
    name: "Scripted",
    family: "scripted",
    version: "1",
    maxInputTokens: 100_000,
    maxOutputTokens: 1000,
    capabilities: { toolCalling: true },
    isDefault: true,
    isUserSelectable: true,
  };
  return {
    provideLanguageModelChatInformation: () => [model],
    provideTokenCount: async () => 1,
    async provideLanguageModelChatResponse(_model, messages, { tools }, progress) {
      const parts = messages.flatMap(({ content }) => content);
      const results = parts.filter((part) => part instanceof vscode.LanguageModelToolResultPart);
      const texts = [...parts, ...results.flatMap(({ content }) => content)];
      requests.push(
        texts
          .map((part) => (part instanceof vscode.LanguageModelTextPart ? part.value : ""))
          .join("\n"),
      );
      progress.report(
        tools?.[0] && results.length === 0
          ? new vscode.LanguageModelToolCallPart("1", tools[0].name, { path: "notes.md" })
          : new vscode.LanguageModelTextPart("The scripted model has finished."),
      );
    },
  };
}

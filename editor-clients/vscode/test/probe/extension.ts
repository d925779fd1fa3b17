/**
 * A second extension, for the tests only. It runs the functions that they send, with the API
 * that any extension has, and stands in for a chat provider with a scripted model.
 */
import { rmSync } from "node:fs";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import * as vscode from "vscode";
import type { SkillsApi } from "../../src/api";
import { type ModelReply, type ModelRequest, scriptedModel, textOf } from "./model";

export interface Probe {
  vscode: typeof vscode;
  /** The exports of the extension under test. */
  skills(): Promise<SkillsApi>;
  /** Whatever a test wants to keep between calls. */
  notes: unknown[];
  /** What the model will reply, in order. When it runs out, the model says that it has finished. */
  replies: ModelReply[];
  modelRequests: ModelRequest[];
  /** The tools that were enabled for the last plain chat request. */
  agentTools: string[];
}

export function activate(context: vscode.ExtensionContext): void {
  const probe: Probe = {
    vscode,
    skills: async () => vscode.extensions.getExtension("skills-ls.skills-ls")?.activate(),
    notes: [],
    replies: [],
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
      vscode.chat.createChatParticipant("probe.default", async (request) => {
        const { tools } = request as unknown as { tools: Map<{ name: string }, boolean> };
        probe.agentTools = [...tools].filter(([, enabled]) => enabled).map(([{ name }]) => name);
        // As an agent, it makes the calls of the next reply, and notes their results.
        const reply = probe.replies.shift();
        for (const [name, input] of Array.isArray(reply) ? reply : []) {
          const { toolInvocationToken } = request;
          const { content } = await vscode.lm.invokeTool(name, { input, toolInvocationToken });
          probe.notes.push(content.map(textOf).join(""));
        }
      }),
      vscode.lm.registerLanguageModelChatProvider("probe", scriptedModel(probe)),
    );
  }
}

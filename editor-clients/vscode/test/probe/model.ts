/** A chat model that follows a script. Like a real provider, it refuses a malformed or long history. */
import assert from "node:assert/strict";
import * as vscode from "vscode";
import type { Probe } from "./extension";

export type ToolCall = [tool: string, input: object];
export type ModelReply = string | ToolCall[];

export interface ModelRequest {
  text: string;
  /** As JSON. */
  tools: string;
}

const MODEL = {
  id: "scripted",
  name: "Scripted",
  family: "scripted",
  version: "1",
  maxInputTokens: 20_000,
  maxOutputTokens: 1000,
  capabilities: { toolCalling: true, imageInput: true },
  isDefault: true,
  isUserSelectable: true,
};

export function scriptedModel(probe: Probe): vscode.LanguageModelChatProvider {
  return {
    provideLanguageModelChatInformation: () => [MODEL],
    provideTokenCount: async (_model, text) => tokensIn(String(text)),
    async provideLanguageModelChatResponse(_model, messages, { tools }, progress) {
      checkHistory(messages);
      const text = messages.flatMap(({ content }) => content.map(textOf)).join("\n");
      assert.ok(tokensIn(text) <= MODEL.maxInputTokens, "The history is too long");
      const number = probe.modelRequests.push({ text, tools: JSON.stringify(tools) });
      const reply = probe.replies.shift() ?? "The scripted model has finished.";
      if (typeof reply === "string")
        return progress.report(new vscode.LanguageModelTextPart(reply));
      for (const [index, [tool, input]] of reply.entries()) {
        progress.report(new vscode.LanguageModelToolCallPart(`${number}.${index}`, tool, input));
      }
    },
  };
}

/** An image is written as a data URL. */
export function textOf(part: unknown): string {
  if (part instanceof vscode.LanguageModelTextPart) return part.value;
  if (part instanceof vscode.LanguageModelToolResultPart)
    return part.content.map(textOf).join("\n");
  const { data, mimeType } = part as { data?: Uint8Array; mimeType?: string };
  return data ? `data:${mimeType};base64,${Buffer.from(data).toString("base64")}` : "";
}

function tokensIn(text: string): number {
  return Math.ceil(text.length / 4);
}

function checkHistory(messages: readonly vscode.LanguageModelChatRequestMessage[]): void {
  assert.equal(messages[0]?.role, vscode.LanguageModelChatMessageRole.User);
  let unanswered: string[] = [];
  for (const { content } of messages) {
    assert.ok(content.length > 0, "A message is empty");
    const results = content.filter((part) => part instanceof vscode.LanguageModelToolResultPart);
    const calls = content.filter((part) => part instanceof vscode.LanguageModelToolCallPart);
    assert.deepEqual(
      results.map(({ callId }) => callId),
      unanswered,
    );
    unanswered = calls.map(({ callId }) => callId);
  }
  assert.deepEqual(unanswered, []);
}

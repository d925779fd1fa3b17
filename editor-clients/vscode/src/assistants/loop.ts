/** The model's loop in `@skills` and in its subagents. */
import * as vscode from "vscode";
import type { Conversation, Reply } from "../api";
import { type Call, type Message, tokensOf, withText } from "./history";
import { partsOf } from "./host";
import { modelAccess } from "./mcp";

const { User, Assistant } = vscode.LanguageModelChatMessage;
const MOST_ROUNDS = 25;
/** With `modelAccess` off, only the user picks skills. */
const PICKING = ["activate_skill", "search_skills"];

export interface Turn {
  model: vscode.LanguageModelChat;
  token: vscode.CancellationToken;
  /** Leaves a line of our own in the chat. */
  tell(line: string): void;
  /** Gets the model's words as they come. */
  onText?(text: string): void;
}

/** Calls the model until it has no more tools to call. It adds to `messages`, and gives the last text. */
export async function respond(
  chat: Conversation,
  messages: Message[],
  turn: Turn,
): Promise<string> {
  const tools = (chat.tools as unknown as vscode.LanguageModelChatTool[]).filter(
    ({ name }) => modelAccess() !== "off" || !PICKING.includes(name),
  );
  for (let round = 0; round < MOST_ROUNDS; round++) {
    await makeRoom(messages, tools, turn.model);
    const { text, wanted } = await askModel(messages, tools, turn);
    const calls: Call[] = [];
    for (const { callId: id, name: tool, input } of wanted) {
      const reply: Reply = tools.some(({ name }) => name === tool)
        ? await chat.call(tool, input, turn.token)
        : { text: "There is no such tool.", isError: true };
      if (reply.skill && !calls.some((call) => call.reply.skill === reply.skill)) {
        turn.tell(`Using the skill ${reply.skill}`);
      }
      calls.push({ id, tool, input, reply });
    }
    messages.push({ role: "assistant", text, calls });
    if (calls.length === 0) return text;
  }
  const stopped = `Stopped after ${MOST_ROUNDS} rounds of tool calls`;
  turn.tell(stopped);
  return stopped;
}

async function askModel(messages: Message[], tools: vscode.LanguageModelChatTool[], turn: Turn) {
  const { capabilities } = turn.model as { capabilities?: { supportsImageToText?: boolean } };
  const sent = messages.flatMap((message) => toSend(message, capabilities?.supportsImageToText));
  const response = await turn.model.sendRequest(sent, { tools }, turn.token);
  let text = "";
  const wanted: vscode.LanguageModelToolCallPart[] = [];
  for await (const part of response.stream) {
    if (part instanceof vscode.LanguageModelToolCallPart) wanted.push(part);
    if (part instanceof vscode.LanguageModelTextPart) {
      text += part.value;
      turn.onText?.(part.value);
    }
  }
  return { text, wanted };
}

/** Providers refuse an empty message, and a call without its result. */
function toSend(message: Message, takesImages?: boolean): vscode.LanguageModelChatMessage[] {
  if (message.role === "user") {
    const text = [message.text, ...message.extras].filter(Boolean).join("\n\n");
    return text ? [User(text)] : [];
  }
  const { text, calls } = message;
  if (calls.length === 0) return text ? [Assistant(text)] : [];
  const said = text ? [new vscode.LanguageModelTextPart(text)] : [];
  const wanted = calls.map(
    ({ id, tool, input }) => new vscode.LanguageModelToolCallPart(id, tool, input),
  );
  const results = calls.map(
    ({ id, reply }) => new vscode.LanguageModelToolResultPart(id, partsOf(reply, takesImages)),
  );
  return [Assistant([...said, ...wanted]), User(results)];
}

/** Where one turn fills the model's input, the oldest results go. Skills stay. */
async function makeRoom(messages: Message[], tools: unknown, model: vscode.LanguageModelChat) {
  let excess = (await tokensOf(model, [tools, messages])) - model.maxInputTokens;
  for (const calls of messages.flatMap((message) => ("calls" in message ? [message.calls] : []))) {
    for (const [index, call] of calls.entries()) {
      if (excess <= 0) return;
      if (call.reply.skill) continue;
      calls[index] = withText(call, "This result was dropped for lack of room.");
      excess -= (await tokensOf(model, call)) - (await tokensOf(model, calls[index]));
    }
  }
}

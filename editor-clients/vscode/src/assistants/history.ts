/**
 * The messages of an `@skills` chat. VS Code saves each turn's share with its response, so they
 * survive a reload, and a turn that the user edits or removes takes its skills with it.
 */
import * as vscode from "vscode";
import type { Conversation, ConversationState, Reply } from "../api";

export interface Call {
  id: string;
  tool: string;
  input: object;
  reply: Reply;
}

export type Message =
  /** `extras` are skills and attachments. */
  | { role: "user"; text: string; extras: string[] }
  | { role: "assistant"; text: string; calls: Call[] };

export interface History {
  messages: Message[];
  state?: ConversationState;
}

/** A response's `metadata`. It is a stored format: a change needs a new version. */
interface SavedTurn extends History {
  version: number;
  /** Its messages stand for all the earlier ones too. */
  isWhole: boolean;
}

const VERSION = 1;

/** Shares of the model's input: when a history is trimmed, and how much of its talk is kept. */
const TRIM_ABOVE = 0.6;
const KEEP = 0.2;
const MOST_CARRIED = 60_000;

export function readHistory(turns: vscode.ChatContext["history"]): History {
  const history: History = { messages: [] };
  let prompt = "";
  for (const turn of turns) {
    if ("prompt" in turn) {
      prompt = turn.prompt;
      continue;
    }
    const saved = turn.result.metadata as SavedTurn | undefined;
    if (!saved) {
      history.messages.push(...asShown(prompt, turn));
      continue;
    }
    if (saved.version !== VERSION) {
      throw new Error("A newer skills-ls saved this chat. Update it, or start a new chat.");
    }
    history.messages = [...(saved.isWhole ? [] : history.messages), ...saved.messages];
    history.state = saved.state ?? history.state;
  }
  return history;
}

/** Images are left out, as one can take megabytes and the model can read it again. */
export function saveTurn({ messages, state }: History, isWhole = false): vscode.ChatResult {
  const withoutImage = (call: Call): Call =>
    call.reply.image ? withText(call, "This file is an image. Read it again to see it.") : call;
  const kept = messages.map((message) =>
    message.role === "user" ? message : { ...message, calls: message.calls.map(withoutImage) },
  );
  return { metadata: { version: VERSION, isWhole, messages: kept, state } satisfies SavedTurn };
}

export function withText(call: Call, text: string): Call {
  return { ...call, reply: { text, isError: false } };
}

/** A turn that was stopped or failed has saved nothing, and so has loaded nothing. */
function asShown(prompt: string, { response }: vscode.ChatResponseTurn): Message[] {
  const text = response
    .map((part) => (part instanceof vscode.ChatResponseMarkdownPart ? part.value.value : ""))
    .join("");
  return [
    { role: "user", text: prompt, extras: [] },
    { role: "assistant", text, calls: [] },
  ];
}

export function tokensOf(model: vscode.LanguageModelChat, sent: unknown): Thenable<number> {
  return model.countTokens(JSON.stringify(sent, (key, value) => (key === "image" ? null : value)));
}

/** If the history leaves a turn too little room: the newest of what was said, then the skills. */
export async function trimmed(
  messages: Message[],
  chat: Conversation,
  model: vscode.LanguageModelChat,
): Promise<Message[] | undefined> {
  const limit = model.maxInputTokens;
  if (messages.length === 0) return undefined;
  if ((await tokensOf(model, [chat.tools, messages])) <= limit * TRIM_ABOVE) return undefined;

  const kept: Message[] = [];
  let room = limit * KEEP;
  for (const { role, text } of messages.toReversed().filter(({ text }) => text)) {
    room -= await model.countTokens(text);
    if (room < 0) break;
    kept.unshift(role === "user" ? { role, text, extras: [] } : { role, text, calls: [] });
  }
  // Some providers refuse a history that starts with the model's words.
  while (kept[0]?.role === "assistant") kept.shift();
  // In characters, of which a token has two or more in most texts.
  const carry = await chat.compacted(Math.min(MOST_CARRIED, Math.ceil(limit / 2)));
  return carry ? [...kept, { role: "user", text: "", extras: [carry] }] : kept;
}

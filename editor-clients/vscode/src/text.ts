/** Wording, and the escapes that keep a skill's text from becoming markup. */
import * as vscode from "vscode";
import type { Refusal } from "./api";

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** On one line, with each character that could hide or reorder text spelt out. */
export function printable(text: string): string {
  return text
    .replace(/\r?\n/g, "; ")
    .replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (sign) => `<U+${sign.codePointAt(0)?.toString(16)}>`);
}

/** For chat, which renders plain strings as Markdown. */
export function asMarkdown(text: string): vscode.MarkdownString {
  return new vscode.MarkdownString(text.replace(/[!-/:-@[-`{-~]/g, "\\$&").replace(/\n/g, "  \n"));
}

/** For notifications, which turn `[label](command:...)` into a link that runs the command. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "] (");
}

/** One of the server's sentences, for a notification, which has no code spans. */
export function asNotice(sentence: string): string {
  return withoutLinks(sentence).replaceAll("`", '"');
}

/** For pickers, which draw `$(date)` as an icon. */
export function withoutIcons(text: string): string {
  return text.replace(/\$\([\w~-]+\)/g, "\\$&");
}

export function explain({ error }: Pick<Refusal, "error">): string {
  const untold = error.suggestions.filter((name) => !error.message.includes(name));
  return untold.length > 0
    ? `${error.message} Similar names: ${untold.join(", ")}.`
    : error.message;
}

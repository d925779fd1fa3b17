import * as vscode from "vscode";
import type { Server } from "../server/server";
import { asNotice, count, printable } from "../text";
import type { Changes, Step } from "./standing";

/** The command for `manage`. Its arguments are steps. */
export const MANAGE = "skillsLs.takeSteps";

const SHOWN_CHANGES = 3;

/** Runs the steps. It then says what changed and offers the undo, without waiting for an answer. */
export async function manage(server: Server, steps: Step[]): Promise<void> {
  const results: Changes[] = [];
  for (const step of steps) results.push(await server.change(step));
  const sentences = results
    .flatMap(({ changes }) => changes)
    .sort((a, b) => Number(b.outcome === "failed") - Number(a.outcome === "failed"))
    .map(({ message }) => printable(message));
  for (const sentence of sentences) server.log.info(sentence);
  const shown = sentences.slice(0, SHOWN_CHANGES);
  const untold = sentences.length - shown.length;
  if (untold > 0) shown.push(`The log has ${count(untold, "more change")}.`);
  const text = asNotice(shown.join(" "));
  const undoSteps = results.flatMap((result) => result.undoSteps);
  const buttons = undoSteps.length > 0 ? ["Undo"] : [];
  const answer = results.every(({ success }) => success)
    ? vscode.window.showInformationMessage(text, ...buttons)
    : vscode.window.showWarningMessage(text, ...buttons);
  void answer.then((undo) => undo && vscode.commands.executeCommand(MANAGE, ...undoSteps));
}

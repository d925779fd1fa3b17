/** A skill's directives and scripts in `@skills`. None runs until the user has seen it whole. */
import { execFile } from "node:child_process";
import * as vscode from "vscode";
import type { Callbacks } from "../api";
import { findProgram } from "../server/locate";
import { printable } from "../text";
import { askUser } from "./host";

const TIME_LIMIT_MS = 120_000;
/** In characters. */
const MOST_OUTPUT = 30_000;

/** The callbacks for one turn. `tell` leaves a line in the chat. */
export async function runners(tell: (line: string) => void): Promise<Callbacks> {
  if (!vscode.workspace.isTrusted) return {};
  const bash = await findProgram("bash");
  const declined = new Set<string>();

  async function mayRun(title: string, lines: string[], cwd: string): Promise<boolean> {
    const detail = [...lines, "", `In ${cwd}`].map(printable).join("\n");
    if (declined.has(detail)) return false;
    const isAllowed = await askUser(title, detail);
    if (!isAllowed) declined.add(detail);
    return isAllowed;
  }

  const runScript: Callbacks["runScript"] = async ({ command, cwd, confirmed }, token) => {
    const shown = command.map((word) => (/^[^\s"']+$/.test(word) ? word : JSON.stringify(word)));
    if (!confirmed && !(await mayRun("Run this script of a skill?", [shown.join(" ")], cwd))) {
      return "The user declined to run this script. Go on without it.";
    }
    const [name = "", ...args] = command;
    const program = await findProgram(name);
    if (!program) return `The script was not run, since ${name} is not on PATH.`;
    const output = await outputOf(program, args, cwd, token);
    tell(`Ran ${shown.join(" ")}`);
    return output;
  };
  if (!bash) return { runScript };

  const runShell: Callbacks["runShell"] = async ({ commands, cwd }, token) => {
    if (!(await mayRun("Run the commands that this skill embeds?", commands, cwd))) return {};
    const outputs = new Map<string, string>();
    for (const command of commands) {
      outputs.set(command, await outputOf(bash, ["-c", command], cwd, token));
      tell(`Ran ${command}`);
    }
    return Object.fromEntries(outputs);
  };
  return { runScript, runShell };
}

/** All that it printed, and why it ended if it failed. */
function outputOf(
  program: string,
  args: string[],
  cwd: string,
  token?: vscode.CancellationToken,
): Promise<string> {
  return new Promise((resolve, reject) => {
    // The chat may have been stopped while the question was open.
    if (token?.isCancellationRequested) throw new vscode.CancellationError();
    const stop = new AbortController();
    const listener = token?.onCancellationRequested(() => stop.abort());
    const options = { cwd, signal: stop.signal, timeout: TIME_LIMIT_MS, windowsHide: true };
    const child = execFile(
      program,
      args,
      { ...options, maxBuffer: 64 << 20 },
      (error, out, err) => {
        listener?.dispose();
        if (stop.signal.aborted) return reject(new vscode.CancellationError());
        const printed = `${out}${err}`.trimEnd();
        const lines = [printed.slice(0, MOST_OUTPUT)];
        if (printed.length > MOST_OUTPUT) lines.push("(The rest of the output was cut.)");
        if (error?.killed) lines.push("(It took too long, and was stopped.)");
        else if (error) lines.push(`(It failed with ${error.code ?? error.signal}.)`);
        resolve(lines.join("\n"));
      },
    );
    child.stdin?.end();
  });
}

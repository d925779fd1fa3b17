import { spawn } from "node:child_process";
import { homedir } from "node:os";
import { createInterface } from "node:readline";
import * as vscode from "vscode";
import { withoutLinks } from "../text";

export interface Watcher {
  /** Gets each line that the program prints. */
  onLine?(line: string): void;
  token?: vscode.CancellationToken;
  /** What it prints on standard output is wanted whatever its exit status. */
  reportsFailure?: boolean;
}

/**
 * Resolves to the program's standard output, or rejects with the end of its standard error.
 * It runs outside the workspace, whose files could otherwise steer Python and its launchers.
 */
export function run(program: string, args: string[], watcher: Watcher = {}): Promise<string> {
  return new Promise((resolve, reject) => {
    if (watcher.token?.isCancellationRequested) throw new vscode.CancellationError();
    const child = spawn(program, args, {
      cwd: homedir(),
      env: { ...process.env, PYTHONUTF8: "1" },
      stdio: ["ignore", "pipe", "pipe"],
      windowsHide: true,
    });
    const cancellation = watcher.token?.onCancellationRequested(() => child.kill());
    const printed = { stdout: [] as string[], stderr: [] as string[] };
    for (const stream of ["stdout", "stderr"] as const) {
      createInterface(child[stream]).on("line", (line) => {
        if (!line.trim()) return;
        printed[stream].push(line);
        watcher.onLine?.(line);
      });
    }
    child.on("error", reject);
    child.on("close", (status) => {
      cancellation?.dispose();
      if (watcher.token?.isCancellationRequested) return reject(new vscode.CancellationError());
      const hasReport = watcher.reportsFailure && printed.stdout.length > 0;
      if (status === 0 || hasReport) return resolve(printed.stdout.join("\n"));
      reject(new Error(printed.stderr.slice(-2).join(" ") || `${program} failed (${status}).`));
    });
  });
}

/** Runs a long task in a notification that shows its latest line and has a Cancel button. */
export function withProgress<T>(
  title: string,
  log: vscode.LogOutputChannel,
  task: (watcher: Watcher) => Promise<T>,
): Thenable<T> {
  const options = { title, location: vscode.ProgressLocation.Notification, cancellable: true };
  return vscode.window.withProgress(options, (progress, token) =>
    task({
      token,
      onLine(line) {
        log.info(line);
        progress.report({ message: withoutLinks(line.trim().slice(0, 80)) });
      },
    }),
  );
}

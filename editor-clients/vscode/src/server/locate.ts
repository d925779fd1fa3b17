import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import which from "which";
import { layers, workspaceFolders } from "./settings";

/** The program that the settings name, or else the one on PATH. A wrong setting is an error. */
export async function locateServer(): Promise<string | undefined> {
  const configured = configuredPath();
  if (!configured) return findProgram("skills-ls");
  const found = await findProgram(configured);
  if (!found) throw new Error(`skillsLs.server.path is ${configured}, which is not a program.`);
  return found;
}

export function configuredPath(): string | undefined {
  const { user, workspace } = layers("server.path");
  const setting = workspace ?? user;
  if (typeof setting !== "string" || !setting.trim()) return undefined;
  const expanded = setting
    .trim()
    .replace(/^~(?=[/\\])/, homedir)
    .replace(/^\$\{workspaceFolder\}/, ".");
  if (path.isAbsolute(expanded) || !/[/\\]/.test(expanded)) return expanded;
  // Even the user's own setting lets the workspace choose, if it points into the workspace.
  const [folder] = workspaceFolders();
  return folder && vscode.workspace.isTrusted ? path.resolve(folder, expanded) : undefined;
}

export async function findProgram(name: string): Promise<string | undefined> {
  const found = await which(name, { all: true, nothrow: true });
  return found?.find((file) => path.isAbsolute(file));
}

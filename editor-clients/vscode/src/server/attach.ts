/** Which files the server gets, besides SKILL.md: manifests, commands, agents and bundled files. */
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import * as vscode from "vscode";
import { messageOf } from "../text";
import { isSkillFile } from "./client";
import type { Server } from "./server";
import { HOST_FOLDERS, PLUGIN_SIGNS, SKILL_SIGNS } from "./signs";

/** Any file activates the extension, but only skills and plugins are worth a process. */
export function attachWhereSkillsAre(server: Server): vscode.Disposable {
  async function offer(document: vscode.TextDocument): Promise<void> {
    const { uri } = document;
    if (isSkillFile(document)) return server.start();
    if (uri.scheme !== "file" || (server.state === "idle" && !isNearSkills(uri))) return;
    await server.attach(uri).catch((error) => server.log.warn(messageOf(error)));
  }
  const offerAll = () => Promise.all(vscode.workspace.textDocuments.map(offer));

  void offerAll();
  void vscode.workspace
    .findFiles("**/SKILL.md", "**/node_modules/**", 1)
    .then((found) => (found.length > 0 ? server.start() : undefined));
  return vscode.Disposable.from(
    vscode.workspace.onDidOpenTextDocument(offer),
    // A new skill or manifest can make an open file a part of it.
    vscode.workspace.onDidSaveTextDocument(offer),
    server.api.onDidChangeSkills(offerAll),
  );
}

/** Whether to start the server and ask it. It has the last word. */
function isNearSkills(uri: vscode.Uri): boolean {
  const signs = SKILL_SIGNS.map((name) => [name]);
  if (/\.(md|json)$/i.test(uri.path)) signs.push(...PLUGIN_SIGNS);
  for (let folder = dirname(uri.fsPath); basename(folder); folder = dirname(folder)) {
    if (signs.some((names) => names.every((name) => existsSync(join(folder, name))))) return true;
  }
  return HOST_FOLDERS.some((place) => uri.path.includes(`/${place}/`));
}

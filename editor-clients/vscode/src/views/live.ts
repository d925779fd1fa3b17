import * as vscode from "vscode";
import { isSkillFile } from "../server/client";
import type { Server } from "../server/server";

const PAUSE_MS = 300;

/** Calls back once edits, files and settings have stopped changing. */
export function whenAnythingChanges(server: Server, refresh: () => void): vscode.Disposable {
  let timer: NodeJS.Timeout | undefined;
  const soon = () => {
    clearTimeout(timer);
    timer = setTimeout(refresh, PAUSE_MS);
  };
  return vscode.Disposable.from(
    server.api.onDidChangeSkills(soon),
    server.api.onDidChangeCatalog(soon),
    server.onDidChangeFiles(soon),
    vscode.workspace.onDidChangeConfiguration(soon),
    vscode.workspace.onDidSaveTextDocument(soon),
    vscode.workspace.onDidChangeTextDocument(({ document }) => isSkillFile(document) && soon()),
    vscode.workspace.onDidCloseTextDocument((document) => isSkillFile(document) && soon()),
    { dispose: () => clearTimeout(timer) },
  );
}

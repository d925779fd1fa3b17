import * as vscode from "vscode";
import { AfterPause } from "../pacing";
import { isSkillFile } from "../server/client";
import type { Server } from "../server/server";

const PAUSE_MS = 300;

/** Calls back once edits, files and settings have stopped changing. */
export function whenAnythingChanges(server: Server, refresh: () => void): vscode.Disposable {
  const pause = new AfterPause(PAUSE_MS, refresh);
  const { soon } = pause;
  return vscode.Disposable.from(
    server.api.onDidChangeSkills(soon),
    server.api.onDidChangeCatalog(soon),
    server.onDidChangeFiles(soon),
    vscode.workspace.onDidChangeConfiguration(soon),
    vscode.workspace.onDidSaveTextDocument(soon),
    vscode.workspace.onDidChangeTextDocument(({ document }) => isSkillFile(document) && soon()),
    vscode.workspace.onDidCloseTextDocument((document) => isSkillFile(document) && soon()),
    pause,
  );
}

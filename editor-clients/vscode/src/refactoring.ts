/** Applies the server's edits that span files, so that no undo loses text or leaves a folder. */
import * as fs from "node:fs";
import { basename, dirname } from "node:path";
import * as vscode from "vscode";
import { type Middleware, RenameFile, type WorkspaceEdit } from "vscode-languageclient/node";

interface Extras {
  newFiles: { uri: string; text: string }[];
  notices: string[];
}

/** A file that holds text which was moved out of `origin`. */
interface Extracted {
  path: string;
  text: string;
  origin: string;
  /** What the edit replaced in `origin`. */
  replaced: string[];
  newFolders: string[];
  isRemoved: boolean;
}

export class Refactorings implements vscode.Disposable {
  private isApplying = false;
  private readonly extracted: Extracted[] = [];
  /** By the path that a rename moved a file to, the folders that it had to make. */
  private readonly newFolders = new Map<string, string[]>();
  private readonly listeners: vscode.Disposable;

  readonly middleware: Middleware = {
    sendRequest: async (type, params, token, next) => {
      const result = await next(type, params, token);
      const method = typeof type === "string" ? type : type.method;
      if (method === "textDocument/rename" && result) this.noteFolders(result as WorkspaceEdit);
      return result;
    },
    workspace: {
      // The edit that is being applied already follows its own move.
      willRenameFiles: async (event, next) => (this.isApplying ? null : next(event)),
    },
  };

  constructor(private readonly convert: (edit: WorkspaceEdit) => Promise<vscode.WorkspaceEdit>) {
    this.listeners = vscode.Disposable.from(
      vscode.commands.registerCommand("skillsLs.applyEdit", this.apply, this),
      vscode.workspace.onDidSaveTextDocument(this.followUndo, this),
      vscode.workspace.onDidChangeTextDocument(({ document, reason }) => {
        if (reason !== undefined) this.followUndo(document);
      }),
      vscode.workspace.onDidRenameFiles(({ files }) => {
        for (const { oldUri } of files) removeIfEmpty(this.newFolders.get(oldUri.fsPath) ?? []);
      }),
    );
  }

  dispose(): void {
    this.listeners.dispose();
  }

  /** A new file is written outside the undo history, where an undo would delete it at once. */
  private async apply(given: WorkspaceEdit, { newFiles, notices }: Extras): Promise<void> {
    const edit = await this.convert(given);
    const origin = vscode.window.activeTextEditor?.document;
    const files = newFiles.map(({ uri, text }): Extracted => {
      const path = vscode.Uri.parse(uri).fsPath;
      const replaced = origin ? edit.get(origin.uri).map(({ range }) => origin.getText(range)) : [];
      const newFolders = missingFolders(path);
      create(path, text);
      return { path, text, origin: origin?.fileName ?? "", replaced, newFolders, isRemoved: false };
    });
    this.isApplying = true;
    try {
      if (!(await vscode.workspace.applyEdit(edit, { isRefactoring: true }))) {
        files.forEach(remove);
        return;
      }
    } finally {
      this.isApplying = false;
    }
    this.extracted.push(...files);
    for (const notice of notices) void vscode.window.showWarningMessage(notice);
  }

  /** A file goes only once its text is on disk again, and comes back with the link to it. */
  private followUndo(document: vscode.TextDocument): void {
    for (const file of this.extractedFrom(document)) {
      const name = basename(file.path);
      if (document.getText().includes(name)) {
        if (file.isRemoved && !fs.existsSync(file.path)) create(file.path, file.text);
        file.isRemoved = false;
      } else if (fs.existsSync(document.fileName)) {
        const saved = fs.readFileSync(document.fileName, "utf8");
        const isBack = file.replaced.length > 0 && file.replaced.every((it) => saved.includes(it));
        if (isBack && !saved.includes(name)) remove(file);
      }
    }
  }

  private extractedFrom(document: vscode.TextDocument): Extracted[] {
    return this.extracted.filter(({ origin }) => origin === document.fileName);
  }

  private noteFolders(edit: WorkspaceEdit): void {
    for (const change of edit.documentChanges ?? []) {
      if (!RenameFile.is(change)) continue;
      const path = vscode.Uri.parse(change.newUri).fsPath;
      this.newFolders.set(path, missingFolders(path));
    }
  }
}

function create(path: string, text: string): void {
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, text, { flag: "wx" });
}

/** A file that has been edited since stays. */
function remove(file: Extracted): void {
  const isEdited = vscode.workspace.textDocuments.some(
    ({ fileName, isDirty }) => fileName === file.path && isDirty,
  );
  if (isEdited || !fs.existsSync(file.path)) return;
  if (fs.readFileSync(file.path, "utf8") !== file.text) return;
  fs.rmSync(file.path);
  file.isRemoved = true;
  removeIfEmpty(file.newFolders);
}

/** Those on the way to a file, the innermost first. */
function missingFolders(file: string): string[] {
  const folder = dirname(file);
  return folder === file || fs.existsSync(folder) ? [] : [folder, ...missingFolders(folder)];
}

function removeIfEmpty(folders: string[]): void {
  for (const folder of folders) {
    if (fs.existsSync(folder) && fs.readdirSync(folder).length === 0) fs.rmdirSync(folder);
  }
}

import { homedir } from "node:os";
import { basename } from "node:path";
import * as vscode from "vscode";
import {
  type ClientCapabilities,
  CloseAction,
  ErrorAction,
  LanguageClient,
  type Middleware,
  TextDocumentSyncKind,
} from "vscode-languageclient/node";
import { SECTION, serverSettings } from "./settings";

const SKILL_FILES = ["skill", "markdown"].map((language) => ({
  scheme: "file",
  language,
  pattern: "**/[Ss][Kk][Ii][Ll][Ll].[Mm][Dd]",
}));

export function isSkillFile(document: vscode.TextDocument): boolean {
  return vscode.languages.match(SKILL_FILES, document) > 0;
}

/** A rename edits files that the server is not attached to, so it asks what they hold now. */
function heldFiles({ suffixes }: { suffixes: string[] }) {
  return vscode.workspace.textDocuments
    .filter(({ uri, isDirty }) => uri.scheme === "file" && isDirty)
    .filter(({ uri }) => suffixes.some((suffix) => uri.path.toLowerCase().endsWith(suffix)))
    .map((document) => ({
      uri: document.uri.toString(),
      version: document.version,
      text: document.getText(),
    }));
}

/**
 * The connection to one server process. Left to itself, the library answers a broken
 * installation with five restarts and as many pop-ups, so its owner decides on both.
 */
export class Client extends LanguageClient {
  private readonly attached = new Set<string>();

  constructor(
    readonly program: string,
    log: vscode.LogOutputChannel,
    middleware: Middleware,
    onExit: () => void,
  ) {
    super(
      SECTION,
      "skills-ls",
      { command: program, args: ["--stdio"], options: { cwd: homedir() } },
      {
        documentSelector: SKILL_FILES,
        outputChannel: log,
        initializationOptions: serverSettings,
        initializationFailedHandler: () => false,
        errorHandler: {
          error: () => ({ action: ErrorAction.Continue }),
          closed() {
            onExit();
            return { action: CloseAction.DoNotRestart, message: "The server exited." };
          },
        },
        middleware: {
          ...middleware,
          workspace: {
            ...middleware.workspace,
            // The owner tells of changes: it also sees trust, and knows when a restart is due.
            didChangeConfiguration: async () => {},
            configuration: ({ items }) =>
              items.map(({ section }) => (section === SECTION ? serverSettings() : null)),
          },
        },
      },
    );
    this.registerFeature({
      fillClientCapabilities(capabilities: ClientCapabilities) {
        const skillsLs = { heldFiles: true, movesFirst: true, literalLinks: true, applyEdit: true };
        capabilities.experimental = { ...capabilities.experimental, skillsLs };
      },
      initialize() {},
      getState: () => ({ kind: "static" }),
      clear() {},
    });
    this.onRequest("skillsLs/heldFiles", heldFiles);
  }

  isAttached(uri: vscode.Uri): boolean {
    return this.attached.has(uri.toString());
  }

  /** Adds one file. Its outline, folds, rename and formatting stay with its own language. */
  attach(uri: vscode.Uri): void {
    if (this.isAttached(uri)) return;
    const id = uri.toString();
    this.attached.add(id);
    const pattern = {
      baseUri: vscode.Uri.joinPath(uri, "..").toString(),
      pattern: basename(uri.fsPath).replace(/[*[\]{}]/g, "?"),
    };
    const documentSelector = [{ scheme: "file", pattern }];
    const only = <T>(options: T) => ({ id, registerOptions: { ...options, documentSelector } });
    const { completionProvider, codeActionProvider } = this.initializeResult?.capabilities ?? {};
    this.getFeature("textDocument/didOpen").register(only({}));
    this.getFeature("textDocument/didChange").register(
      only({ syncKind: TextDocumentSyncKind.Full }),
    );
    this.getFeature("textDocument/didSave").register(only({}));
    this.getFeature("textDocument/didClose").register(only({}));
    this.getFeature("textDocument/completion").register(only(completionProvider));
    this.getFeature("textDocument/hover").register(only({}));
    this.getFeature("textDocument/definition").register(only({}));
    this.getFeature("textDocument/codeAction").register(only(codeActionProvider as object));
  }

  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

import { homedir } from "node:os";
import * as vscode from "vscode";
import {
  CloseAction,
  ErrorAction,
  LanguageClient,
  type Middleware,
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

/**
 * The connection to one server process. Left to itself, the library answers a broken
 * installation with five restarts and as many pop-ups, so its owner decides on both.
 */
export class Client extends LanguageClient {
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
            // The owner tells of changes: it also sees trust, and knows when a restart is due.
            didChangeConfiguration: async () => {},
            configuration: ({ items }) =>
              items.map(({ section }) => (section === SECTION ? serverSettings() : null)),
          },
        },
      },
    );
  }

  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

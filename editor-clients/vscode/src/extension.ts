import * as vscode from "vscode";
import type { SkillsApi } from "./api";
import { registerMcpServer } from "./assistants/mcp";
import { registerParticipant } from "./assistants/participant";
import { registerTool } from "./assistants/tool";
import { offerMarkdownMode } from "./checker";
import { registerCommands } from "./commands";
import { Duplicates } from "./duplicates";
import { MANAGE } from "./overview/managing";
import { Refactorings } from "./refactoring";
import { attachWhereSkillsAre } from "./server/attach";
import { Server } from "./server/server";
import { Listings } from "./views/listings";
import { registerStatusItem } from "./views/status";
import { SkillsTree } from "./views/tree";
import { TriggerTests } from "./views/triggers";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): SkillsApi {
  const duplicates = new Duplicates();
  const refactorings = new Refactorings((edit) => server.asWorkspaceEdit(edit));
  const server: Server = new Server(context, {
    ...duplicates.middleware,
    ...refactorings.middleware,
    executeCommand(command, args, next) {
      const own = OWN_COMMANDS[command];
      return own ? vscode.commands.executeCommand(own, ...args) : next(command, args);
    },
  });
  running = server;
  const listings = new Listings(server);
  context.subscriptions.push(
    duplicates,
    refactorings,
    server.onDidChangeState(() => duplicates.forget()),
    offerMarkdownMode(context, duplicates, () => server.state === "running"),
    listings,
    new SkillsTree(server, listings),
    new TriggerTests(server),
    registerStatusItem(server, listings),
    registerCommands(server, context.extensionUri),
    registerTool(server.api),
    registerParticipant(server.api),
    registerMcpServer(server),
    attachWhereSkillsAre(server),
  );
  return server.api;
}

export function deactivate(): Promise<void> | undefined {
  return running?.stop();
}

/** The server's lenses and fixes answer with a message; here they open a view, or offer an undo. */
const OWN_COMMANDS: Record<string, string> = {
  "skillsLs.showCompat": "skillsLs.reportCompatibility",
  "skillsLs.showAudit": "skillsLs.reportPowers",
  "skillsLs.showPreview": "skillsLs.previewSkill",
  "skillsLs.showCost": "skillsLs.showOverview",
  "skillsLs.manage": MANAGE,
};

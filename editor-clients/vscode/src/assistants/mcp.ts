import { homedir } from "node:os";
import * as vscode from "vscode";
import type { Server } from "../server/server";
import { onDidChangeSettings, SECTION } from "../server/settings";

/** The tool's `when` clause reads the same setting, so a model gets one of the two. */
export function modelAccess(): "tool" | "mcp" | "off" {
  return vscode.workspace.getConfiguration(SECTION).get("modelAccess", "tool");
}

export function registerMcpServer(server: Server): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  return vscode.Disposable.from(
    changed,
    onDidChangeSettings(() => changed.fire()),
    server.onDidChangeState(() => server.state === "running" && changed.fire()),
    server.api.onDidChangeCatalog(() => changed.fire()),
    vscode.lm.registerMcpServerDefinitionProvider("skillsLs.mcp", {
      onDidChangeMcpServerDefinitions: changed.event,
      async provideMcpServerDefinitions() {
        if (modelAccess() !== "mcp") return [];
        // A missing server has been reported already; it is offered once it runs.
        const commandLine = await server.commandLine("mcp").catch(() => undefined);
        if (!commandLine) return [];
        const definition = new vscode.McpStdioServerDefinition("skills-ls", ...commandLine);
        // VS Code keeps a server's tools, and so the catalog, until this changes.
        definition.version = (await server.api.catalog().catch(() => undefined))?.revision;
        definition.cwd = vscode.Uri.file(homedir());
        return [definition];
      },
    }),
  );
}

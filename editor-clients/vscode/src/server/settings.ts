/** What the server is told of VS Code's settings and of Workspace Trust. */
import * as vscode from "vscode";
import { capabilities, contributes } from "../../package.json";

export const SECTION = "skillsLs";

const GROUPS: { id: string; properties: object }[] = contributes.configuration;
const SERVER_SETTINGS = GROUPS.find(({ id }) => id === "server")?.properties ?? {};
const NEEDS_TRUST: string[] = capabilities.untrustedWorkspaces.restrictedConfigurations;
const MERGED_LISTS = ["disabled", "permissions.deny", "permissions.ask"];
const LOOSEST_FIRST: unknown[] = ["allow", "auto", "ask", "deny"];

/** Only values that the user set, so that defaults here never mask the server's own files. */
export function serverSettings(): Record<string, unknown> {
  const settings: Record<string, unknown> = {};
  for (const [id, { scope }] of Object.entries(SERVER_SETTINGS)) {
    const key = id.slice(SECTION.length + 1);
    const { user, workspace } = layers(key);
    const value = scope === "machine" ? user : combine(key, user, workspace);
    if (value === undefined) continue;
    const [outer = key, inner] = key.split(".");
    settings[outer] = inner ? { ...(settings[outer] as object), [inner]: value } : value;
  }
  if (vscode.workspace.isTrusted) {
    settings.trustedFolders = [settings.trustedFolders ?? [], workspaceFolders()].flat();
  }
  return settings;
}

/** VS Code hides restricted values by their dotted key only; a nested spelling would slip past. */
export function layers(key: string): { user: unknown; workspace: unknown } {
  const values = vscode.workspace.getConfiguration(SECTION).inspect(key);
  const heeded = vscode.workspace.isTrusted || !NEEDS_TRUST.includes(`${SECTION}.${key}`);
  return { user: values?.globalValue, workspace: heeded ? values?.workspaceValue : undefined };
}

export function workspaceFolders(): string[] {
  return (vscode.workspace.workspaceFolders ?? [])
    .filter(({ uri }) => uri.scheme === "file")
    .map(({ uri }) => uri.fsPath);
}

export function onDidChangeSettings(listener: () => unknown): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.workspace.onDidGrantWorkspaceTrust(listener),
    vscode.workspace.onDidChangeWorkspaceFolders(listener),
    vscode.workspace.onDidChangeConfiguration(
      (change) => change.affectsConfiguration(SECTION) && listener(),
    ),
  );
}

/** A workspace may add restrictions to the user's, and never lift one. */
function combine(key: string, user: unknown, workspace: unknown): unknown {
  if (workspace === undefined) return user;
  if (MERGED_LISTS.includes(key)) {
    // A malformed entry of the workspace's would void the user's entries with it.
    return [user ?? [], [workspace].flat().filter((name) => typeof name === "string")].flat();
  }
  if (key === "permissions.default") {
    const floor = LOOSEST_FIRST.indexOf(user ?? "auto");
    return floor >= 0 && LOOSEST_FIRST.indexOf(workspace) >= floor ? workspace : user;
  }
  return vscode.workspace.getConfiguration(SECTION).get(key);
}

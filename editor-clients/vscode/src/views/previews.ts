import * as vscode from "vscode";
import type { Skill, SkillsApi } from "../api";
import type { Server } from "../server/server";
import { explain, messageOf } from "../text";
import { whenAnythingChanges } from "./live";
import { whereIs } from "./moved";
import { trustNote } from "./trust";

const SCHEME = "skills-ls";

/** What a preview shows: an assistant's view of the skill at `location`, a payload, or the catalog. */
type Shown = { location?: string; assistant?: string; name?: string };

/** Read-only documents with the very text that a model gets. */
export function registerPreviews(server: Server): vscode.Disposable {
  const changed = new vscode.EventEmitter<vscode.Uri>();
  async function textOf({ location, assistant, name }: Shown): Promise<string> {
    if (!name) return catalogText(server);
    if (!location) return payloadOf(server.api, name);
    const now = await whereIs(server.api, { name, location });
    return (await server.previewPage({ location: now, assistant })).text;
  }
  return vscode.Disposable.from(
    changed,
    whenAnythingChanges(server, () => {
      for (const { uri } of vscode.workspace.textDocuments) {
        if (uri.scheme === SCHEME) changed.fire(uri);
      }
    }),
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: changed.event,
      provideTextDocumentContent: ({ query }) => textOf(JSON.parse(query)).catch(messageOf),
    }),
  );
}

export async function openPreview(title: string, shown: Shown = {}): Promise<void> {
  const path = `/${title.replaceAll("/", " ")}.md`;
  const uri = vscode.Uri.from({ scheme: SCHEME, path, query: JSON.stringify(shown) });
  // A second preview takes the place of the first.
  const beside = vscode.window.visibleTextEditors.find(
    ({ document }) => document.uri.scheme === SCHEME,
  );
  await vscode.window.showTextDocument(uri, {
    viewColumn: beside?.viewColumn ?? vscode.ViewColumn.Beside,
    preserveFocus: shown.location !== undefined,
  });
}

/** The skill's file that a document is, or is the preview of. */
export function locationOf(uri: vscode.Uri): string | undefined {
  return uri.scheme === SCHEME ? (JSON.parse(uri.query) as Shown).location : uri.fsPath;
}

/** The text goes to the user and to no model, so asking for it is their approval. */
export async function payloadOf(api: SkillsApi, name: string): Promise<string> {
  const MODEL_MAY_NOT_INVOKE = 4;
  let answer = await api.activate({ name });
  if (answer.status === "needs-approval") {
    answer = await api.activate({ name, approved: answer.digest });
  } else if (answer.status === "error" && answer.error.code === MODEL_MAY_NOT_INVOKE) {
    answer = await api.activate({ name, invokedBy: "user" });
  }
  if (answer.status === "error") throw new Error(explain(answer));
  if (answer.status === "needs-approval") throw new Error(`${name} has just changed. Try again.`);
  return answer.content;
}

/** Published skills are in no catalog, so their listing once installed comes before it. */
async function catalogText(server: Server): Promise<string> {
  const [{ text }, { skills }] = await Promise.all([server.api.catalog(), server.api.list()]);
  const parts = [trustNote(skills)];
  if (skills.some(isPublished)) {
    parts.push((await server.previewPage({})).text.trimEnd());
    if (text) parts.push("# The catalog that skills-ls serves now");
  }
  return (
    [...parts, text].filter(Boolean).join("\n\n") ||
    "The catalog is empty, so a model is told nothing about skills."
  );
}

export function isPublished({ status, plugin }: Skill): boolean {
  return status === "library" && plugin !== null;
}

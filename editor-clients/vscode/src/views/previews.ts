import * as vscode from "vscode";
import type { SkillsApi } from "../api";
import type { Server } from "../server/server";
import { explain, messageOf } from "../text";

const SCHEME = "skills-ls";

/** Read-only documents with the very text that a model gets. They follow the disk. */
export function registerPreviews({ api, onDidChangeFiles }: Server): vscode.Disposable {
  const changed = new vscode.EventEmitter<vscode.Uri>();
  const refresh = () => {
    for (const { uri } of vscode.workspace.textDocuments) {
      if (uri.scheme === SCHEME) changed.fire(uri);
    }
  };
  return vscode.Disposable.from(
    changed,
    api.onDidChangeSkills(refresh),
    api.onDidChangeCatalog(refresh),
    onDidChangeFiles(refresh),
    vscode.workspace.onDidSaveTextDocument(refresh),
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: changed.event,
      provideTextDocumentContent: ({ query: name }) =>
        (name ? payloadOf(api, name) : catalogText(api)).catch(messageOf),
    }),
  );
}

/** Without a name, the catalog. */
export async function openPreview(name?: string): Promise<void> {
  const path = name ? `/${name.replaceAll("/", " ")} payload.md` : "/Skills catalog.md";
  const uri = vscode.Uri.from({ scheme: SCHEME, path, query: name });
  await vscode.window.showTextDocument(uri, { viewColumn: vscode.ViewColumn.Beside });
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

async function catalogText(api: SkillsApi): Promise<string> {
  return (
    (await api.catalog()).text ?? "The catalog is empty, so a model is told nothing about skills."
  );
}

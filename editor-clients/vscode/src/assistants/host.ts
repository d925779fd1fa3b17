/** What the model tools and `@skills` both need of VS Code: a question, the open files, a result. */
import * as vscode from "vscode";
import type { Reply } from "../api";

/**
 * A dialog of our own. VS Code's confirmation of a tool would not do: its "Allow in this Session"
 * covers the tool, and so every other skill.
 */
export async function askUser(title: string, detail: string): Promise<boolean> {
  // The first button takes the focus, and the user may be typing when the dialog opens.
  const buttons = ["Skip", "Allow"];
  const choice = await vscode.window.showWarningMessage(title, { modal: true, detail }, ...buttons);
  return choice === "Allow";
}

export function confirm(question: string): Promise<boolean> {
  return askUser("A skill needs your approval", question);
}

/** The paths of these files and of those in the editor's tabs. */
export function openFiles(attached: vscode.Uri[] = []): string[] {
  const inTabs = vscode.window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .flatMap(({ input }) => (input instanceof vscode.TabInputText ? [input.uri] : []));
  const onDisk = [...attached, ...inTabs].filter(({ scheme }) => scheme === "file");
  return [...new Set(onDisk.map(({ fsPath }) => fsPath))];
}

type Part = ConstructorParameters<typeof vscode.LanguageModelToolResult>[0][number];

/** Newer than the oldest VS Code that we support. */
const { LanguageModelDataPart } = vscode as {
  LanguageModelDataPart?: new (data: Uint8Array, mimeType: string) => Part;
};

/** The content of a tool's result. */
export function partsOf({ text, image }: Reply, takesImages = true): Part[] {
  if (!image) return [new vscode.LanguageModelTextPart(text)];
  if (!takesImages || !LanguageModelDataPart) {
    return [new vscode.LanguageModelTextPart(`${text} It cannot be shown to you.`)];
  }
  return [
    new vscode.LanguageModelTextPart(text),
    new LanguageModelDataPart(Buffer.from(image.base64, "base64"), image.mimeType),
  ];
}

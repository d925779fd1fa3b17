import * as vscode from "vscode";
import type { Duplicates } from "./duplicates";
import { AfterPause } from "./pacing";

const OFFERED = "offeredMarkdownMode";
/** Long enough for the server to have its say on the same text. */
const QUIET_MS = 2500;

/** Explains, once, a warning that only VS Code's own checker gives, and offers to end them. */
export function offerMarkdownMode(
  { globalState }: vscode.ExtensionContext,
  duplicates: Duplicates,
  isServing: () => boolean,
): vscode.Disposable {
  const look = async () => {
    const uri = vscode.window.activeTextEditor?.document.uri;
    if (globalState.get(OFFERED) || !uri || !isServing()) return;
    if (!duplicates.onlyVsCodeComplains(uri)) return;
    await globalState.update(OFFERED, true);
    const accepted = await vscode.window.showInformationMessage(
      "VS Code's own checker flags something here that skills-ls accepts, as it does allowed-tools and Korean names. Open SKILL.md files as Markdown to see only the findings of skills-ls.",
      "Open Skills as Markdown",
    );
    if (!accepted) return;
    const files = vscode.workspace.getConfiguration("files");
    const own = files.inspect<object>("associations")?.globalValue;
    await files.update("associations", { ...own, "SKILL.md": "markdown" }, true);
  };
  const quiet = new AfterPause(QUIET_MS, look);
  return vscode.Disposable.from(
    vscode.languages.onDidChangeDiagnostics(quiet.soon),
    vscode.window.onDidChangeTextEditorSelection(quiet.soon),
    quiet,
  );
}

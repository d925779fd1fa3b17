import * as vscode from "vscode";
import type { Duplicates } from "./duplicates";

const OFFERED = "offeredMarkdownMode";
/** Long enough for the server to have its say on the same text. */
const QUIET_MS = 2500;

/** Explains, once, a warning that only VS Code's own checker gives, and offers to end them. */
export function offerMarkdownMode(
  { globalState }: vscode.ExtensionContext,
  duplicates: Duplicates,
  isServing: () => boolean,
): vscode.Disposable {
  let timer: NodeJS.Timeout | undefined;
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
  const lookLater = () => {
    clearTimeout(timer);
    timer = setTimeout(look, QUIET_MS);
  };
  return vscode.Disposable.from(
    vscode.languages.onDidChangeDiagnostics(lookLater),
    vscode.window.onDidChangeTextEditorSelection(lookLater),
    { dispose: () => clearTimeout(timer) },
  );
}

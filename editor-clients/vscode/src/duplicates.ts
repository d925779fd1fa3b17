import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient/node";

const { Error: ERROR, Warning: WARNING, Hint: HINT } = vscode.DiagnosticSeverity;

/** VS Code's diagnostics have no code and are translated, so only place and severity identify them. */
type Twin = (ours: vscode.Diagnostic, theirs: vscode.Diagnostic) => boolean;

const overlaps: Twin = (ours, theirs) => ours.range.intersection(theirs.range) !== undefined;
const errorThere: Twin = (ours, theirs) => theirs.severity === ERROR && overlaps(ours, theirs);
const warningThere: Twin = (ours, theirs) => theirs.severity === WARNING && overlaps(ours, theirs);
const missingField: Twin = (ours, theirs) =>
  theirs.range.isEqual(new vscode.Range(0, 0, 0, 3)) || errorThere(ours, theirs);

/** The rules that VS Code's own validator also has, most basic first. */
const TWINS = new Map<unknown, Twin>([
  ["frontmatter-missing", missingField],
  ["name-missing", missingField],
  ["description-missing", missingField],
  ["invalid-yaml", errorThere],
  ["duplicate-key", errorThere],
  ["name-invalid", errorThere],
  ["name-mismatch", warningThere],
  ["field-type", errorThere],
  ["field-misspelt", warningThere],
  ["field-unknown", warningThere],
  ["file-not-found", warningThere],
  ["file-wrong-case", warningThere],
  ["anchor-not-found", warningThere],
]);

const SETTLE_MS = 1000;

interface Published {
  diagnostics: vscode.Diagnostic[];
  show(uri: vscode.Uri, diagnostics: vscode.Diagnostic[]): void;
  hidden: Set<vscode.Diagnostic>;
  recheck?: NodeJS.Timeout;
}

/**
 * Hides a diagnostic of ours while VS Code shows the same fault. Its fixes stay on offer,
 * because the server finds them by line.
 * An extension cannot remove VS Code's, which differ by version, so they are observed, not predicted.
 */
export class Duplicates implements vscode.Disposable {
  private readonly files = new Map<string, Published>();
  private readonly withdrawn = new WeakSet<vscode.Diagnostic>();
  private readonly listeners = vscode.Disposable.from(
    vscode.languages.onDidChangeDiagnostics(({ uris }) => {
      for (const uri of uris) this.update(uri);
    }),
    vscode.window.onDidChangeVisibleTextEditors(() => {
      for (const { uri } of vscode.workspace.textDocuments) this.update(uri);
    }),
    vscode.workspace.onDidChangeTextDocument(({ document }) => this.scheduleRecheck(document.uri)),
  );

  readonly middleware: Middleware = {
    handleDiagnostics: (uri, diagnostics, show) => {
      clearTimeout(this.files.get(uri.toString())?.recheck);
      const file = { diagnostics, show, hidden: this.findTwins(uri, diagnostics) };
      if (diagnostics.length > 0) this.files.set(uri.toString(), file);
      else this.files.delete(uri.toString());
      publish(uri, file);
      this.scheduleRecheck(uri);
    },
  };

  /** A stopped server's diagnostics must not come back. */
  forget(): void {
    for (const { recheck } of this.files.values()) clearTimeout(recheck);
    this.files.clear();
  }

  /** Whether VS Code flags a line on which we see no fault. */
  onlyVsCodeComplains(uri: vscode.Uri): boolean {
    const file = this.files.get(uri.toString());
    const faults = file?.diagnostics.filter(({ severity }) => severity <= WARNING) ?? [];
    return this.builtIn(uri).some(
      (theirs) =>
        !faults.some(
          (ours) =>
            ours.range.start.line === theirs.range.start.line ||
            TWINS.get(ruleOf(ours))?.(ours, theirs),
        ),
    );
  }

  dispose(): void {
    this.forget();
    this.listeners.dispose();
  }

  private update(uri: vscode.Uri): void {
    const file = this.files.get(uri.toString());
    if (!file) return;
    const before = file.hidden;
    file.hidden = this.findTwins(uri, file.diagnostics);
    if (file.diagnostics.some((ours) => before.has(ours) !== file.hidden.has(ours)))
      publish(uri, file);
  }

  private findTwins(uri: vscode.Uri, diagnostics: vscode.Diagnostic[]): Set<vscode.Diagnostic> {
    const hidden = new Set<vscode.Diagnostic>();
    const unclaimed = new Set(this.builtIn(uri));
    // A hint underlines nothing, and says why VS Code flags what the specification allows.
    const marked = diagnostics.filter(({ severity }) => severity !== HINT);
    for (const [rule, isTwin] of TWINS) {
      for (const ours of marked.filter((diagnostic) => ruleOf(diagnostic) === rule)) {
        const theirs = [...unclaimed].find((candidate) => isTwin(ours, candidate));
        if (!theirs) continue;
        unclaimed.delete(theirs);
        hidden.add(ours);
      }
    }
    return hidden;
  }

  /** VS Code validates a skill only while an editor shows it. */
  private builtIn(uri: vscode.Uri): vscode.Diagnostic[] {
    const validated = vscode.window.visibleTextEditors.some(
      ({ document }) =>
        document.languageId === "skill" && document.uri.toString() === uri.toString(),
    );
    if (!validated) return [];
    return vscode.languages
      .getDiagnostics(uri)
      .filter((found) => !found.source && !this.withdrawn.has(found));
  }

  /**
   * When VS Code withdraws its last diagnostic and one of ours remains, extensions are not told.
   * Publishing again makes it resend those that stand, as new objects; the others were withdrawn.
   */
  private scheduleRecheck(uri: vscode.Uri): void {
    const file = this.files.get(uri.toString());
    if (!file) return;
    clearTimeout(file.recheck);
    file.recheck = setTimeout(() => {
      if (file.hidden.size === 0) return;
      const known = this.builtIn(uri);
      publish(uri, file);
      file.recheck = setTimeout(() => {
        for (const diagnostic of known) this.withdrawn.add(diagnostic);
        this.update(uri);
      }, SETTLE_MS);
    }, SETTLE_MS);
  }
}

function publish(uri: vscode.Uri, { diagnostics, hidden, show }: Published): void {
  show(
    uri,
    diagnostics.filter((ours) => !hidden.has(ours)),
  );
}

function ruleOf({ code }: vscode.Diagnostic): unknown {
  return typeof code === "object" ? code.value : code;
}

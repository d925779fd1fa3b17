/** The overview's web view. All markup is made here; its script only shows it, and posts clicks. */
import * as vscode from "vscode";
import type { Catalog, Skill } from "../api";
import type { Server } from "../server/server";
import { messageOf } from "../text";
import { type Html, html } from "../views/html";
import { whenAnythingChanges } from "../views/live";
import { MANAGE_TRUST } from "../views/trust";
import { button, type Choice, grid } from "./grid";
import { MANAGE } from "./managing";
import type { Status, Step } from "./standing";
import { summary } from "./summary";

type Message =
  | { kind: "ready" | "usage" | "trust" | "showAll" }
  | { kind: "filter"; filter: string }
  | { kind: "sort"; column: string; isReversed?: boolean }
  | { kind: "show"; names: string[] }
  | { kind: "open"; location: string }
  | { kind: "step"; step: Step };

const EVERYTHING: Choice = { filter: "", column: "name", isReversed: false };

export class Overview implements vscode.Disposable {
  private panel?: vscode.WebviewPanel;
  private facts?: { status: Status; catalog: Catalog; skills: Skill[] };
  private choice = EVERYTHING;
  /** Logs are private, so this is set only by a click, and ends with the panel. */
  private readsLogs = false;
  private latest = 0;
  private readonly listeners: vscode.Disposable;

  constructor(
    private readonly server: Server,
    private readonly media: vscode.Uri,
  ) {
    this.listeners = vscode.Disposable.from(
      // Logs can be large, and are not read again at each pause in typing.
      whenAnythingChanges(server, () => !this.readsLogs && this.load()),
      server.api.onDidChangeSkills(() => this.readsLogs && this.load()),
    );
  }

  /** With a skill's location, it opens beside the editor, at that skill's row. */
  async show(current?: string): Promise<void> {
    this.choice = { ...this.choice, filter: "", names: undefined, current };
    const preserveFocus = current !== undefined;
    if (this.panel) this.panel.reveal(undefined, preserveFocus);
    else this.panel = this.create(preserveFocus);
    await this.load();
    await this.panel?.webview.postMessage({ filter: "", reveals: "tr.current" });
  }

  dispose(): void {
    this.listeners.dispose();
    this.panel?.dispose();
  }

  private create(isBeside: boolean): vscode.WebviewPanel {
    const viewColumn = isBeside ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active;
    const panel = vscode.window.createWebviewPanel(
      "skillsLs.overview",
      "Skills Overview",
      { viewColumn, preserveFocus: isBeside },
      { enableScripts: true, retainContextWhenHidden: true, localResourceRoots: [this.media] },
    );
    panel.webview.html = page(panel.webview, this.media).markup;
    panel.webview.onDidReceiveMessage((message) => this.receive(message));
    let wasVisible = true;
    panel.onDidChangeViewState(() => {
      if (!wasVisible) void this.load();
      wasVisible = panel.visible;
    });
    panel.onDidDispose(() => {
      this.panel = this.facts = undefined;
      this.readsLogs = false;
      this.latest++;
    });
    return panel;
  }

  private receive(message: Message): unknown {
    const choose = (change: Partial<Choice>, more?: object) => {
      this.choice = { ...this.choice, ...change };
      return this.draw(more);
    };
    switch (message.kind) {
      case "ready":
        return this.draw({ reveals: "tr.current" });
      case "filter":
        return choose({ filter: message.filter });
      case "sort":
        return choose({ column: message.column, isReversed: Boolean(message.isReversed) });
      case "show":
        return choose({ names: message.names, filter: "" }, { filter: "", reveals: "#filter" });
      case "showAll":
        return choose({ names: undefined, filter: "" }, { filter: "" });
      case "usage":
        this.readsLogs = !this.readsLogs;
        return vscode.window.withProgress(
          { location: vscode.ProgressLocation.Window, title: "Counting uses" },
          () => this.load(),
        );
      case "trust":
        return vscode.commands.executeCommand(MANAGE_TRUST);
      case "open":
        return vscode.window.showTextDocument(vscode.Uri.file(message.location), {
          viewColumn: vscode.ViewColumn.One,
        });
      case "step":
        return vscode.commands.executeCommand(MANAGE, message.step);
    }
  }

  private async load(): Promise<void> {
    if (!this.panel?.visible) return;
    const turn = ++this.latest;
    try {
      const [status, catalog, { skills }] = await Promise.all([
        this.server.status({ unsaved: true, usage: this.readsLogs }),
        this.server.api.catalog(),
        this.server.api.list({ unsaved: true }),
      ]);
      if (turn !== this.latest) return;
      this.facts = { status, catalog, skills };
      await this.draw();
    } catch (error) {
      if (turn !== this.latest) return;
      this.facts = undefined;
      const parts = { summary: html`<p>${messageOf(error)}</p>`.markup, usage: "", grid: "" };
      await this.panel?.webview.postMessage({ parts });
    }
  }

  private async draw(more: object = {}): Promise<void> {
    if (!this.facts) return;
    const { status, catalog, skills } = this.facts;
    const label = this.readsLogs ? "Hide Uses" : "Count Uses";
    const hint = "Reads the assistants' logs on this machine, and keeps only counts and times";
    const parts = {
      summary: summary(status, catalog, skills).markup,
      usage: button("count", { kind: "usage" }, label, "", hint).markup,
      grid: grid(status, skills, this.choice).markup,
    };
    await this.panel?.webview.postMessage({ parts, ...more });
  }
}

function page(webview: vscode.Webview, media: vscode.Uri): Html {
  const file = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(media, name)).toString();
  const own = webview.cspSource;
  return html`<!DOCTYPE html>
    <html lang="en">
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${own}; script-src ${own}">
    <link rel="stylesheet" href="${file("overview.css")}">
    <body>
      <div id="summary"><p class="dim">Reading your skills…</p></div>
      <div class="tools">
        <input id="filter" type="search" aria-label="Filter" placeholder="Filter by name, origin or state">
        <span id="usage"></span>
      </div>
      <div id="grid"></div>
      <script src="${file("overview.js")}"></script>
    </body>
    </html>`;
}

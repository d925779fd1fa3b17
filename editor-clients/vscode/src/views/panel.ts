/** The web view that shows a report. It runs no script: its links are commands. */
import * as vscode from "vscode";
import { MANAGE } from "../overview/managing";
import type { Step } from "../overview/standing";
import type { Server } from "../server/server";
import { messageOf } from "../text";
import { type Html, html } from "./html";
import { whenAnythingChanges } from "./live";

const OPEN = "skillsLs.openFromReport";

/** It is made anew whenever anything changes. */
export type Report = () => Promise<Html>;

export class ReportPanel implements vscode.Disposable {
  private panel?: vscode.WebviewPanel;
  private report?: Report;
  private latest = 0;
  private readonly listeners: vscode.Disposable;

  constructor(server: Server) {
    this.listeners = vscode.Disposable.from(
      whenAnythingChanges(server, () => this.render()),
      vscode.commands.registerCommand(OPEN, (location: string) =>
        vscode.window.showTextDocument(vscode.Uri.file(location), {
          viewColumn: vscode.ViewColumn.One,
        }),
      ),
    );
  }

  async show(title: string, report: Report): Promise<void> {
    if (!this.panel) {
      this.panel = vscode.window.createWebviewPanel(
        "skillsLs.report",
        title,
        { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
        { enableCommandUris: [OPEN, MANAGE] },
      );
      this.panel.onDidChangeViewState(() => this.render());
      this.panel.onDidDispose(() => {
        this.panel = undefined;
      });
    }
    this.panel.title = title;
    this.report = report;
    this.panel.reveal(undefined, true);
    await this.render();
  }

  dispose(): void {
    this.listeners.dispose();
    this.panel?.dispose();
  }

  private async render(): Promise<void> {
    if (!this.panel?.visible || !this.report) return;
    const turn = ++this.latest;
    const body = await this.report().catch((error) => html`<p>${messageOf(error)}</p>`);
    if (this.panel && turn === this.latest) this.panel.webview.html = page(body).markup;
  }
}

export function linkTo(location: string, label: string): Html {
  return html`<a href="${commandUri(OPEN, location)}" title="Open the skill">${label}</a>`;
}

export function stepLink(step: Step, label: string): Html {
  return html`<a href="${commandUri(MANAGE, step)}" title="Do that now">${label}</a>`;
}

function commandUri(command: string, argument: unknown): string {
  return `command:${command}?${encodeURIComponent(JSON.stringify([argument]))}`;
}

function page(body: Html): Html {
  return html`<!DOCTYPE html>
    <html lang="en">
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
    <style>
      h1 { font-size: 1.4em; font-weight: 600; }
      h2 { font-size: 1.1em; font-weight: 600; margin-bottom: 0; }
      table { border-collapse: collapse; margin-bottom: 2em; width: 100%; }
      th, td { padding: 0.5em 0.7em; text-align: left; vertical-align: top; border-bottom: 1px solid var(--vscode-panel-border); }
      a { text-decoration: none; }
      .dim, .unknown { color: var(--vscode-descriptionForeground); }
      .loads { color: var(--vscode-charts-green); }
      .altered, .absent { color: var(--vscode-list-warningForeground); }
      .dropped { color: var(--vscode-list-errorForeground); }
    </style>
    <body>${body}</body>
    </html>`;
}

/** The web view that shows a report. It runs no script: its links are commands. */
import * as vscode from "vscode";
import { MANAGE } from "../overview/managing";
import type { Step } from "../overview/standing";
import type { Server } from "../server/server";
import { messageOf } from "../text";
import { type Html, html } from "./html";
import { whenAnythingChanges } from "./live";

const SORT = "skillsLs.sortReport";
const OPEN = "skillsLs.openFromReport";

export interface Column<Row> {
  title: string;
  cell(row: Row): Html;
  /** What it sorts by. */
  value(row: Row): string | number;
}

export interface Order {
  column: number;
  isReversed: boolean;
}

/** Without an order, a report chooses its own. */
export type Report = (order?: Order) => Promise<Html>;

export class ReportPanel implements vscode.Disposable {
  private panel?: vscode.WebviewPanel;
  private report?: Report;
  private order?: Order;
  private latest = 0;
  private readonly listeners: vscode.Disposable;

  constructor(server: Server) {
    this.listeners = vscode.Disposable.from(
      whenAnythingChanges(server, () => this.render()),
      vscode.commands.registerCommand(SORT, (order: Order) => {
        this.order = order;
        return this.render();
      }),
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
        { enableCommandUris: [SORT, OPEN, MANAGE] },
      );
      this.panel.onDidChangeViewState(() => this.render());
      this.panel.onDidDispose(() => {
        this.panel = undefined;
      });
    }
    this.panel.title = title;
    this.report = report;
    this.order = undefined;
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
    const body = await this.report(this.order).catch((error) => html`<p>${messageOf(error)}</p>`);
    if (this.panel && turn === this.latest) this.panel.webview.html = page(body).markup;
  }
}

export function linkTo(location: string, label: string): Html {
  return html`<a href="${commandUri(OPEN, location)}" title="Open the skill">${label}</a>`;
}

export function stepLink(step: Step, label: string): Html {
  return html`<a href="${commandUri(MANAGE, step)}" title="Do that now">${label}</a>`;
}

export function table<Row>(columns: Column<Row>[], rows: Row[], order?: Order): Html {
  const heads = columns.map((each, column) => {
    const isSorted = order?.column === column;
    const isReversed = isSorted && !order.isReversed;
    const arrow = isSorted ? (order.isReversed ? "\u00a0↓" : "\u00a0↑") : "";
    const link = commandUri(SORT, { column, isReversed });
    return html`<th><a href="${link}" title="Sort">${each.title}${arrow}</a></th>`;
  });
  const value = order && columns[order.column]?.value;
  const sign = order?.isReversed ? -1 : 1;
  const sorted = value ? rows.toSorted((a, b) => sign * compare(value(a), value(b))) : rows;
  const lines = sorted.map((row) => {
    const cells = columns.map((each) => html`<td>${each.cell(row)}</td>`);
    return html`<tr>${cells}</tr>`;
  });
  return html`<table><tr>${heads}</tr>${lines}</table>`;
}

function compare(a: string | number, b: string | number): number {
  return typeof a === "number" ? a - Number(b) : a.localeCompare(String(b));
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
      th a { color: inherit; }
      .dim, .unknown { color: var(--vscode-descriptionForeground); }
      .loads { color: var(--vscode-charts-green); }
      .altered, .absent { color: var(--vscode-list-warningForeground); }
      .dropped { color: var(--vscode-list-errorForeground); }
    </style>
    <body>${body}</body>
    </html>`;
}

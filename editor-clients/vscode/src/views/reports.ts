/** The compatibility and cost tables, in one web view that runs no script. */
import * as vscode from "vscode";
import type { Prediction, Skill, SkillsApi } from "../api";
import { describeBudget } from "./status";

let panel: vscode.WebviewPanel | undefined;

export async function showCompatibility(api: SkillsApi, skill: Skill): Promise<void> {
  const [report] = (await api.compat({ location: skill.location })).skills;
  if (!report) throw new Error(`There is no compatibility report for ${skill.name}.`);
  show(
    `Compatibility: ${skill.name}`,
    html`<h1>Will ${skill.name} load?</h1>
      <p class="dim">${vscode.workspace.asRelativePath(skill.location)}</p>
      <table>
        <tr><th>Assistant</th><th>The file</th><th>Its place</th><th>Why</th></tr>
        ${Object.values(report.assistants).map(predictionRow)}
      </table>`,
  );
}

export async function showCost(api: SkillsApi, location?: string): Promise<void> {
  const [{ skills }, catalog] = await Promise.all([api.list(), api.catalog()]);
  const notes = new Map([
    ...catalog.skills.map(({ name }) => [name, ""] as const),
    ...catalog.shortened.map((name) => [name, "shortened to fit"] as const),
    ...catalog.omitted.map((name) => [name, "left out to fit"] as const),
  ]);
  const rows = skills
    .filter((skill) => skill.status === "active" || skill.location === location)
    .toSorted((a, b) => b.tokens.catalog - a.tokens.catalog)
    .map(
      (skill) => html`<tr class="${skill.location === location ? "current" : ""}">
        <td>${skill.name}</td>
        <td class="number">${skill.tokens.catalog.toLocaleString("en")}</td>
        <td class="number">${skill.tokens.body.toLocaleString("en")}</td>
        <td class="dim">${skill.reason || (notes.get(skill.name) ?? "not in the catalog")}</td>
      </tr>`,
    );
  show(
    "Token Cost",
    html`<h1>Token cost</h1>
      <p>${describeBudget(catalog)} Token counts are estimates.</p>
      <table>
        <tr><th>Skill</th><th class="number">In every prompt</th><th class="number">When activated</th><th></th></tr>
        ${rows}
      </table>`,
  );
}

function predictionRow(prediction: Prediction): Html {
  const { title, version, evidence, verdict, found, whyNotFound, reasons, remedies } = prediction;
  const why = reasons.map(
    (reason, index) => html`<div>${reason}</div><div class="dim">${remedies[index] ?? ""}</div>`,
  );
  return html`<tr>
    <td>${title}<div class="dim">${[version, evidence].filter(Boolean).join(", ")}</div></td>
    <td class="${verdict}">${verdict}</td>
    <td class="${found ? "" : "dim"}">${found ? "found" : "not found"}</td>
    <td>${why}<div class="dim">${whyNotFound ?? ""}</div></td>
  </tr>`;
}

function show(title: string, body: Html): void {
  if (!panel) {
    panel = vscode.window.createWebviewPanel("skillsLs.report", title, vscode.ViewColumn.Beside);
    panel.onDidDispose(() => {
      panel = undefined;
    });
  }
  panel.title = title;
  panel.webview.html = html`<!DOCTYPE html>
    <html lang="en">
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
    <style>
      h1 { font-size: 1.4em; font-weight: 600; }
      table { border-collapse: collapse; margin-bottom: 2em; }
      th, td { padding: 0.5em 0.7em; text-align: left; vertical-align: top; border-bottom: 1px solid var(--vscode-panel-border); }
      th { white-space: nowrap; }
      .number { text-align: right; font-variant-numeric: tabular-nums; }
      .dim, .unknown { color: var(--vscode-descriptionForeground); }
      .current { background: var(--vscode-list-inactiveSelectionBackground); }
      .loads { color: var(--vscode-testing-iconPassed); }
      .altered { color: var(--vscode-editorWarning-foreground); }
      .dropped { color: var(--vscode-errorForeground); }
    </style>
    <body>${body}</body>
    </html>`.markup;
  panel.reveal();
}

interface Html {
  markup: string;
}

/** Escapes every string that is put in. */
function html(template: TemplateStringsArray, ...values: (string | Html | Html[])[]): Html {
  const parts = values.map((value) =>
    typeof value === "string"
      ? value.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`)
      : [value]
          .flat()
          .map(({ markup }) => markup)
          .join(""),
  );
  return { markup: String.raw({ raw: template }, ...parts) };
}

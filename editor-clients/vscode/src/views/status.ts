import * as vscode from "vscode";
import type { Catalog, Skill } from "../api";
import type { Assistant } from "../overview/standing";
import type { Server } from "../server/server";
import { count, messageOf } from "../text";
import type { Listings } from "./listings";
import { isPublished } from "./previews";
import { isUntrusted, MANAGE_TRUST, trustNote } from "./trust";

const WARNING = new vscode.ThemeColor("statusBarItem.warningBackground");

export function registerStatusItem(server: Server, listings: Listings): vscode.Disposable {
  const item = vscode.window.createStatusBarItem(
    "skillsLs.status",
    vscode.StatusBarAlignment.Right,
  );
  item.name = "Skills";
  let isUpdating = false;
  let isOutdated = false;

  function show(text: string, tooltip: string, command: string, warn = false): void {
    Object.assign(item, { text, tooltip, command, backgroundColor: warn ? WARNING : undefined });
    item.show();
  }

  async function update(): Promise<void> {
    if (server.state === "starting") {
      show("$(loading~spin) Skills", "skills-ls is starting", "skillsLs.showLog");
    } else if (server.state === "missing") {
      show(
        "$(cloud-download) Skills",
        "Install the skills-ls server",
        "skillsLs.installServer",
        true,
      );
    } else if (server.state === "failed") {
      show("$(warning) Skills", "skills-ls is not running", "skillsLs.showLog", true);
    } else {
      const [catalog, { skills }] = await Promise.all([server.api.catalog(), server.api.list()]);
      const { assistants } = listings;
      const untrusted = trustNote(skills);
      const cutting = assistants.filter(({ cut }) => cut);
      const icon = untrusted ? "workspace-untrusted" : "mortar-board";
      const tooltip = [untrusted, describeBudget(catalog), ...assistants.map(describeListing)];
      show(
        `$(${icon}) ${amounts(catalog, skills, cutting).join(" · ")}`,
        tooltip.filter(Boolean).join("\n"),
        untrusted ? MANAGE_TRUST : "skillsLs.showOverview",
        catalog.shortened.length + catalog.omitted.length + cutting.length > 0,
      );
    }
  }

  // An update fetches the list of all skills, so a burst of changes makes only one more.
  async function refresh(): Promise<void> {
    isOutdated = true;
    if (isUpdating) return;
    isUpdating = true;
    while (isOutdated) {
      isOutdated = false;
      await update().catch((error) => server.log.warn(messageOf(error)));
    }
    isUpdating = false;
  }

  return vscode.Disposable.from(
    item,
    listings.onDidChange(refresh),
    server.onDidChangeState(refresh),
    server.api.onDidChangeSkills(refresh),
    server.api.onDidChangeCatalog(refresh),
  );
}

function amounts(catalog: Catalog, skills: Skill[], cutting: Assistant[]): string[] {
  const { budget, size } = catalog;
  const published = skills.filter(isPublished).length;
  const untrusted = skills.filter(isUntrusted).length;
  const words = [];
  if (catalog.skills.length > 0 || published + untrusted === 0) {
    words.push(count(catalog.skills.length, "skill"));
  }
  if (budget > 0 && size > 0) words.push(`${Math.ceil((100 * size) / budget)}%`);
  if (published > 0) words.push(count(published, "published skill"));
  if (untrusted > 0) words.push(`${count(untrusted, "skill")} awaiting trust`);
  if (cutting.length > 0) words.push(`cut by ${cutting.map(({ title }) => title).join(", ")}`);
  return words;
}

function describeListing({ title, listed, cut, tokens }: Assistant): string | undefined {
  if (listed === null) return undefined;
  const cuts = cut ? `, and has no room for ${cut}` : "";
  return `${title} lists ${count(listed, "skill")} in ${count(tokens ?? 0, "token")}${cuts}.`;
}

function describeBudget({ skills, shortened, omitted, budget, size }: Catalog): string {
  const used =
    budget > 0
      ? `${size.toLocaleString("en")} of its ${count(budget, "character")}`
      : count(size, "character");
  return [
    `The catalog holds ${count(skills.length, "skill")} in ${used}.`,
    shortened.length > 0 && `${count(shortened.length, "description")} had to be shortened.`,
    omitted.length > 0 && `${count(omitted.length, "skill")} had to be left out.`,
  ]
    .filter(Boolean)
    .join(" ");
}

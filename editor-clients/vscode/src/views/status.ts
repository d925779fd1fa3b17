import * as vscode from "vscode";
import type { Catalog } from "../api";
import type { Server } from "../server/server";
import { count, messageOf } from "../text";
import { isPublished } from "./previews";

const WARNING = new vscode.ThemeColor("statusBarItem.warningBackground");

export function registerStatusItem(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem(
    "skillsLs.status",
    vscode.StatusBarAlignment.Right,
  );
  item.name = "Skills";
  let latest = 0;

  function show(text: string, tooltip: string, command: string, warn = false): void {
    Object.assign(item, { text, tooltip, command, backgroundColor: warn ? WARNING : undefined });
    item.show();
  }

  async function update(): Promise<void> {
    const turn = ++latest;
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
      const catalog = await server.api.catalog();
      const unserved = catalog.skills.length > 0 ? [] : (await server.api.list()).skills;
      if (turn !== latest) return;
      const published = unserved.filter(isPublished).length;
      if (published > 0) {
        const tooltip = "Assistants get these skills by installing their plugin.";
        const text = `$(mortar-board) ${count(published, "published skill")}`;
        return show(text, tooltip, "skillsLs.skills.focus");
      }
      const { skills, shortened, omitted, budget, size } = catalog;
      const share = budget > 0 && size > 0 ? ` · ${Math.ceil((100 * size) / budget)}%` : "";
      const text = `$(mortar-board) ${count(skills.length, "skill")}${share}`;
      show(
        text,
        describeBudget(catalog),
        "skillsLs.skills.focus",
        shortened.length + omitted.length > 0,
      );
    }
  }

  const refresh = () => update().catch((error) => server.log.warn(messageOf(error)));
  return vscode.Disposable.from(
    item,
    server.onDidChangeState(refresh),
    server.api.onDidChangeSkills(refresh),
    server.api.onDidChangeCatalog(refresh),
  );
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

import { dirname, resolve } from "node:path";
import * as vscode from "vscode";
import type { Audit, Power, SkillAudit } from "../api";
import type { Server } from "../server/server";
import { messageOf, printable } from "../text";

const VIEW = "skillsLs.powers";

interface Row extends vscode.TreeItem {
  children?: Row[];
}

/** What a skill can do, below the Skills view. A click on a row opens the line that says so. */
export class PowersView implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = vscode.window.createTreeView<Row>(VIEW, { treeDataProvider: this });
  private readonly listeners: vscode.Disposable;
  private load?: () => Promise<Audit>;

  constructor(server: Server) {
    this.listeners = vscode.Disposable.from(
      server.onDidChangeFiles(() => this.changed.fire()),
      server.api.onDidChangeSkills(() => this.changed.fire()),
    );
  }

  /** `load` is asked again whenever a skill's files change. */
  async show(subject: string, load: () => Promise<Audit>): Promise<void> {
    this.load = load;
    this.view.description = subject;
    this.changed.fire();
    await vscode.commands.executeCommand("setContext", "skillsLs.showsPowers", true);
    await vscode.commands.executeCommand(`${VIEW}.focus`);
  }

  async getChildren(parent?: Row): Promise<Row[]> {
    if (parent || !this.load) return parent?.children ?? [];
    try {
      const { skills, titles, limits } = await this.load();
      const isEmpty = skills.every(({ powers }) => powers.length === 0);
      this.view.message = isEmpty
        ? `Nothing was recognised. That does not make it safe. ${limits}`
        : limits;
      const rows = skills.map((skill) => group(skill.name, rowsOf(skill, titles)));
      return rows.length === 1 ? (rows[0]?.children ?? []) : rows;
    } catch (error) {
      this.view.message = messageOf(error);
      return [];
    }
  }

  getTreeItem(row: Row): Row {
    return row;
  }

  dispose(): void {
    this.listeners.dispose();
    this.view.dispose();
  }
}

function rowsOf(skill: SkillAudit, titles: Audit["titles"]): Row[] {
  const folder = dirname(skill.location);
  const groups = Object.entries(titles).map(([kind, title]) =>
    group(
      title,
      skill.powers.filter((power) => power.kind === kind).map((power) => powerRow(power, folder)),
    ),
  );
  const unread = skill.unread.map((path) => ({ label: printable(path) }));
  return [...groups, group("Could not look into", unread)].filter((row) => row.children?.length);
}

function group(label: string, children: Row[]): Row {
  const collapsibleState = vscode.TreeItemCollapsibleState.Expanded;
  return { label, description: String(children.length), collapsibleState, children };
}

function powerRow({ detail, path, line, unrestricted }: Power, folder: string): Row {
  const label = printable(unrestricted ? `${detail} (any command)` : detail);
  const place = detail === path ? "" : printable(`${path}:${line}`);
  const selection = new vscode.Range(line - 1, 0, line - 1, 0);
  return {
    label: label.slice(0, 200),
    description: place,
    tooltip: `${label}\n${place}`,
    command: {
      command: "vscode.open",
      title: "Open",
      arguments: [vscode.Uri.file(resolve(folder, path)), { selection }],
    },
  };
}

import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import type { Scope, Skill, SkillList, Status } from "../api";
import { type Assistant, STATES } from "../overview/standing";
import { Paced } from "../pacing";
import type { Server } from "../server/server";
import { count, messageOf } from "../text";
import type { Listings } from "./listings";
import { isPublished } from "./previews";

const SCOPES: Record<Scope, string> = {
  project: "Project",
  user: "User",
  extra: "Extra",
  plugin: "Plugins",
  builtin: "Built-in",
  library: "Library",
};

const ICONS: Record<Status, string> = {
  active: "pass",
  shadowed: "layers",
  untrusted: "workspace-untrusted",
  disabled: "circle-slash",
  denied: "lock",
  invalid: "error",
  library: "library",
};

const CUTS = {
  shortened: { icon: "fold", words: "shortened in the catalog" },
  omitted: { icon: "eye-closed", words: "left out of the catalog" },
};

/** A scope, or a plugin within one. */
type Group = { scope: Scope; plugin?: string; skills: Skill[] };
type Problems = { errors: number; warnings: number };
/** A manifest, a hooks file, a command or an agent that has problems. */
type OtherFile = Problems & { location: string };
type Node = Group | Skill | { files: OtherFile[] } | OtherFile;

/** The Skills view. It asks the server for nothing while it is out of sight. */
export class SkillsTree implements vscode.TreeDataProvider<Node>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = vscode.window.createTreeView<Node>("skillsLs.skills", {
    treeDataProvider: this,
  });
  private readonly listeners: vscode.Disposable;
  private problems = new Map<string, Problems>();
  private otherFiles: OtherFile[] = [];

  constructor(
    private readonly server: Server,
    private readonly listings: Listings,
  ) {
    const redraw = () => this.changed.fire();
    const checks = new Paced(
      () => this.check().catch((error) => server.log.warn(messageOf(error))),
      () => this.view.visible && server.state === "running",
    );
    const checkIfSaved = (uris: readonly vscode.Uri[]) => {
      if (uris.some(isSavedSkill)) checks.outdate();
    };
    this.listeners = vscode.Disposable.from(
      checks,
      listings.onDidChange(redraw),
      server.onDidChangeState(redraw),
      server.api.onDidChangeCatalog(redraw),
      server.api.onDidChangeSkills(redraw),
      server.api.onDidChangeSkills(checks.outdate),
      server.onDidChangeFiles(checks.outdate),
      // A save, a file of the project or a setting can change the findings and leave the list as it was.
      vscode.languages.onDidChangeDiagnostics(({ uris }) => checkIfSaved(uris)),
      vscode.workspace.onDidSaveTextDocument(({ uri }) => checkIfSaved([uri])),
      this.view.onDidChangeVisibility(checks.resume),
    );
  }

  async getChildren(parent?: Node): Promise<Node[]> {
    if (parent && "files" in parent) return parent.files;
    if (parent) return "skills" in parent ? membersOf(parent) : [];
    const { skills, warnings } = await this.server.api.list().catch(
      (error): SkillList => ({
        skills: [],
        warnings: this.server.state === "running" ? [messageOf(error)] : [],
      }),
    );
    const sorted = skills.toSorted((a, b) => a.name.localeCompare(b.name));
    this.view.message = warnings.slice(0, 3).join("\n") || undefined;
    const listed = new Set(skills.map(({ location }) => location));
    const files = this.otherFiles.filter(({ location }) => !listed.has(location));
    const groups = (Object.keys(SCOPES) as Scope[])
      .map((scope) => ({ scope, skills: sorted.filter((skill) => skill.scope === scope) }))
      .filter(({ skills }) => skills.length > 0);
    return files.length > 0 ? [{ files }, ...groups] : groups;
  }

  getTreeItem(node: Node): vscode.TreeItem {
    if ("errors" in node) return fileItem(node);
    if ("files" in node) {
      return {
        id: "other files",
        label: "Other files",
        description: faults(this.sum(node.files)).join(" · "),
        collapsibleState: vscode.TreeItemCollapsibleState.Expanded,
      };
    }
    if (!("skills" in node)) {
      const reach = reachOf(node, this.listings);
      return skillItem(node, reach, this.problems.get(node.location));
    }
    return {
      id: `${node.scope}/${node.plugin ?? ""}`,
      label: node.plugin ?? SCOPES[node.scope],
      description: [node.skills.length, ...faults(this.sum(node.skills))].join(" · "),
      iconPath: node.plugin ? new vscode.ThemeIcon("package") : undefined,
      collapsibleState: vscode.TreeItemCollapsibleState.Expanded,
    };
  }

  dispose(): void {
    this.listeners.dispose();
    this.view.dispose();
  }

  private sum(skills: { location: string }[]): Problems {
    const total = (kind: keyof Problems) =>
      skills.reduce((sum, { location }) => sum + (this.problems.get(location)?.[kind] ?? 0), 0);
    return { errors: total("errors"), warnings: total("warnings") };
  }

  private async check(): Promise<void> {
    const before = this.problems;
    const { skills = [], others = [] } = await this.server.api.check({ own: true });
    this.problems = new Map([...skills, ...others].map((each) => [each.location, each]));
    this.otherFiles = others;
    if (!isDeepStrictEqual(before, this.problems)) this.changed.fire();
  }
}

function isSavedSkill(uri: vscode.Uri): boolean {
  if (uri.scheme !== "file" || !/\/skill\.md$/i.test(uri.path)) return false;
  return !vscode.workspace.textDocuments.some(
    (document) => document.isDirty && document.uri.toString() === uri.toString(),
  );
}

/** A scope holds its plugins, then the skills that belong to none. */
function membersOf({ scope, plugin, skills }: Group): Node[] {
  if (plugin) return skills;
  const plugins = [...new Set(skills.flatMap((skill) => skill.plugin || []))].sort();
  return [
    ...plugins.map((plugin) => ({
      scope,
      plugin,
      skills: skills.filter((skill) => skill.plugin === plugin),
    })),
    ...skills.filter((skill) => !skill.plugin),
  ];
}

function faults({ errors, warnings }: Problems): string[] {
  const words = [];
  if (errors) words.push(count(errors, "error"));
  if (warnings) words.push(count(warnings, "warning"));
  return words;
}

function fileItem(file: OtherFile): vscode.TreeItem {
  const uri = vscode.Uri.file(file.location);
  return {
    label: vscode.workspace.asRelativePath(uri),
    description: faults(file).join(" · "),
    iconPath: coloured(worstOf(file) ?? "warning", file),
    command: { command: "vscode.open", title: "Open", arguments: [uri] },
  };
}

/** What the assistants make of a skill: notes for its row, and a line for each in its tooltip. */
type Reach = { notes: string[]; lines: string[] };

function reachOf({ location }: Skill, { assistants, fates }: Listings): Reach {
  const fate = fates.get(location);
  if (!fate) return { notes: [], lines: [] };
  const note = (words: string, those: Assistant[]) =>
    those.length > 0 ? [`${words} ${those.map(({ title }) => title).join(", ")}`] : [];
  const off = assistants.filter(({ id }) => fate.states[id] === "off");
  const cutting = assistants.filter(({ id }) => fate.cutIn.includes(id));
  return {
    notes: [...note("off in", off), ...note("cut by", cutting)],
    lines: assistants.map(({ id, title }) => `${title}: ${STATES[fate.states[id] ?? "unknown"]}`),
  };
}

function skillItem(skill: Skill, reach: Reach, problems?: Problems): vscode.TreeItem {
  const uri = vscode.Uri.file(skill.location);
  const summary = [
    !isUsable(skill) && skill.status,
    ...(problems ? faults(problems) : []),
    ...reach.notes,
    skill.cut && CUTS[skill.cut].words,
    // A published skill's place in the view says why it is not served.
    skill.status !== "active" && !isPublished(skill) && skill.reason,
  ];
  const tooltip = [
    skill.description,
    skill.reason,
    reach.lines.join("\n"),
    !problems && "Not checked.",
    `About ${count(skill.tokens.listed, "token")} in the catalog, ${skill.tokens.body.toLocaleString("en")} when activated.`,
    vscode.workspace.asRelativePath(uri),
  ];
  return {
    label: skill.name,
    description: summary.filter(Boolean).join(" · "),
    tooltip: tooltip.filter(Boolean).join("\n\n"),
    iconPath: coloured(iconOf(skill, problems), problems),
    contextValue: `${skill.kind}.${skill.status}`,
    command: { command: "vscode.open", title: "Open", arguments: [uri] },
  };
}

function isUsable({ status }: Skill): boolean {
  return status === "active" || status === "library";
}

function iconOf(skill: Skill, problems?: Problems): string {
  const worst = worstOf(problems);
  if (worst && isUsable(skill)) return worst;
  if (skill.status !== "active") return ICONS[skill.status];
  if (skill.cut) return CUTS[skill.cut].icon;
  // A tick says that the skill was checked.
  return problems ? ICONS.active : "circle-large";
}

function worstOf(problems?: Problems): "error" | "warning" | undefined {
  if (problems?.errors) return "error";
  return problems?.warnings ? "warning" : undefined;
}

function coloured(icon: string, problems?: Problems): vscode.ThemeIcon {
  const worst = worstOf(problems);
  return new vscode.ThemeIcon(icon, worst && new vscode.ThemeColor(`list.${worst}Foreground`));
}

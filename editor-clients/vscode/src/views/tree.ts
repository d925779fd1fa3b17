import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import type { Scope, Skill, SkillList, Status } from "../api";
import { type Assistant, STATES, type Standing } from "../overview/standing";
import type { Server } from "../server/server";
import { count, messageOf } from "../text";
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

const CHECK_DELAY_MS = 200;
/** In a large workspace, checks wait this many times as long as they take. */
const REST_FACTOR = 4;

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
  private assistants: Assistant[] = [];
  private standings = new Map<string, Standing>();
  private check: "done" | "due" | "running" | "outdated" = "due";
  private delay = CHECK_DELAY_MS;
  private timer?: NodeJS.Timeout;

  constructor(private readonly server: Server) {
    const outdate = () => {
      this.check = this.check === "running" || this.check === "outdated" ? "outdated" : "due";
      this.scheduleCheck();
    };
    this.listeners = vscode.Disposable.from(
      server.onDidChangeState(() => this.changed.fire()),
      server.api.onDidChangeSkills(() => {
        this.changed.fire();
        outdate();
      }),
      server.api.onDidChangeCatalog(() => this.changed.fire()),
      server.onDidChangeFiles(outdate),
      // A save, a file of the project or a setting can change the findings and leave the list as it was.
      vscode.languages.onDidChangeDiagnostics(
        ({ uris }) => uris.some((uri) => this.isSavedSkill(uri)) && outdate(),
      ),
      vscode.workspace.onDidSaveTextDocument(({ uri }) => this.isSavedSkill(uri) && outdate()),
      this.view.onDidChangeVisibility(() => this.scheduleCheck()),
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
    const status = await this.server.savedStatus().catch(() => undefined);
    this.assistants = status?.assistants ?? [];
    this.standings = new Map(status?.skills.map((each) => [each.location, each]));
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
      const reach = reachOf(this.standings.get(node.location), this.assistants);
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
    clearTimeout(this.timer);
    this.listeners.dispose();
    this.view.dispose();
  }

  private sum(skills: { location: string }[]): Problems {
    const total = (kind: keyof Problems) =>
      skills.reduce((sum, { location }) => sum + (this.problems.get(location)?.[kind] ?? 0), 0);
    return { errors: total("errors"), warnings: total("warnings") };
  }

  private isSavedSkill(uri: vscode.Uri): boolean {
    const open = vscode.workspace.textDocuments.find(
      (document) => document.uri.toString() === uri.toString(),
    );
    return uri.scheme === "file" && /\/skill\.md$/i.test(uri.path) && !open?.isDirty;
  }

  /** A check reads every skill, so one runs at a time, and a burst of changes makes one more. */
  private scheduleCheck(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(async () => {
      if (this.check !== "due" || !this.view.visible || this.server.state !== "running") return;
      this.check = "running";
      const started = Date.now();
      try {
        const before = this.problems;
        const { skills = [], others = [] } = await this.server.api.check({ own: true });
        this.problems = new Map([...skills, ...others].map((each) => [each.location, each]));
        this.otherFiles = others;
        if (!isDeepStrictEqual(before, this.problems)) this.changed.fire();
      } catch (error) {
        this.server.log.warn(messageOf(error));
      }
      this.delay = Math.max(CHECK_DELAY_MS, REST_FACTOR * (Date.now() - started));
      this.check = this.check === "running" ? "done" : "due";
      this.scheduleCheck();
    }, this.delay);
  }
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
  const worst = file.errors ? "error" : "warning";
  return {
    label: vscode.workspace.asRelativePath(uri),
    description: faults(file).join(" · "),
    iconPath: new vscode.ThemeIcon(worst, new vscode.ThemeColor(`list.${worst}Foreground`)),
    command: { command: "vscode.open", title: "Open", arguments: [uri] },
  };
}

/** What the assistants make of a skill: notes for its row, and a line for each in its tooltip. */
type Reach = { notes: string[]; lines: string[] };

function reachOf(standing: Standing | undefined, assistants: Assistant[]): Reach {
  if (!standing) return { notes: [], lines: [] };
  const note = (words: string, those: Assistant[]) =>
    those.length > 0 ? [`${words} ${those.map(({ title }) => title).join(", ")}`] : [];
  const off = assistants.filter(({ id }) => standing.states[id] === "off");
  const cutting = assistants.filter(({ id }) => standing.cutIn.includes(id));
  return {
    notes: [...note("off in", off), ...note("cut by", cutting)],
    lines: assistants.map(
      ({ id, title }) => `${title}: ${STATES[standing.states[id] ?? "unknown"]}`,
    ),
  };
}

function skillItem(skill: Skill, reach: Reach, problems?: Problems): vscode.TreeItem {
  const uri = vscode.Uri.file(skill.location);
  const worst = problems?.errors ? "error" : problems?.warnings ? "warning" : undefined;
  // A tick says that the skill was checked.
  const tick = skill.cut ? CUTS[skill.cut].icon : problems ? ICONS.active : "circle-large";
  const icon = skill.status === "active" ? tick : ICONS[skill.status];
  const usable = skill.status === "active" || skill.status === "library";
  const summary = [
    !usable && skill.status,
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
    iconPath: new vscode.ThemeIcon(
      usable && worst ? worst : icon,
      worst && new vscode.ThemeColor(`list.${worst}Foreground`),
    ),
    contextValue: `${skill.kind}.${skill.status}`,
    command: { command: "vscode.open", title: "Open", arguments: [uri] },
  };
}

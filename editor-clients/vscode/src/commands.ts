import { realpath } from "node:fs/promises";
import { homedir } from "node:os";
import { relative } from "node:path";
import * as vscode from "vscode";
import type { Audit, Skill, SkillAudit, SkillsApi } from "./api";
import { run, withProgress } from "./server/process";
import type { Server } from "./server/server";
import { workspaceFolders } from "./server/settings";
import { count, messageOf, withoutLinks } from "./text";
import { ReportPanel } from "./views/panel";
import { PowersView } from "./views/powers";
import {
  isPublished,
  locationOf,
  openPreview,
  payloadOf,
  registerPreviews,
} from "./views/previews";
import { compatibilityReport, costReport } from "./views/reports";
import { searchSkills } from "./views/search";

/** A row of the Skills view or a lens gives a location; an editor's menu gives a URI. */
type Target = { location?: string } | vscode.Uri | undefined;

const isSkill = ({ kind }: Skill) => kind === "skill";
const isServed = ({ status }: Skill) => status === "active";

export function registerCommands(server: Server): vscode.Disposable {
  const { api } = server;
  const powers = new PowersView(server);
  const panel = new ReportPanel(server);
  const preview = ({ name, location }: Skill, assistant?: string) =>
    openPreview(`${name} preview`, { location, assistant });
  const commands: Record<string, (target: Target) => unknown> = {
    newSkill: () => newSkill(server),
    searchSkills: () => searchSkills(api),
    previewCatalog: () => openPreview("Skills catalog"),
    async previewPayload(target) {
      const skill = await choose(api, target, (each) => isServed(each) || isPublished(each));
      if (skill.status === "library") return preview(skill);
      const name = await chooseServed(api, skill);
      await openPreview(`${name} payload`, { name });
    },
    previewSkill: async (target) => preview(await choose(api, target, isSkill)),
    async previewAs(target) {
      const skill = await choose(api, target, isSkill);
      const { assistants } = await server.previewPage({ location: skill.location });
      const items = assistants.map(({ id, title }) => ({ id, label: title }));
      const picked = await vscode.window.showQuickPick(items, {
        placeHolder: "Choose an assistant",
      });
      await preview(skill, orCancel(picked).id);
    },
    async copyPayload(target) {
      const name = await chooseServed(api, target);
      await vscode.env.clipboard.writeText(await payloadOf(api, name));
      vscode.window.setStatusBarMessage(`Copied the payload of ${name}`, 3000);
    },
    async reportCompatibility(target) {
      const { name, location } = await choose(api, target, isSkill);
      await panel.show(`Compatibility: ${name}`, compatibilityReport(api, location));
    },
    async reportCost(target) {
      const skill = await targeted((await api.list()).skills, target);
      await panel.show("Token Cost", costReport(api, skill?.location));
    },
    async reportPowers(target) {
      const { name, location } = await choose(api, target, () => true);
      await powers.show(name, () => api.audit({ location }));
    },
    checkAll: () => checkAll(api),
    syncSources: () => syncSources(server, powers),
    restartServer: () => server.restart(),
    installServer: () => server.install(),
    showLog: () => server.log.show(),
  };
  return vscode.Disposable.from(
    powers,
    panel,
    registerPreviews(server),
    ...Object.entries(commands).map(([name, command]) =>
      vscode.commands.registerCommand(`skillsLs.${name}`, async (target: Target) => {
        try {
          await command(target);
        } catch (error) {
          if (error instanceof vscode.CancellationError) return;
          void vscode.window.showErrorMessage(withoutLinks(messageOf(error)));
        }
      }),
    ),
  );
}

async function newSkill(server: Server): Promise<void> {
  const folders = workspaceFolders();
  const folder =
    folders.length > 1
      ? orCancel(await vscode.window.showWorkspaceFolderPick()).uri.fsPath
      : folders[0];
  const problemWith = async (name: string, description?: string) => {
    const { problem } = await server.checkNewSkill({ name: name.trim(), description, folder });
    return problem && withoutLinks(problem).replaceAll("`", '"');
  };
  const name = orCancel(
    await vscode.window.showInputBox({
      title: folder ? "New Skill" : "New Skill in Your Home Folder",
      prompt: "The skill's name, and its folder's: lower-case letters, digits and hyphens",
      placeHolder: "release-notes",
      ignoreFocusOut: true,
      validateInput: (name) => problemWith(name),
    }),
  );
  const description = orCancel(
    await vscode.window.showInputBox({
      title: `New Skill: ${name}`,
      prompt: "What it does and when to use it. A model chooses skills by this text.",
      ignoreFocusOut: true,
      validateInput: (description) => problemWith(name, description),
    }),
  ).trim();
  const [program, args] = await server.commandLine("new", [folder ?? homedir()]);
  if (description) args.push(`--description=${description}`);
  const { location } = JSON.parse(await run(program, [...args, "--json", "--", name.trim()]));
  await vscode.window.showTextDocument(vscode.Uri.file(location));
}

async function checkAll(api: SkillsApi): Promise<void> {
  const { files, diagnostics } = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: "Checking skills" },
    () => api.check({ publish: true, own: true }),
  );
  if (diagnostics.some(({ severity }) => severity !== "hint")) {
    await vscode.commands.executeCommand("workbench.panel.markers.view.focus");
  } else {
    void vscode.window.showInformationMessage(
      `Checked ${count(files, "skill")} and found no problems.`,
    );
  }
}

interface SyncReport extends Omit<Audit, "skills"> {
  sources: { source: string; status: string; error: string | null; gained: SkillAudit[] }[];
  warnings: string[];
}

async function syncSources(server: Server, powers: PowersView): Promise<void> {
  const [program, args] = await server.commandLine("sync");
  const printed = await withProgress("Syncing skill sources", server.log, ({ token }) =>
    run(program, [...args, "--json"], { token, reportsFailure: true }),
  );
  server.log.info(printed);
  const { sources, warnings, titles, limits }: SyncReport = JSON.parse(printed);
  const outcomes = sources.map(({ source, status, error }) => `${source}: ${error ?? status}`);
  const message = withoutLinks([...outcomes, ...warnings].join(" · ") || "There are no sources.");
  if (sources.some(({ error }) => error)) void vscode.window.showErrorMessage(message);
  else void vscode.window.showInformationMessage(message);
  const skills = sources.flatMap(({ gained }) => gained);
  if (skills.length > 0) {
    const subject = `gained by ${skills.length === 1 ? skills[0]?.name : "synced skills"}`;
    await powers.show(subject, async () => ({ skills, titles, limits }));
  }
}

/** A name always means the skill that is served, which may not be the one that was pointed at. */
async function chooseServed(api: SkillsApi, target: Target): Promise<string> {
  const skill = await choose(api, target, isServed);
  if (skill.status !== "active") throw new Error(`${skill.name} is not served. ${skill.reason}`);
  return skill.name;
}

async function choose(
  api: SkillsApi,
  target: Target,
  isOffered: (skill: Skill) => boolean,
): Promise<Skill> {
  const { skills } = await api.list();
  const pointedAt = await targeted(skills, target);
  if (pointedAt) return pointedAt;
  const items = skills.filter(isOffered).map((skill) => ({
    label: skill.name,
    description: skill.scope,
    detail: skill.description ?? undefined,
    skill,
  }));
  if (items.length === 0)
    throw new Error("No skill is available. The Skills view says why for any that were found.");
  return orCancel(
    await vscode.window.showQuickPick(items, {
      placeHolder: "Choose a skill",
      matchOnDetail: true,
    }),
  ).skill;
}

/** The skill that the command was invoked on, or else the one in the active editor. */
async function targeted(skills: Skill[], target: Target): Promise<Skill | undefined> {
  const active = vscode.window.activeTextEditor?.document.uri;
  const file =
    (target instanceof vscode.Uri ? locationOf(target) : target?.location) ??
    (active && locationOf(active));
  if (!file) return undefined;
  const spellings = [file, await realpath(file).catch(() => file)];
  return skills.find(({ location }) =>
    spellings.some((spelling) => relative(location, spelling) === ""),
  );
}

/** Ends the command quietly if the user dismissed the question. */
function orCancel<T>(answer: T | undefined): T {
  if (answer === undefined) throw new vscode.CancellationError();
  return answer;
}

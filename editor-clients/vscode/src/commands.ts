import { realpath } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, dirname, relative } from "node:path";
import * as vscode from "vscode";
import type { Skill, SkillsApi } from "./api";
import { MANAGE, manage } from "./overview/managing";
import { Overview } from "./overview/panel";
import type { Step } from "./overview/standing";
import { run } from "./server/process";
import type { Server } from "./server/server";
import { workspaceFolders } from "./server/settings";
import { syncSources } from "./sync";
import { asNotice, count, messageOf, withoutIcons, withoutLinks } from "./text";
import { compatibilityReport } from "./views/compatibility";
import { ReportPanel } from "./views/panel";
import { PowersView } from "./views/powers";
import {
  isPublished,
  locationOf,
  openPreview,
  payloadOf,
  registerPreviews,
} from "./views/previews";
import { searchSkills } from "./views/search";
import { MANAGE_TRUST, trustNote } from "./views/trust";

/** A row of the Skills view or a lens gives a location; an editor's menu gives a URI. */
type Target = { location?: string } | vscode.Uri | undefined;

const isSkill = ({ kind }: Skill) => kind === "skill";
const isServed = ({ status }: Skill) => status === "active";

export function registerCommands(server: Server, extension: vscode.Uri): vscode.Disposable {
  const { api } = server;
  const powers = new PowersView(server);
  const panel = new ReportPanel(server);
  const overview = new Overview(server, vscode.Uri.joinPath(extension, "media"));
  const preview = ({ name, location }: Skill, assistant?: string) =>
    openPreview(`${name} preview`, { name, location, assistant });
  const commands: Record<string, (target: Target) => unknown> = {
    newSkill: () => newSkill(server),
    searchSkills: () => searchSkills(api),
    async previewCatalog() {
      await openPreview("Skills catalog");
      void offerTrust((await api.list()).skills);
    },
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
      await panel.show(`Compatibility: ${name}`, compatibilityReport(api, { name, location }));
    },
    async showOverview(target) {
      const skill = target && (await targeted((await api.list()).skills, target));
      await overview.show(skill?.location);
    },
    addTriggerTests: (target) => addTriggerTests(server, target),
    async reportPowers(target) {
      const { name, location } = await chooseAudited(api, target);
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
    overview,
    registerPreviews(server),
    register(MANAGE, (...steps: Step[]) => manage(server, steps)),
    ...Object.entries(commands).map(([name, command]) => register(`skillsLs.${name}`, command)),
  );
}

/** A command whose failure is shown. */
function register<Given extends unknown[]>(id: string, command: (...given: Given) => unknown) {
  return vscode.commands.registerCommand(id, async (...given: Given) => {
    try {
      await command(...given);
    } catch (error) {
      if (error instanceof vscode.CancellationError) return;
      void vscode.window.showErrorMessage(withoutLinks(messageOf(error)));
    }
  });
}

async function offerTrust(skills: Skill[]): Promise<void> {
  const note = trustNote(skills);
  if (note && (await vscode.window.showInformationMessage(note, "Manage Trust"))) {
    await vscode.commands.executeCommand(MANAGE_TRUST);
  }
}

async function addTriggerTests(server: Server, target: Target): Promise<void> {
  const canHaveTests = ({ location, modelInvocable }: Skill) =>
    modelInvocable &&
    basename(location) === "SKILL.md" &&
    vscode.workspace.getWorkspaceFolder(vscode.Uri.file(location)) !== undefined;
  const skill = await choose(server.api, target, canHaveTests);
  if (!canHaveTests(skill)) {
    throw new Error("Trigger tests are for a SKILL.md in the workspace that a model may choose.");
  }
  const folder = dirname(skill.location);
  const [program, args] = await server.commandLine("new");
  await run(program, [...args, "--evals", `--root=${dirname(folder)}`, "--", basename(folder)]);
  const starter = vscode.Uri.joinPath(vscode.Uri.file(folder), "evals", "trigger-evals.json");
  await vscode.window.showTextDocument(starter);
}

async function newSkill(server: Server): Promise<void> {
  const folders = workspaceFolders();
  const folder =
    folders.length > 1
      ? orCancel(await vscode.window.showWorkspaceFolderPick()).uri.fsPath
      : folders[0];
  const problemWith = async (name: string, description?: string) => {
    const { problem } = await server.checkNewSkill({ name: name.trim(), description, folder });
    return problem && asNotice(problem);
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

/** The audit also knows of a plugin's commands and agents, which are in no list of skills. */
async function chooseAudited(
  api: SkillsApi,
  target: Target,
): Promise<{ name: string; location: string }> {
  const skill = await targeted((await api.list()).skills, target);
  if (skill) return skill;
  const { skills } = await api.audit();
  const items = skills.map((each) => ({
    label: withoutIcons(each.name),
    description: vscode.workspace.asRelativePath(each.location),
    each,
  }));
  if (items.length === 0) throw new Error("No skill, command or plugin was found.");
  const placeHolder = "Choose a skill, a command or an agent";
  return (
    (await targeted(skills, target)) ??
    orCancel(await vscode.window.showQuickPick(items, { placeHolder })).each
  );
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
    label: withoutIcons(skill.name),
    description: skill.scope,
    detail: withoutIcons(skill.description ?? ""),
    skill,
  }));
  if (items.length === 0) {
    throw new Error("No skill is available. The Skills view says why for any that were found.");
  }
  const options = { placeHolder: "Choose a skill", matchOnDetail: true };
  return orCancel(await vscode.window.showQuickPick(items, options)).skill;
}

/** The skill that the command was invoked on, or else the one in the active editor. */
async function targeted<T extends { location: string }>(
  skills: T[],
  target: Target,
): Promise<T | undefined> {
  const active = vscode.window.activeTextEditor?.document.uri;
  const given = target instanceof vscode.Uri ? locationOf(target) : target?.location;
  const file = given ?? (active && locationOf(active));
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

import { dirname, resolve } from "node:path";
import * as vscode from "vscode";
import { AfterPause } from "../pacing";
import { run } from "../server/process";
import type { Server } from "../server/server";
import { layers } from "../server/settings";
import { count, messageOf, printable } from "../text";

export interface TriggerCase {
  query: string;
  shouldTrigger: boolean;
  path: string;
  line: number;
}

export interface SkillTests {
  name: string;
  location: string;
  cases: TriggerCase[];
  problems: string[];
}

interface Outcome extends TriggerCase {
  rate: number | null;
  passed: boolean | null;
  chosenInstead: string | null;
  answered: number;
  error: string | null;
}

const RELOAD_DELAY_MS = 300;
const MANUAL_ONLY = "manual-only, so no model is offered it";

/** Trigger tests in the Test Explorer. They cost money, so only the user's click runs them. */
export class TriggerTests implements vscode.Disposable {
  private controller?: vscode.TestController;
  private readonly listeners: vscode.Disposable;
  private readonly queries = new WeakMap<vscode.TestItem, string>();
  private wasAskedFor = false;

  constructor(private readonly server: Server) {
    const reload = new AfterPause(RELOAD_DELAY_MS, () => this.wasAskedFor && this.load());
    this.listeners = vscode.Disposable.from(
      reload,
      // A window with no skills gets no Testing view from us.
      server.onDidChangeState(() => server.state === "running" && this.start()),
      server.onDidChangeFiles(reload.soon),
      server.api.onDidChangeSkills(reload.soon),
    );
  }

  dispose(): void {
    this.listeners.dispose();
    this.controller?.dispose();
  }

  private start(): void {
    if (this.controller) return;
    const controller = vscode.tests.createTestController("skillsLs.triggers", "Skill triggers");
    this.controller = controller;
    controller.resolveHandler = controller.refreshHandler = () => this.load();
    controller.createRunProfile("Ask the model", vscode.TestRunProfileKind.Run, (request, token) =>
      this.runTests(controller, request, token),
    );
  }

  private async load(): Promise<void> {
    const { controller } = this;
    if (!controller) return;
    this.wasAskedFor = true;
    try {
      const [{ skills }, listed] = await Promise.all([
        this.server.triggerTests(),
        this.server.api.list(),
      ]);
      const manual = listed.skills.filter(({ modelInvocable }) => !modelInvocable);
      const items = skills.map((skill) => this.skillItem(controller, skill));
      for (const item of items) {
        if (manual.some(({ location }) => location === item.id)) item.description = MANUAL_ONLY;
      }
      controller.items.replace(items);
    } catch (error) {
      this.server.log.warn(messageOf(error));
    }
  }

  private skillItem(controller: vscode.TestController, skill: SkillTests): vscode.TestItem {
    const { location, name, cases, problems } = skill;
    const item = controller.createTestItem(location, label(name), vscode.Uri.file(location));
    item.error = problems.join("\n") || undefined;
    if (item.error) item.description = "its tests cannot be read";
    for (const each of cases) {
      const file = vscode.Uri.file(resolve(dirname(location), each.path));
      const child = controller.createTestItem(idOf(each), label(each.query), file);
      child.description = each.shouldTrigger ? "should trigger" : "should not trigger";
      child.range = new vscode.Range(each.line - 1, 0, each.line - 1, 0);
      this.queries.set(child, each.query);
      item.children.add(child);
    }
    return item;
  }

  private async runTests(
    controller: vscode.TestController,
    request: vscode.TestRunRequest,
    token: vscode.CancellationToken,
  ): Promise<void> {
    // Only the user's own settings count: a workspace could send the requests, and the key, away.
    const [model, baseUrl] = [layers("eval.model").user, layers("eval.baseUrl").user];
    const testRun = controller.createTestRun(request);
    try {
      if (!model) return void askForModel();
      const flags = [`--model=${model}`, ...(baseUrl ? [`--base-url=${baseUrl}`] : [])];
      const chosen = [...controller.items].map(([, skill]) => ({
        skill,
        cases: [...skill.children]
          .map(([, item]) => item)
          .filter((item) => isRequested(request, item)),
      }));
      for (const item of chosen.flatMap(({ cases }) => cases)) testRun.enqueued(item);
      for (const { skill, cases } of chosen) {
        if (skill.error && skill.children.size === 0 && isRequested(request, skill)) {
          testRun.errored(skill, new vscode.TestMessage(skill.error));
        }
        if (cases.length === 0 || token.isCancellationRequested) continue;
        const some = cases.length < skill.children.size ? cases : [];
        const queries = some.map((item) => `--query=${this.queries.get(item)}`);
        await this.runSkill(testRun, cases, [...flags, ...queries, "--", skill.id], token);
      }
    } finally {
      testRun.end();
    }
  }

  private async runSkill(
    testRun: vscode.TestRun,
    cases: vscode.TestItem[],
    flags: string[],
    token: vscode.CancellationToken,
  ): Promise<void> {
    for (const item of cases) testRun.started(item);
    try {
      const [program, args] = await this.server.commandLine("eval");
      const printed = await run(program, [...args, "--json", ...flags], {
        token,
        reportsFailure: true,
        onLine: (line) => /^\w+: /.test(line) && testRun.appendOutput(`${line}\r\n`),
      });
      const outcomes: Outcome[] = JSON.parse(printed).skills[0].cases;
      for (const outcome of outcomes) {
        const item = cases.find(({ id }) => id === idOf(outcome));
        if (item) record(testRun, item, outcome);
      }
    } catch (error) {
      if (error instanceof vscode.CancellationError) return;
      for (const item of cases) testRun.errored(item, new vscode.TestMessage(messageOf(error)));
    }
  }
}

function isRequested({ include, exclude }: vscode.TestRunRequest, item: vscode.TestItem): boolean {
  const holds = (other: vscode.TestItem) =>
    other.id === item.parent?.id || (other.id === item.id && other.parent?.id === item.parent?.id);
  return (include?.some(holds) ?? true) && !exclude?.some(holds);
}

function record(testRun: vscode.TestRun, item: vscode.TestItem, outcome: Outcome): void {
  const { passed, rate, answered, shouldTrigger, chosenInstead, error } = outcome;
  const calls = `${Math.round((rate ?? 0) * answered)} of ${count(answered, "run")}`;
  const note = shouldTrigger && chosenInstead ? `The model chose ${chosenInstead} instead. ` : "";
  const message = new vscode.TestMessage(
    printable(passed === null ? `No answer. ${error ?? ""}` : `${note}It triggered in ${calls}.`),
  );
  if (item.uri && item.range) message.location = new vscode.Location(item.uri, item.range);
  if (passed) testRun.passed(item);
  else if (passed === false) testRun.failed(item, message);
  else testRun.errored(item, message);
}

async function askForModel(): Promise<void> {
  const text = "Trigger tests need a model. Set skillsLs.eval.model in your user settings.";
  if (await vscode.window.showErrorMessage(text, "Open Settings")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "skillsLs.eval");
  }
}

function idOf({ shouldTrigger, query }: TriggerCase): string {
  return JSON.stringify([shouldTrigger, query]);
}

/** In a test's label, `$(name)` would be an icon. */
function label(text: string): string {
  return printable(text.replace(/\s+/g, " ")).replaceAll("$(", "$ (");
}

/** VS Code (code-server) in Chromium, with the packaged extension, a scratch home and a workspace. */
import assert from "node:assert/strict";
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { type IncomingMessage, request } from "node:http";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { json } from "node:stream/consumers";
import { after, afterEach, before, test } from "node:test";
import { type Browser, chromium, type Locator, type Page } from "playwright-core";
import which from "which";
import type { Probe } from "../probe/extension";
import { eventually, PATIENCE_MS } from "./wait";

export interface Setup {
  /** By path in the workspace; `~/` is the home folder. */
  files?: Record<string, string>;
  copyOf?: string;
  settings?: Record<string, unknown>;
  /** Start in Restricted Mode. */
  untrusted?: boolean;
  /** PATH holds neither the server nor Python, until a test links one into `bin`. */
  bare?: boolean;
  /** Provide a chat with a scripted model. */
  chat?: boolean;
  scale?: number;
}

const QUIET = {
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
  "workbench.reduceMotion": "on",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "telemetry.telemetryLevel": "off",
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "git.enabled": false,
  "files.autoSave": "off",
  "editor.minimap.enabled": false,
  "security.workspace.trust.startupPrompt": "never",
};

/** One editor serves a file's tests, which run in order. */
export function useEditor(setup: Setup): Editor {
  const editor = new Editor(setup);
  before(() => editor.launch());
  afterEach(() => editor.tidy());
  after(() => editor.close());
  return editor;
}

export function skill(name: string, fields = "", body = `Follow the steps of ${name}.\n`): string {
  return `---\nname: ${name}\ndescription: Handles ${name}. Use when asked for ${name}.\n${fields}---\n\n${body}`;
}

export class Editor {
  readonly root = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), "skills-ls-")));
  readonly home = path.join(this.root, "home");
  readonly bin = path.join(this.root, "bin");
  readonly data = path.join(this.root, "data");
  readonly workspace = path.join(this.root, "demo");
  page!: Page;
  private browser?: Browser;
  private host?: ChildProcess;

  constructor(private readonly setup: Setup) {}

  async launch(): Promise<void> {
    const { files = {}, copyOf, settings, untrusted, bare, chat, scale } = this.setup;
    for (const folder of [this.home, this.bin, this.workspace])
      fs.mkdirSync(folder, { recursive: true });
    if (copyOf) fs.cpSync(copyOf, this.workspace, { recursive: true });
    for (const [file, text] of Object.entries(files)) this.write(file, text);
    this.write(`${this.data}/User/settings.json`, JSON.stringify({ ...QUIET, ...settings }));

    const codeServer = which.sync(process.env.CODE_SERVER ?? "code-server");
    for (const name of ["sh", "bash", "dirname", "readlink", "uname", "git", "ps"]) {
      this.link(name, which.sync(name));
    }
    if (!bare) this.link("skills-ls", which.sync("skills-ls"));
    const env = {
      ...inheritedByPip(),
      HOME: this.home,
      LANG: "C.UTF-8",
      // code-server's own Node.js lies beside it.
      PATH: [this.bin, path.dirname(codeServer)].join(path.delimiter),
      // Keeps VS Code from taking PATH from a login shell.
      VSCODE_CLI: "1",
      EXTENSIONS_GALLERY: "{}",
      PROBE_SOCKET: `${this.root}/probe`,
      PROBE_CHAT: chat ? "1" : "",
    };
    const folders = ["--user-data-dir", this.data, "--extensions-dir", `${this.root}/extensions`];
    const installs = ["skills-ls.vsix", "out/probe.vsix"].flatMap((file) => [
      "--install-extension",
      path.resolve(file),
    ]);
    execFileSync(codeServer, [...folders, ...installs], {
      env,
      stdio: "pipe",
      timeout: PATIENCE_MS,
    });

    const flags = [
      "--bind-addr",
      "127.0.0.1:0",
      "--auth",
      "none",
      "--disable-telemetry",
      "--disable-update-check",
    ];
    if (!untrusted) flags.push("--disable-workspace-trust");
    const logFile = `${this.root}/code-server.log`;
    const log = fs.openSync(logFile, "w");
    this.host = spawn(codeServer, [...folders, ...flags], {
      env,
      detached: true,
      stdio: ["ignore", log, log],
    });
    const address = await eventually(() => {
      const printed = this.read(logFile);
      return printed.match(/listening on (http:\S+)/)?.[1] ?? assert.fail(printed);
    });

    this.browser = await chromium.launch({
      executablePath: which.sync(process.env.CHROMIUM ?? "chromium"),
      args: [
        "--disable-gpu",
        "--disable-quic",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
      ],
    });
    this.page = await this.browser.newPage({
      viewport: { width: 1280, height: 760 },
      deviceScaleFactor: scale,
      permissions: ["clipboard-read", "clipboard-write"],
    });
    this.page.setDefaultTimeout(PATIENCE_MS);
    await this.page.goto(`${address}?folder=${encodeURIComponent(this.workspace)}`);
    await eventually(() => this.run(() => true), 2 * PATIENCE_MS);
  }

  /** A test that leaves a picture and the extension's log behind when it fails. */
  test(name: string, body: () => Promise<void>): void {
    test(name, { timeout: 8 * PATIENCE_MS }, async () => {
      try {
        await body();
      } catch (error) {
        await this.page.screenshot({ path: `out/failures/${name.replace(/\W+/g, "-")}.png` });
        console.error(this.log().slice(-3000));
        throw error;
      }
    });
  }

  async tidy(): Promise<void> {
    await this.page.keyboard.press("Escape");
    await this.run(async ({ vscode }) => {
      for (const document of vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty)) {
        await vscode.window.showTextDocument(document);
        await vscode.commands.executeCommand("workbench.action.revertAndCloseActiveEditor");
      }
      await vscode.commands.executeCommand("workbench.action.closeAllEditors");
      await vscode.commands.executeCommand("workbench.action.closePanel");
    });
    // One "clear all" sometimes leaves a notification behind.
    await eventually(async () => {
      await this.execute("notifications.clearAll");
      assert.deepEqual(await this.notifications(), []);
    });
    await this.execute("notifications.hideList");
  }

  async close(): Promise<void> {
    await this.browser?.close();
    if (this.host?.pid && this.host.exitCode === null) {
      process.kill(-this.host.pid, "SIGKILL");
      await once(this.host, "exit");
    }
    fs.rmSync(this.root, { recursive: true, force: true, maxRetries: 10 });
  }

  /** Runs a function in the probe extension. It travels as source, so it can close over nothing. */
  async run<T, A = undefined>(
    action: (probe: Probe, argument: A) => T,
    argument?: A,
  ): Promise<Awaited<T>> {
    const call = request({
      socketPath: `${this.root}/probe`,
      method: "POST",
      agent: false,
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    call.end(JSON.stringify({ source: action.toString(), argument }));
    const [response] = (await once(call, "response")) as [IncomingMessage];
    const { value, error } = (await json(response)) as { value: Awaited<T>; error?: string };
    if (error) throw new Error(error);
    return value;
  }

  async execute(command: string): Promise<void> {
    await this.run(({ vscode }, command) => vscode.commands.executeCommand(command), command);
  }

  path(file: string): string {
    return path.resolve(this.workspace, file.replace(/^~/, this.home));
  }

  read(file: string): string {
    return fs.readFileSync(this.path(file), "utf8");
  }

  write(file: string, text: string, mode?: number): void {
    fs.mkdirSync(path.dirname(this.path(file)), { recursive: true });
    fs.writeFileSync(this.path(file), text, { mode });
  }

  link(name: string, program: string): void {
    fs.symlinkSync(program, path.join(this.bin, name));
  }

  log(): string {
    const files = fs.readdirSync(`${this.data}/logs`, { recursive: true, encoding: "utf8" });
    return files
      .filter((file) => file.endsWith("skills-ls.log"))
      .map((file) => this.read(`${this.data}/logs/${file}`))
      .join("");
  }

  /** Opens a file, with the cursor just after the first `mark`. */
  async open(file: string, mark = ""): Promise<void> {
    await eventually(() =>
      this.run(
        async ({ vscode }, { file, mark }) => {
          // Unlike openTextDocument, this lets the document close with its editor.
          await vscode.commands.executeCommand("vscode.open", vscode.Uri.file(file), {
            preview: false,
          });
          const editor = vscode.window.activeTextEditor;
          if (editor?.document.uri.fsPath !== file) throw new Error(`${file} is not active`);
          const cursor = editor.document.positionAt(
            editor.document.getText().indexOf(mark) + mark.length,
          );
          editor.selection = new vscode.Selection(cursor, cursor);
          await vscode.commands.executeCommand("workbench.action.focusActiveEditorGroup");
        },
        { file: this.path(file), mark },
      ),
    );
  }

  /** The active editor's text. */
  text(): Promise<string> {
    return this.run(({ vscode }) => vscode.window.activeTextEditor?.document.getText() ?? "");
  }

  /** A file's errors and warnings: the rule for ours, and the message for VS Code's. */
  problems(file: string): Promise<string[]> {
    return this.run(
      ({ vscode }, file) =>
        vscode.languages
          .getDiagnostics(vscode.Uri.file(file))
          .filter(({ severity }) => severity <= vscode.DiagnosticSeverity.Warning)
          .map(({ source, code, message }) =>
            source === "skills-ls" ? String(typeof code === "object" ? code.value : code) : message,
          ),
      this.path(file),
    );
  }

  /** Each skill's status by name, through the extension's exports. */
  async statuses(): Promise<Record<string, string>> {
    const { skills } = await this.run(async ({ skills }) => (await skills()).list());
    return Object.fromEntries(skills.map(({ name, status }) => [name, status]));
  }

  /** Changes a setting of the user's. */
  configure(key: string, value: unknown): Promise<void> {
    return this.run(
      ({ vscode }, { key, value }) => vscode.workspace.getConfiguration().update(key, value, true),
      { key, value },
    );
  }

  /** Runs a command by its title in the Command Palette. */
  async palette(title: string): Promise<void> {
    await eventually(async () => {
      await this.run(
        ({ vscode }, title) =>
          vscode.commands.executeCommand("workbench.action.quickOpen", `>${title}`),
        title,
      );
      await this.find(".quick-input-list .label-name", title).click({ timeout: 5000 });
    });
  }

  /** Fills in the input box that shows the prompt. */
  async answer(prompt: string, text: string): Promise<void> {
    await this.see(".quick-input-message", prompt);
    await this.page.locator(".quick-input-box input").fill(text);
    await this.page.keyboard.press("Enter");
  }

  /** Presses a key until something appears: VS Code asks a provider once, ready or not. */
  async summon(key: string, selector: string, text?: string | RegExp): Promise<void> {
    await eventually(async () => {
      await this.page.keyboard.press("Escape");
      for (const stroke of key.split(" ")) await this.page.keyboard.press(stroke);
      await this.find(selector, text).waitFor({ timeout: 5000 });
    });
  }

  async quickFix(title: RegExp): Promise<void> {
    await this.summon("Control+.", ".action-widget .monaco-list-row", title);
    await this.find(".action-widget .monaco-list-row", title).dispatchEvent("click");
  }

  async press(dialogButton: string): Promise<void> {
    await this.find(".monaco-dialog-box .monaco-button", dialogButton).click();
  }

  async showSkillsView(): Promise<void> {
    await this.run(async ({ vscode, skills }) => {
      await skills();
      await vscode.commands.executeCommand("skillsLs.skills.focus");
    });
  }

  /** The page of the open report. */
  report(): Locator {
    return this.page.frameLocator("iframe.webview").frameLocator("#active-frame").locator("body");
  }

  /** A row of the Skills view. */
  row(text: string | RegExp): Locator {
    return this.find(".customview-tree .monaco-list-row", text);
  }

  find(selector: string, hasText?: string | RegExp): Locator {
    return this.page.locator(selector).filter({ hasText, visible: true }).first();
  }

  see(selector: string, text?: string | RegExp): Promise<void> {
    return this.find(selector, text).waitFor();
  }

  /** Notifications fade, so they are read in the notification centre. */
  async notification(text: string | RegExp): Promise<Locator> {
    const found = this.find(".notifications-center .notification-list-item", text);
    await eventually(async () => {
      await this.execute("notifications.showList");
      await found.waitFor({ timeout: 2000 });
    });
    return found;
  }

  async notifications(): Promise<string[]> {
    await this.execute("notifications.showList");
    return this.page
      .locator(".notifications-center .notification-list-item-message")
      .allInnerTexts();
  }
}

/** The private installation has to reach the same package index as the machine does. */
function inheritedByPip(): NodeJS.ProcessEnv {
  const wanted = /^(PIP_|SSL_CERT_|REQUESTS_CA_BUNDLE$|(https?|no)_proxy$)/i;
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => wanted.test(name)));
}

import * as vscode from "vscode";
import {
  DidChangeConfigurationNotification,
  ErrorCodes,
  ExecuteCommandRequest,
  type Middleware,
  type WorkspaceEdit,
} from "vscode-languageclient/node";
import type { SkillsApi } from "../api";
import { startConversation } from "../assistants/conversation";
import type { Changes, Status, Step } from "../overview/standing";
import { messageOf, withoutLinks } from "../text";
import type { SkillTests } from "../views/triggers";
import { Client } from "./client";
import { findInstalled, install, MissingPython } from "./install";
import { configuredPath, locateServer } from "./locate";
import { withProgress } from "./process";
import { onDidChangeSettings, SECTION, serverSettings, workspaceFolders } from "./settings";

export type ServerState = "idle" | "starting" | "running" | "missing" | "failed";

/** A second crash within this time ends the restarts. */
const CRASH_WINDOW_MS = 60_000;

/** The window's one language server: found, started on demand, and kept up with the settings. */
export class Server {
  state: ServerState = "idle";
  readonly log = vscode.window.createOutputChannel("skills-ls", { log: true });
  private readonly stateChanged = new vscode.EventEmitter<void>();
  private readonly skillsChanged = new vscode.EventEmitter<void>();
  private readonly catalogChanged = new vscode.EventEmitter<{ revision: string }>();
  private readonly filesChanged = new vscode.EventEmitter<void>();
  /** A file in some skill's folder changed on disk. */
  readonly onDidChangeFiles = this.filesChanged.event;
  readonly onDidChangeState = this.stateChanged.event;

  private client?: Client;
  private lastCrash = 0;
  /** Starts, stops and installations wait for each other. */
  private transitions: Promise<unknown> = Promise.resolve();
  private installation?: Promise<void>;
  private pathSetting = configuredPath();

  readonly api: SkillsApi = Object.freeze({
    version: 1,
    conversation: (options = {}) => startConversation(this.operation("conversation"), options),
    list: this.operation("list"),
    catalog: this.operation("catalog"),
    search: this.operation("search"),
    tools: this.operation("tools"),
    call: this.operation("call"),
    authorize: this.operation("authorize"),
    tool: this.operation("tool"),
    activate: this.operation("activate"),
    readResource: this.operation("readResource"),
    inspectContext: this.operation("inspectContext"),
    compat: this.operation("compat"),
    preview: this.operation("preview"),
    audit: this.operation("audit"),
    check: this.operation("check"),
    onDidChangeCatalog: this.catalogChanged.event,
    onDidChangeSkills: this.skillsChanged.event,
  } satisfies SkillsApi);

  /** Why a skill could not be created with this name and description. */
  readonly checkNewSkill: (request: {
    name: string;
    description?: string;
    folder?: string;
  }) => Promise<{ problem: string | null }> = this.operation("checkNewSkill");

  /** What an assistant sends of a skill or a folder of them, to read, and who else can be asked. */
  readonly previewPage: (request: { location?: string; assistant?: string }) => Promise<{
    text: string;
    assistants: { id: string; title: string }[];
  }> = this.operation("previewPage");

  readonly triggerTests: () => Promise<{ skills: SkillTests[] }> = this.operation("triggerTests");

  /** What each assistant makes of the skills that it finds. */
  readonly status: (request: { unsaved?: boolean; usage?: boolean }) => Promise<Status> =
    this.operation("status");

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly middleware: Middleware,
  ) {
    context.subscriptions.push(
      this.log,
      onDidChangeSettings(() => this.applySettings()),
    );
  }

  change({ operation, ...request }: Step): Promise<Changes> {
    return this.operation(operation)(request);
  }

  /** Tries once; after a failure it takes `restart`. Failures are shown, not thrown. */
  start(): Promise<void> {
    return this.inTurn(async () => {
      if (this.state === "idle") await this.launch();
    });
  }

  restart(): Promise<void> {
    return this.inTurn(async () => {
      await this.shutDown();
      await this.launch();
    });
  }

  stop(): Promise<void> {
    return this.inTurn(() => this.shutDown());
  }

  install(): Promise<void> {
    this.installation ??= this.inTurn(async () => {
      if (!(await this.installWheel())) return;
      await this.shutDown();
      await this.launch();
    }).finally(() => {
      this.installation = undefined;
    });
    return this.installation;
  }

  /** Gives the server an open file, if it says that it reads it. */
  async attach(uri: vscode.Uri): Promise<void> {
    await this.start();
    const { client } = this;
    if (!client || client.isAttached(uri)) return;
    const { kind } = await this.operation("kindOf")({ location: uri.fsPath });
    if (kind && kind !== "skill") client.attach(uri);
  }

  async asWorkspaceEdit(edit: WorkspaceEdit): Promise<vscode.WorkspaceEdit> {
    return (await this.connect()).protocol2CodeConverter.asWorkspaceEdit(edit);
  }

  /** The program and arguments of a command that sees what the language server sees. */
  async commandLine(command: string, folders = workspaceFolders()): Promise<[string, string[]]> {
    const { program } = await this.connect();
    // Given no folder, the program would search its current one, which is the whole home folder.
    const searched = folders.length > 0 ? folders : [this.context.asAbsolutePath("dist")];
    const workspaces = searched.flatMap((folder) => ["--workspace", folder]);
    return [program, [command, ...workspaces, "--settings", JSON.stringify(serverSettings())]];
  }

  private operation(name: string) {
    return async (request: object = {}) => {
      const client = await this.connect();
      return client.sendRequest(ExecuteCommandRequest.type, {
        command: `${SECTION}.${name}`,
        arguments: [request],
      });
    };
  }

  private async connect() {
    await this.start();
    if (this.state === "missing") {
      throw new Error('The skills-ls server is not installed. Run "Skills: Install Server".');
    }
    if (!this.client) {
      throw new Error('The skills-ls server is not running. "Skills: Show Log" says why.');
    }
    return this.client;
  }

  private inTurn(transition: () => Promise<void>): Promise<void> {
    const done = this.transitions.then(transition);
    this.transitions = done.catch((error) => this.log.error(messageOf(error)));
    return done;
  }

  private async launch(): Promise<void> {
    this.enter("starting");
    try {
      const program = (await locateServer()) ?? (await this.privateServer());
      if (!program) {
        this.enter("missing");
        void this.offerInstall();
        return;
      }
      this.log.info(`Starting ${program}`);
      this.client = await this.spawn(program);
      this.enter("running");
    } catch (error) {
      this.enter("failed");
      void this.showFailure(`skills-ls could not start. ${messageOf(error)}`);
    }
  }

  private spawn(program: string): Promise<Client> {
    return new Promise((resolve, reject) => {
      const exited = new Error(`${program} exited.`);
      const client: Client = new Client(program, this.log, this.middleware, () => {
        reject(exited);
        if (this.client === client) this.recover();
      });
      client.onNotification("skillsLs/didChangeCatalog", (change) =>
        this.catalogChanged.fire(change),
      );
      client.onNotification("skillsLs/didChangeSkills", () => this.skillsChanged.fire());
      client.onNotification("skillsLs/didChangeFiles", () => this.filesChanged.fire());
      client.start().then(
        () => resolve(client),
        // A server that is gone before the first message shows only as a broken pipe.
        (error) => reject(error?.code === ErrorCodes.MessageWriteError ? exited : error),
      );
    });
  }

  private recover(): void {
    this.client = undefined;
    const again = Date.now() - this.lastCrash < CRASH_WINDOW_MS;
    this.lastCrash = Date.now();
    if (again) {
      this.enter("failed");
      void this.showFailure('skills-ls keeps crashing. "Skills: Restart Server" tries again.');
    } else {
      void this.restart();
    }
  }

  private async shutDown(): Promise<void> {
    const { client } = this;
    this.client = undefined;
    // A server that hangs must not block the next one.
    await client?.dispose().catch((error) => this.log.warn(messageOf(error)));
  }

  private async applySettings(): Promise<void> {
    const moved = this.pathSetting !== configuredPath();
    this.pathSetting = configuredPath();
    if (this.state === "idle") return;
    if (moved) return this.restart();
    await this.transitions;
    await this.client?.sendNotification(DidChangeConfigurationNotification.type, {
      settings: null,
    });
  }

  /** The user agreed to it once, so it follows the extension's updates without asking again. */
  private async privateServer(): Promise<string | undefined> {
    const installed = await findInstalled(this.context);
    if (installed && !installed.current && (await this.installWheel())) {
      return (await findInstalled(this.context))?.program;
    }
    return installed?.program;
  }

  private async installWheel(): Promise<boolean> {
    try {
      await withProgress("Installing skills-ls", this.log, (watcher) =>
        install(this.context, watcher),
      );
      return true;
    } catch (error) {
      if (error instanceof MissingPython) void offerPython(error.message);
      else if (!(error instanceof vscode.CancellationError)) {
        void this.showFailure(`skills-ls could not be installed. ${messageOf(error)}`);
      }
      return false;
    }
  }

  private async offerInstall(): Promise<void> {
    const choice = await vscode.window.showInformationMessage(
      "The skills-ls language server was not found. Install the bundled copy into a private Python environment? Its dependencies are downloaded with pip.",
      "Install",
      "Set Path",
    );
    if (choice === "Install") await this.install();
    if (choice === "Set Path") {
      await vscode.commands.executeCommand("workbench.action.openSettings", "skillsLs.server.path");
    }
  }

  private async showFailure(message: string): Promise<void> {
    this.log.error(message);
    if (await vscode.window.showErrorMessage(withoutLinks(message), "Show Log")) this.log.show();
  }

  private enter(state: ServerState): void {
    if (state === this.state) return;
    this.state = state;
    void vscode.commands.executeCommand("setContext", "skillsLs.state", state);
    this.stateChanged.fire();
    if (state === "running") this.skillsChanged.fire();
  }
}

async function offerPython(message: string): Promise<void> {
  if (await vscode.window.showErrorMessage(message, "Get Python")) {
    await vscode.env.openExternal(vscode.Uri.parse("https://www.python.org/downloads/"));
  }
}

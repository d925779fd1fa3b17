import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import type { Assistant, Standing } from "../overview/standing";
import { Paced } from "../pacing";
import type { Server } from "../server/server";
import { messageOf } from "../text";

type Fate = Pick<Standing, "states" | "cutIn">;

/**
 * What the assistants make of the saved skills, for the status bar and the Skills view.
 * `status` reads every skill, so they show the last answer and never wait for the next.
 */
export class Listings implements vscode.Disposable {
  assistants: Assistant[] = [];
  /** By the skill's location. */
  fates = new Map<string, Fate>();
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly listeners: vscode.Disposable;

  constructor(private readonly server: Server) {
    const loading = new Paced(
      () => this.load().catch((error) => server.log.warn(messageOf(error))),
      () => server.state === "running",
    );
    this.listeners = vscode.Disposable.from(loading, server.api.onDidChangeSkills(loading.outdate));
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private async load(): Promise<void> {
    const { assistants, skills } = await this.server.status({});
    const fates = new Map(
      skills.map(({ location, states, cutIn }) => [location, { states, cutIn }]),
    );
    if (isDeepStrictEqual([assistants, fates], [this.assistants, this.fates])) return;
    this.assistants = assistants;
    this.fates = fates;
    this.changed.fire();
  }
}

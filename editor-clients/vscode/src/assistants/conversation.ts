/** The server's `conversation` as an object, which holds the state and answers what it needs. */
import * as vscode from "vscode";
import type {
  Callbacks,
  Conversation,
  ConversationOptions,
  ConversationState,
  Directives,
  Fork,
  Reply,
  Ruling,
  Script,
  UserTurn,
} from "../api";

type Needs =
  | { kind: "approval"; prompt: string }
  | ({ kind: "shell" } & Directives)
  | ({ kind: "script" } & Omit<Script, "confirmed">)
  | ({ kind: "fork"; state: ConversationState } & Omit<Fork, "chat">);

interface Event {
  event: "start" | "user" | "call" | "authorize" | "compacted";
  [parameter: string]: unknown;
}

/** The keys that any event's result may have. */
interface Result {
  state: ConversationState;
  needs?: Needs;
  tools?: Record<string, unknown>[];
  system?: string | null;
  handles?: string[];
  toolsChanged?: boolean;
  model?: string;
  effort?: string;
}

/** What an event is repeated with. */
interface Answered {
  answer: unknown;
  forkState?: ConversationState;
}

type Send = (event: Event) => Promise<Result>;

const CALLBACKS = {
  approval: "confirm",
  shell: "runShell",
  script: "runScript",
  fork: "runFork",
} as const;

export async function startConversation(
  send: Send,
  options: ConversationOptions,
): Promise<Conversation> {
  const { confirm, runShell, runScript, runFork, state, ...parameters } = options;
  const callbacks = { confirm, runShell, runScript, runFork };
  const can = Object.entries(CALLBACKS).flatMap(([kind, name]) => (callbacks[name] ? [kind] : []));
  const started = await send({ ...parameters, event: "start", state, can });
  return new HeldConversation(send, callbacks, started);
}

class HeldConversation implements Conversation {
  state: ConversationState = {};
  tools: Record<string, unknown>[] = [];
  system: string | null = null;
  toolsChanged = false;
  model: string | null = null;
  effort: string | null = null;
  private handled: string[] = [];
  private lastEvent: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly send: Send,
    private readonly callbacks: Callbacks,
    started: Result,
  ) {
    this.keep({ event: "start" }, started);
  }

  handles(tool: string): boolean {
    return this.handled.includes(tool);
  }

  userTurn(text: string, files?: string[], token?: vscode.CancellationToken): Promise<UserTurn> {
    return this.enqueue({ event: "user", text, files }, token);
  }

  call(tool: string, input: unknown, token?: vscode.CancellationToken): Promise<Reply> {
    return this.enqueue({ event: "call", tool, input }, token);
  }

  /** It changes no state, so it need not wait for the event whose callback asks. */
  async authorize(tool: string, input: unknown): Promise<Ruling> {
    return withoutState(await this.send({ event: "authorize", tool, input, state: this.state }));
  }

  async compacted(budget?: number): Promise<string | null> {
    return (await this.enqueue<{ carry: string | null }>({ event: "compacted", budget })).carry;
  }

  async renewTools(): Promise<void> {
    await this.enqueue({ event: "start" });
  }

  private enqueue<T>(event: Event, token?: vscode.CancellationToken): Promise<T> {
    const handled = this.lastEvent.then(() => this.handle(event, token));
    this.lastEvent = handled.catch(() => {});
    return handled.then(withoutState<T>);
  }

  private async handle(event: Event, token?: vscode.CancellationToken): Promise<Result> {
    let answered: Answered | undefined;
    for (;;) {
      const request = { ...event, ...answered, state: this.state };
      const result = await unlessCancelled(() => this.send(request), token);
      this.keep(event, result);
      const { needs } = result;
      if (!needs) return result;
      const confirmed = answered?.answer === true;
      answered = await unlessCancelled(() => this.meet(needs, confirmed, token), token);
    }
  }

  private keep({ event }: Event, result: Result): void {
    this.state = result.state;
    this.handled = result.handles ?? this.handled;
    if (result.tools) {
      this.tools = result.tools;
      this.system = result.system ?? null;
    }
    if (result.tools || event === "user") this.toolsChanged = result.toolsChanged ?? false;
    // A skill's choice of model and effort ends with the turn.
    if (event === "user") this.model = this.effort = null;
    this.model = result.model ?? this.model;
    this.effort = result.effort ?? this.effort;
  }

  private async meet(needs: Needs, confirmed: boolean, token?: vscode.CancellationToken) {
    const { confirm, runShell, runScript, runFork } = this.callbacks;
    switch (needs.kind) {
      case "approval":
        return { answer: checked(await confirm?.(needs.prompt, token), "boolean") };
      case "shell":
        return { answer: checked(await runShell?.(needs, token), "object") };
      case "script":
        return { answer: checked(await runScript?.({ ...needs, confirmed }, token), "string") };
      case "fork": {
        const { state, ...fork } = needs;
        const chat = await startConversation(this.send, { ...this.callbacks, state });
        const answer = checked(await runFork?.({ ...fork, chat }, token), "string");
        return { answer, forkState: chat.state };
      }
    }
  }
}

/** What the work gives after a cancellation is dropped, so a late yes counts for nothing. */
function unlessCancelled<T>(work: () => Promise<T>, token?: vscode.CancellationToken): Promise<T> {
  return new Promise((resolve, reject) => {
    if (token?.isCancellationRequested) throw new vscode.CancellationError();
    const listener = token?.onCancellationRequested(() => reject(new vscode.CancellationError()));
    work()
      .then(resolve, reject)
      .finally(() => listener?.dispose());
  });
}

/** The title of a dialog's "No" button must not count as a yes. */
function checked(answer: unknown, type: "boolean" | "object" | "string"): unknown {
  const given = answer === null ? "null" : typeof answer;
  if (given !== type) throw new TypeError(`The callback must give type ${type}, not ${given}.`);
  return answer;
}

/** A host may pass a result on to its model, which must never see the state. */
function withoutState<T>({ state: _state, ...rest }: Result): T {
  return rest as T;
}

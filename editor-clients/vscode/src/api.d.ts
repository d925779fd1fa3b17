/**
 * What the extension `skills-ls.skills-ls` exports. Copy this file into your own extension.
 * Within a version, members and keys are only ever added.
 */
import type { CancellationToken, Event } from "vscode";

/** A call starts the server if need be. It rejects if the server is missing or a key is malformed. */
export interface SkillsApi {
  readonly version: 1;
  /** Skills for one chat of your own assistant. The operations below are its parts. */
  conversation(options?: ConversationOptions): Promise<Conversation>;
  list(request?: AsEdited): Promise<SkillList>;
  catalog(request?: CatalogRequest): Promise<Catalog>;
  search(request: SearchRequest): Promise<{ skills: FoundSkill[] }>;
  /** All the tools that a model needs. `system` comes with `catalogIn: "system"`. */
  tools(
    request?: ToolsRequest,
  ): Promise<{ tools: Record<string, unknown>[]; system?: string | null }>;
  /** Carries out a model's call of one of `tools`. Its input can approve nothing. */
  call(request: CallRequest): Promise<CallAnswer>;
  /** Decides a call of one of your own tools by a skill's rules. */
  authorize(request: AuthorizeRequest): Promise<Ruling>;
  tool(request?: ToolRequest): Promise<{ tool: Record<string, unknown> | null }>;
  /** Never let a model set `invokedBy`, `input` or `approved`. */
  activate(request: ActivateRequest): Promise<Activation>;
  readResource(request: ResourceRequest): Promise<Resource>;
  inspectContext(request: ForFiles & { messages: Message[] }): Promise<ContextReport>;
  compat(request?: AsEdited & { location?: string }): Promise<Compatibility>;
  /** What an assistant sends to its model: its listing or, with `name`, that skill's body. */
  preview(request: PreviewRequest): Promise<Preview>;
  /** What the saved skills can do. It gives no verdict. */
  audit(request?: InFolder & { location?: string }): Promise<Audit>;
  /** Checks every skill. With `publish`, the findings also go to the Problems panel. */
  check(request?: InFolder & { publish?: boolean; own?: boolean }): Promise<CheckReport>;
  /** The catalog's content changed. */
  readonly onDidChangeCatalog: Event<{ revision: string }>;
  /** Anything in `list` may have changed, skills outside the catalog included. */
  readonly onDidChangeSkills: Event<void>;
}

export interface InFolder {
  /** A path or URI that narrows the request to one workspace folder. */
  folder?: string;
}

export interface ForFiles extends InFolder {
  /** The paths being worked on, which bring nested skills and those with `paths:`. */
  files?: string[];
}

/**
 * It handles one event at a time, so a callback may await only its `authorize`. If a callback
 * throws or the token is cancelled, the event rejects, and the skill that it was for is not loaded.
 */
export interface Conversation {
  /** Save it with the messages, and never show it to the model. */
  readonly state: ConversationState;
  /** They stay the same until `compacted` or `renewTools`. */
  readonly tools: Record<string, unknown>[];
  /** The catalog, with `catalogIn: "system"`. */
  readonly system: string | null;
  /** Whether `renewTools` would give others, as of the last `userTurn`. */
  readonly toolsChanged: boolean;
  /** What a skill of this turn asks for, as is `effort`. */
  readonly model: string | null;
  readonly effort: string | null;
  /** Whether a call of this tool goes to `call`. Any other goes to `authorize`. */
  handles(tool: string): boolean;
  /** Expands a typed `/name arguments`, and ends the grants of the turn before. */
  userTurn(text: string, files?: string[], token?: CancellationToken): Promise<UserTurn>;
  call(tool: string, input: unknown, token?: CancellationToken): Promise<Reply>;
  authorize(tool: string, input: unknown): Promise<Ruling>;
  /** Call it whenever you drop messages. It gives the text to put in their place. */
  compacted(budget?: number): Promise<string | null>;
  renewTools(): Promise<void>;
}

/** Opaque JSON. */
export type ConversationState = Record<string, unknown>;

export interface ConversationOptions extends ToolsRequest, Callbacks {
  /** Goes on with a saved conversation. */
  state?: ConversationState;
  /** The rules' name for each of your tools, as in `{ run_command: "Bash" }`. */
  toolNames?: Record<string, string>;
}

/** What your assistant can do. Each is optional, and gets the token of the event. */
export interface Callbacks {
  /** Shows the user a question in plain text, and gives whether they said yes. */
  confirm?: Callback<string, boolean>;
  /** Gives the output of a skill's directives, by command. One that you leave out stays as text. */
  runShell?: Callback<Directives, Record<string, string>>;
  /** Gives the script's output. */
  runScript?: Callback<Script, string>;
  /** Gives the subagent's final text. */
  runFork?: Callback<Fork, string>;
}

export type Callback<About, Answer> = (
  about: About,
  token?: CancellationToken,
) => Answer | PromiseLike<Answer>;

export interface Directives {
  commands: string[];
  cwd: string;
}

export interface Script {
  /** The program and all its arguments. Never give them to a shell. */
  command: string[];
  path: string;
  arguments: string[];
  cwd: string;
  /** The user has just approved this run. Otherwise the skill's own rules allow it. */
  confirmed: boolean;
}

/** A skill to run in a subagent: a new list of messages that starts with `prompt`. */
export interface Fork {
  prompt: string;
  agent: string;
  model: string | null;
  effort: string | null;
  /** The subagent's own conversation, with the same callbacks. */
  chat: Conversation;
}

export interface UserTurn {
  /** To send as the user's message: what they typed, then what skills add to it. */
  texts: string[];
  /** The skill that it loaded. */
  skill?: string;
  /** Why a typed `/name` was refused. */
  error?: Refusal["error"];
}

export interface Reply {
  text: string;
  isError: boolean;
  image?: { mimeType: string; base64: string };
  /** The skill that it loaded. */
  skill?: string;
}

export interface Ruling {
  decision: "allow" | "ask" | "deny";
  rule: string | null;
}

export type Scope = "project" | "user" | "extra" | "plugin" | "builtin" | "library";
export type Status =
  "active" | "shadowed" | "untrusted" | "disabled" | "denied" | "invalid" | "library";

export interface Skill {
  name: string;
  description: string | null;
  /** The absolute path of the skill's file. */
  location: string;
  scope: Scope;
  kind: "skill" | "command";
  status: Status;
  /** Explains any status but `active`. */
  reason: string | null;
  modelInvocable: boolean;
  userInvocable: boolean;
  argumentHint: string | null;
  metadata: Record<string, unknown>;
  /** The source of a synced skill. */
  source: string | null;
  /** The name of the plugin that publishes it. */
  plugin: string | null;
  /** What the catalog's budget does to it. */
  cut: "shortened" | "omitted" | null;
  /** `catalog` is its entry in full, and `listed` what the catalog really holds of that. */
  tokens: { catalog: number; listed: number; body: number };
}

export interface SkillList {
  skills: Skill[];
  warnings: string[];
}

export interface CatalogRequest extends ForFiles {
  /** A request, whose best matches are cut last. */
  query?: string;
  format?: "xml" | "markdown" | "json" | "compact";
  via?: "tool" | "file";
  /** The most characters of `text`; 0 for no limit. */
  budget?: number;
}

export interface Catalog {
  /** The prompt section, or `null` with no skills. */
  text: string | null;
  skills: { name: string; description: string; location: string }[];
  shortened: string[];
  omitted: string[];
  revision: string;
  /** In characters, as is `size`. */
  budget: number;
  size: number;
}

export interface ToolRequest extends InFolder {
  style?: "activate_skill" | "Skill";
  provider?: Provider;
  budget?: number;
}

export type Provider = "anthropic" | "openai" | "openai-responses" | "gemini" | "bedrock" | "mcp";

export interface SearchRequest extends ForFiles {
  query: string;
  limit?: number;
  /** Also the skills that the model does not get. */
  all?: boolean;
}

export interface FoundSkill {
  name: string;
  description: string;
  location: string;
  score: number;
  scope: Scope;
  status: Status;
}

export interface ToolsRequest extends ForFiles {
  provider?: Provider;
  budget?: number;
  catalogIn?: "tool" | "system";
  format?: CatalogRequest["format"];
}

export interface CallRequest extends ForFiles {
  tool: string;
  input: unknown;
  loaded?: string[];
  approved?: string;
  /** The skills that the user invoked, whose files the model may read. */
  userInvoked?: string[];
  shellOutputs?: Record<string, string>;
}

export interface CallAnswer {
  /** What to send back to the model. */
  text: string;
  isError: boolean;
  /** `null` if the call was malformed. */
  result: Activation | Resource | { skills: FoundSkill[] } | null;
}

export interface AuthorizeRequest extends InFolder {
  tool: string;
  input: object;
  allowedTools?: string[];
  disallowedTools?: string[];
}

export type Invoker = "model" | "user";

export type ActivateRequest = ForFiles & {
  /** The output of each of `shellCommands`, to put in its place. */
  shellOutputs?: Record<string, string>;
  /** Digests of the skills that the conversation already holds. */
  loaded?: string[];
  /** The digest of a `needs-approval` answer, once the user has agreed. */
  approved?: string;
} & ({ name: string; arguments?: string; invokedBy?: Invoker } | { input: string });

export type Activation = { success: boolean; commandName: string } & (
  | Payload
  | NeedsApproval
  | Refusal
);

export interface Payload {
  status: "activated" | "already-loaded";
  content: string;
  source: string;
  digest: string;
  messages: { role: "user"; content: string; isMeta: boolean }[];
  context: SkillContext;
  permissionMessage: {
    type: "command_permissions";
    allowedTools: string[];
    model: string | null;
  } | null;
  resources: string[];
  shellCommands: string[];
  delegation: { agent: string | null; prompt: string } | null;
}

export interface SkillContext {
  allowedTools: string[];
  disallowedTools: string[];
  model: string | null;
  effort: string | null;
  hooks: unknown;
  readPaths: string[];
}

export interface NeedsApproval {
  status: "needs-approval";
  /** Plain text for the user. */
  prompt: string;
  digest: string;
  context: SkillContext;
}

export interface Refusal {
  status: "error";
  error: { code: number; message: string; suggestions: string[] };
}

export interface ResourceRequest extends ForFiles {
  name: string;
  path: string;
  invokedBy?: Invoker;
  approved?: string;
}

export type Resource =
  { status: "ok"; mimeType: string; text?: string; base64?: string } | NeedsApproval | Refusal;

export type Message = string | { role?: string; content: string | unknown[] } | object;

export interface ContextReport {
  protect: number[];
  loaded: string[];
  stale: string[];
  /** One text to put after a summary, holding the loaded skills. */
  carry: string | null;
  warnings: string[];
}

export interface Compatibility {
  skills: { name: string; location: string; assistants: Record<string, Prediction> }[];
}

export interface Prediction {
  title: string;
  /** One word for the file and its place. */
  outcome: "loads" | "altered" | "dropped" | "absent" | "unknown";
  verdict: "loads" | "altered" | "dropped" | "unknown";
  name: string | null;
  description: string | null;
  /** Whether the assistant looks there, and no other copy wins. */
  found: boolean;
  whyNotFound: string | null;
  /** False where nothing says whether it looks there. */
  placeKnown: boolean;
  placeRemedy: string | null;
  /** The server's operation that carries out `placeRemedy`, if one does. */
  placeAction: "link" | "enable" | null;
  /** Whether the skill is checked for this assistant. */
  target: boolean;
  reasons: string[];
  /** One for each reason. */
  remedies: string[];
  evidence: "measured" | "documented";
  version: string | null;
}

export interface AsEdited extends InFolder {
  /** Read open skills as the editor holds them. */
  unsaved?: boolean;
}

export interface PreviewRequest extends AsEdited {
  assistant: string;
  model?: string;
  /** Only the skills under this path, as if they were installed. */
  location?: string;
  name?: string;
  arguments?: string;
}

export interface Preview {
  /** Null, with a `reason`, where it is not known. */
  text: string | null;
  reason: string | null;
  evidence: "measured" | "unknown";
  /** Without `name`. */
  skills?: {
    name: string;
    location: string;
    state: "full" | "shortened" | "name-only" | "hidden" | "omitted";
    description: string | null;
  }[];
  budget?: number | null;
  size?: number;
  unit?: "character" | "token";
  /** With `name`: the shell directives that it would run. */
  commands?: string[];
}

export interface CheckReport {
  files: number;
  diagnostics: Finding[];
  /** With `own`, which adds the user's skills: each one checked, and the findings in its files. */
  skills?: { location: string; errors: number; warnings: number }[];
  /** With `own`: the files of no skill, such as manifests, that have an error or a warning. */
  others?: { location: string; errors: number; warnings: number }[];
}

/** Lines and columns count from 1, in code points. */
export interface Finding {
  path: string;
  rule: string;
  severity: "error" | "warning" | "info" | "hint";
  message: string;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
  fixable: boolean;
}

export interface Audit {
  skills: SkillAudit[];
  /** A heading for each kind of power, in the order of a report. */
  titles: Record<string, string>;
  /** What no audit can see. Show it beside the list. */
  limits: string;
}

export interface SkillAudit {
  name: string;
  location: string;
  powers: Power[];
  /** The files that it could not look into. */
  unread: string[];
}

export interface Power {
  kind: string;
  detail: string;
  /** From the skill's folder. */
  path: string;
  line: number;
  unrestricted?: boolean;
}

/** Skills: Sync Sources. */
import * as vscode from "vscode";
import type { Audit, SkillAudit } from "./api";
import { run, withProgress } from "./server/process";
import type { Server } from "./server/server";
import { printable, withoutLinks } from "./text";
import type { PowersView } from "./views/powers";

const SHOWN_NAMES = 8;

interface Outcome {
  source: string;
  status: string;
  error: string | null;
  gained: SkillAudit[];
  added: string[];
  removed: string[];
  rewritten: string[];
  broken: { name: string; message: string }[];
}

interface SyncReport extends Omit<Audit, "skills"> {
  sources: Outcome[];
  warnings: string[];
}

export async function syncSources(server: Server, powers: PowersView): Promise<void> {
  const [program, args] = await server.commandLine("sync");
  const printed = await withProgress("Syncing skill sources", server.log, ({ token }) =>
    run(program, [...args, "--json"], { token, reportsFailure: true }),
  );
  server.log.info(printed);
  const { sources, warnings, titles, limits }: SyncReport = JSON.parse(printed);
  const said = [...sources.map(described), ...warnings].join(" · ") || "There are no sources.";
  const message = withoutLinks(printable(said));
  if (sources.some(({ error }) => error)) void vscode.window.showErrorMessage(message);
  else if (sources.some(({ broken }) => broken.length > 0))
    void vscode.window.showWarningMessage(message);
  else void vscode.window.showInformationMessage(message);
  const skills = sources.flatMap(({ gained }) => gained);
  if (skills.length > 0) {
    const subject = `gained by ${skills.length === 1 ? skills[0]?.name : "synced skills"}`;
    await powers.show(subject, async () => ({ skills, titles, limits }));
  }
}

function described({ source, status, error, added, removed, rewritten, broken }: Outcome): string {
  const lists = {
    Broken: broken.map(({ name, message }) => `${name} (${message})`),
    Added: added,
    Removed: removed,
    Rewritten: rewritten,
  };
  const changes = Object.entries(lists)
    .filter(([, names]) => names.length > 0)
    .map(([kind, names]) => `${kind}: ${firstFew(names)}`);
  return [`${source}: ${error ?? status}`, ...changes].join(". ");
}

function firstFew(names: string[]): string {
  const rest = names.length - SHOWN_NAMES;
  return names.slice(0, SHOWN_NAMES).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}

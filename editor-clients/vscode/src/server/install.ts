/** The private installation: the bundled wheel in a virtual environment in the extension's storage. */
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import * as path from "node:path";
import type * as vscode from "vscode";
import { findProgram } from "./locate";
import { run, type Watcher } from "./process";

/** Written last, so that an interrupted installation is never used. */
const READY = "skills-ls-ready";
const PYTHONS = ["python3", "python", "py", "python3.14", "python3.13", "python3.12", "python3.11"];

export class MissingPython extends Error {}

/** `current` is false after an update of the extension has brought another wheel. */
export async function findInstalled(
  context: vscode.ExtensionContext,
): Promise<{ program: string; current: boolean } | undefined> {
  const environments = await readyEnvironments(context);
  if (!environments[0]) return undefined;
  const { prefix } = await bundledWheel(context);
  const current = environments.find((folder) => path.basename(folder).startsWith(prefix));
  return { program: script(current ?? environments[0], "skills-ls"), current: Boolean(current) };
}

export async function install(context: vscode.ExtensionContext, watcher: Watcher): Promise<void> {
  const python = await findPython();
  const { wheel, prefix } = await bundledWheel(context);
  const replaced = await readyEnvironments(context);
  await mkdir(context.globalStorageUri.fsPath, { recursive: true });
  // A folder of its own for each attempt: a venv cannot be moved, and windows may install at once.
  const environment = await mkdtemp(path.join(context.globalStorageUri.fsPath, prefix));
  try {
    watcher.onLine?.("Creating a virtual environment");
    await run(python, ["-I", "-m", "venv", environment], watcher);
    const pip = ["-I", "-u", "-m", "pip", "install", "--no-input", "--disable-pip-version-check"];
    // An older wheel is better than the newest source, which may need a compiler or Rust.
    const wanted = ["--prefer-binary", `${wheel}[eval,mcp]`];
    await run(script(environment, "python"), [...pip, ...wanted], watcher);
    await writeFile(path.join(environment, READY), "");
  } catch (error) {
    await rm(environment, { recursive: true, force: true });
    throw error;
  }
  for (const folder of replaced) {
    await rm(path.join(folder, READY), { force: true });
    // Windows refuses while a server still runs from there.
    await rm(folder, { recursive: true, force: true }).catch(() => {});
  }
}

async function findPython(): Promise<string> {
  const probe =
    "import sys, importlib.util as u; print(sys.version_info >= (3, 11), bool(u.find_spec('ensurepip')))";
  let withoutVenv: string | undefined;
  for (const name of PYTHONS) {
    const python = await findProgram(name);
    const answer = python && (await run(python, ["-I", "-c", probe]).catch(() => undefined));
    if (python && answer === "True True") return python;
    if (answer === "True False") withoutVenv ??= python;
  }
  throw new MissingPython(
    withoutVenv
      ? `${withoutVenv} cannot create virtual environments. Install its venv package (python3-venv on Debian and Ubuntu), then run "Skills: Install Server".`
      : 'skills-ls needs Python 3.11 or newer, and none is on PATH. Install Python, restart VS Code, then run "Skills: Install Server".',
  );
}

async function bundledWheel(context: vscode.ExtensionContext) {
  const folder = context.asAbsolutePath("dist");
  const name = (await readdir(folder)).find((file) => file.endsWith(".whl"));
  if (!name) throw new Error("This build holds no server. Build it with `npm run package`.");
  const wheel = path.join(folder, name);
  const hash = createHash("sha256")
    .update(await readFile(wheel))
    .digest("hex");
  return { wheel, prefix: `venv1-${hash.slice(0, 8)}-` };
}

async function readyEnvironments(context: vscode.ExtensionContext): Promise<string[]> {
  const storage = context.globalStorageUri.fsPath;
  const names = existsSync(storage) ? await readdir(storage) : [];
  return names
    .map((name) => path.join(storage, name))
    .filter((folder) => existsSync(path.join(folder, READY)));
}

function script(environment: string, name: string): string {
  return process.platform === "win32"
    ? path.join(environment, "Scripts", `${name}.exe`)
    : path.join(environment, "bin", name);
}

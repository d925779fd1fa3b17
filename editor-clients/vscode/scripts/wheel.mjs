// Builds the server's wheel into dist/, for the extension's private installation.
import { spawnSync } from "node:child_process";
import { readdirSync, rmSync } from "node:fs";

const probe = ["-c", "import sys, pip; sys.exit(sys.version_info < (3, 11))"];
const python = ["python3", "python", "py"].find((name) => spawnSync(name, probe).status === 0);
if (!python) {
  console.error("Packaging needs Python 3.11 or newer, with pip, on PATH.");
  process.exit(1);
}
for (const file of readdirSync("dist")) {
  if (file.endsWith(".whl")) rmSync(`dist/${file}`);
}
const build = ["-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", "dist", "../.."];
process.exitCode = spawnSync(python, build, { stdio: "inherit" }).status ?? 1;

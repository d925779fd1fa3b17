// Compiles the end-to-end tests and their probe extension, then runs the named tests, or all.
import { spawnSync } from "node:child_process";
import { cpSync, readdirSync, rmSync } from "node:fs";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

const named = process.argv.slice(2);
const all = readdirSync("test").flatMap((file) => file.match(/^(.*)\.test\.ts$/)?.[1] ?? []);
const programs = (named.length > 0 ? named : all).map((name) =>
  name === "screenshot" ? name : `${name}.test`,
);

rmSync("out", { recursive: true, force: true });
await build({
  entryPoints: [...programs, "probe/extension"].map((name) => `test/${name}.ts`),
  outbase: "test",
  outdir: "out",
  bundle: true,
  platform: "node",
  packages: "external",
  sourcemap: "inline",
});
cpSync("test/probe/package.json", "out/probe/package.json");
await createVSIX({
  cwd: "out/probe",
  packagePath: "out/probe.vsix",
  dependencies: false,
  allowMissingRepository: true,
  allowStarActivation: true,
  skipLicense: true,
});

const flags = ["--enable-source-maps", "--test", "--test-reporter=spec"];
const passes = (name) =>
  spawnSync(process.execPath, [...flags, `out/${name}.js`], { stdio: "inherit" }).status === 0;
const failed = programs.filter((name) => !passes(name));
process.exitCode = failed.length > 0 ? 1 : 0;

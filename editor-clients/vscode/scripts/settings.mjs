// Writes the server's settings into package.json from its JSON Schema. `--check` only compares.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";

const manifestFile = new URL("../package.json", import.meta.url);
const manifest = JSON.parse(readFileSync(manifestFile, "utf8"));
const before = JSON.stringify(manifest);

const {
  version: _,
  permissions,
  ...plain
} = JSON.parse(execFileSync("skills-ls", ["schema"], { encoding: "utf8" })).properties;
// The Settings editor has no form for a nested object, so each permission is a setting of its own.
const flattened = Object.entries(permissions.properties).map(([key, schema]) => [
  `permissions.${key}`,
  {
    type: "string",
    description: permissions.description,
    ...schema,
    "x-user-only": key === "allow",
  },
]);

const properties = {};
const restricted = ["skillsLs.server.path"];
for (const [key, schema] of [...Object.entries(plain), ...flattened]) {
  const { description, "x-user-only": userOnly, "x-diagnostics": diagnostics, ...rest } = schema;
  if (!description) throw new Error(`The schema does not describe ${key}.`);
  properties[`skillsLs.${key}`] = {
    ...rest,
    scope: userOnly ? "machine" : "window",
    markdownDescription: description,
  };
  if (!diagnostics) restricted.push(`skillsLs.${key}`);
}
manifest.contributes.configuration.find(({ id }) => id === "server").properties = properties;
manifest.capabilities.untrustedWorkspaces.restrictedConfigurations = restricted;

if (!process.argv.includes("--check")) {
  writeFileSync(manifestFile, `${JSON.stringify(manifest, null, 2)}\n`);
} else if (JSON.stringify(manifest) !== before) {
  console.error("The settings are stale. Run `npm run settings` in editor-clients/vscode.");
  process.exitCode = 1;
}

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, renameSync } from "node:fs";
import { skill, useEditor } from "./rig/editor";
import { eventually, PATIENCE_MS } from "./rig/wait";

const FILE = ".agents/skills/cut/SKILL.md";
const editor = useEditor({
  bare: true,
  files: { [FILE]: skill("cut").replace("for cut.", "for issue #12") },
});
const storage = `${editor.data}/User/globalStorage/skills-ls.skills-ls`;

// The newest release of a dependency has no wheel, and cannot be built.
editor.write("~/releases/watchdog-999.tar.gz", "");
process.env.PIP_FIND_LINKS = `${editor.path("~/releases")} ${process.env.PIP_FIND_LINKS ?? ""}`;

editor.test("without Python, the offer to install ends in what to do", async () => {
  await editor.open(FILE);
  const offer = await editor.notification("language server was not found");
  await offer.getByRole("button", { name: "Install", exact: true }).click();
  await editor.notification(/needs Python 3\.11 or newer.*Install Python/);
  await assert.rejects(editor.statuses(), /Skills: Install Server/);
});

editor.test("the bundled wheel installs privately, with MCP, and prefers wheels", async () => {
  const python = execFileSync("python3", ["-c", "import sys; print(sys._base_executable)"], {
    encoding: "utf8",
  });
  editor.link("python3", python.trim());
  await editor.open(FILE);
  await editor.showSkillsView();
  await editor.find(".welcome-view-content .monaco-button", "Install Server").click();
  await editor.notification("Installing skills-ls");
  await eventually(
    async () => assert.deepEqual(await editor.problems(FILE), ["value-cut-by-comment"]),
    6 * PATIENCE_MS,
  );

  const [environment] = readdirSync(storage);
  const origin =
    "import mcp, importlib.metadata as m; print(m.distribution('skills-ls').read_text('direct_url.json'))";
  const installed = execFileSync(`${storage}/${environment}/bin/python`, ["-I", "-c", origin], {
    encoding: "utf8",
  });
  assert.match(installed, /"file:.*\/extensions\/skills-ls.*\.whl"/);
});

editor.test("an environment from an older wheel is replaced without asking", async () => {
  renameSync(`${storage}/${readdirSync(storage)[0]}`, `${storage}/venv1-older`);
  await editor.palette("Skills: Restart Server");
  await eventually(
    () => assert.match(readdirSync(storage).join(" "), /^venv1-[0-9a-f]{8}-\w+$/),
    6 * PATIENCE_MS,
  );
  assert.deepEqual(await editor.statuses(), { cut: "active" });
});

editor.test("a wrong server path is named, and correcting it recovers", async () => {
  await editor.configure("skillsLs.server.path", "~/nowhere/skills-ls");
  await editor.notification(/nowhere\/skills-ls, which is not a program/);
  await editor.configure("skillsLs.server.path", undefined);
  await eventually(async () => assert.deepEqual(await editor.statuses(), { cut: "active" }));
});

editor.test("a server that dies at once is reported, and Restart Server recovers", async () => {
  editor.write("~/server", "#!/bin/sh\necho 'No module named pygls' >&2\nexit 1\n", 0o755);
  await editor.configure("skillsLs.server.path", "~/server");
  await editor.notification(/could not start.*server exited/);
  assert.deepEqual(await editor.notifications(), [
    `skills-ls could not start. ${editor.path("~/server")} exited.`,
  ]);
  await eventually(() => assert.match(editor.log(), /No module named pygls/));
  await assert.rejects(editor.statuses(), /not running/);
  editor.write(
    "~/server",
    `#!/bin/sh\necho $$ > ~/pid\nexec ${storage}/${readdirSync(storage)[0]}/bin/skills-ls "$@"\n`,
  );
  await editor.palette("Skills: Restart Server");
  await eventually(async () => assert.deepEqual(await editor.statuses(), { cut: "active" }));
});

editor.test("a crashed server is started again", async () => {
  const crashed = editor.read("~/pid");
  process.kill(Number(crashed), "SIGKILL");
  await eventually(() => assert.notEqual(editor.read("~/pid"), crashed));
  assert.deepEqual(await editor.statuses(), { cut: "active" });
});

import assert from "node:assert/strict";
import { mkdirSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { skill, useEditor } from "./rig/editor";
import { eventually } from "./rig/wait";

const PDF = "skills/pdf/SKILL.md";
const REVIEW = ".agents/skills/review/SKILL.md";
const wordy = (name: string) =>
  `---\nname: ${name}\ndescription: ${`Use when asked for ${name}. `.repeat(30)}End.\n---\n\nGo.\n`;

const editor = useEditor({
  files: {
    ".claude-plugin/plugin.json": '{"name": "forms", "version": "1.0.0"}',
    [PDF]: skill("pdf", "", "Fill in $ARGUMENTS on !`date`.\n"),
    "skills/sign/SKILL.md": wordy("sign"),
  },
});

const shows = (pattern: RegExp) =>
  eventually(async () => assert.match(await editor.report().innerText({ timeout: 5000 }), pattern));

const previews = (pattern: RegExp) =>
  eventually(async () => {
    const text = await editor.run(({ vscode }) =>
      vscode.window.visibleTextEditors
        .find(({ document }) => document.uri.scheme === "skills-ls")
        ?.document.getText(),
    );
    assert.match(text ?? "", pattern);
  });

editor.test("a repository that only publishes is counted, ranked and previewed", async () => {
  await editor.see(".statusbar-item", "2 published skills");
  await editor.palette("Skills: Preview Catalog");
  await previews(/^- forms:pdf: Handles pdf/m);
  await editor.tidy();
  await editor.find(".statusbar-item a", "2 published skills").click();
  await editor.report().getByRole("button", { name: "Catalog", exact: true }).click();
  await shows(/sign library · forms.*Once listed\s+\d+.*pdf library/s);
  await editor.report().getByRole("button", { name: "pdf", exact: true }).click();
  await eventually(async () => assert.match(await editor.text(), /^name: pdf$/m));
  await editor.palette("Skills: Preview Activation Payload");
  await previews(/Fill in +on/);
});

editor.test("the preview follows an edit, a file and a setting", async () => {
  await editor.open(PDF, "Handles");
  await editor.find(".codelens-decoration a", "Preview").click();
  await previews(/Claude Code.*forms:pdf: Handles pdf.*runs first\s+```sh\ndate/s);
  await editor.open(PDF, "Handles");
  await editor.page.keyboard.type(" any");
  await previews(/forms:pdf: Handles any pdf/);
  for (let number = 10; number < 45; number++) {
    editor.write(`skills/a${number}/SKILL.md`, wordy(`a${number}`));
  }
  await previews(/Shown by name only \(\d+\): .*sign/);
  await editor.configure("skillsLs.targets", ["codex"]);
  await previews(/What Codex/);
  await editor.configure("skillsLs.targets", undefined);
  await editor.palette("Skills: Preview for Another Assistant...");
  await editor.find(".quick-input-list .label-name", "Gemini CLI").click();
  await previews(/What Gemini CLI/);
});

editor.test("Compatibility follows an edit, a file and a setting", async () => {
  editor.write(REVIEW, skill("review"));
  await eventually(async () => assert.equal((await editor.statuses()).review, "active"));
  await editor.open(REVIEW);
  await editor.palette("Skills: Show Compatibility");
  await shows(/Other assistants.*Will not load here\s+Claude Code\s.*skills-ls link review/s);
  await editor.open(REVIEW, "Handles");
  await editor.page.keyboard.type(":");
  await shows(/Drops it\s+[^\t]*Zed[^\t]*Goose/);
  await editor.execute("workbench.action.files.revert");
  await editor.configure("skillsLs.targets", ["claude-code"]);
  await shows(/Its targets\s+Verdict\s+Assistants\s+Why\s+Will not load here\s+Claude Code\s/);
  mkdirSync(editor.path(".claude/skills"), { recursive: true });
  symlinkSync(dirname(editor.path(REVIEW)), editor.path(".claude/skills/review"));
  await shows(/Its targets\s+Verdict\s+Assistants\s+Why\s+Loads\s+Claude Code\s/);
  await editor.configure("skillsLs.targets", undefined);
});

editor.test("the overview and the Skills view follow an edit, a file and a setting", async () => {
  await editor.open(REVIEW);
  await editor.find(".codelens-decoration a", /token/).click();
  const row = (name: string, pattern: RegExp) =>
    eventually(async () => {
      const found = editor.report().locator("tr", { hasText: `${name} project` });
      assert.match(await found.innerText({ timeout: 5000 }), pattern);
    });
  await row("review", /Listed\s+\d+\s+\d$/);
  editor.write(
    ".agents/skills/manual/SKILL.md",
    skill("manual", "disable-model-invocation: true\n"),
  );
  await row("manual", /Hidden\s+\d+$/);
  await editor.open(REVIEW, "steps of review.");
  await editor.page.keyboard.type(" Then read it all again, line by line, and say what is wrong.");
  await row("review", /\s\d\d$/);
  await editor.configure("skillsLs.catalogBudget", 100);
  await row("review", /Left out\s+\d+$/);
  await editor.showSkillsView();
  await editor.row(/^review.*left out of the catalog/).waitFor();
  await editor.row(/^forms37 · \d+ warning/).waitFor();
});

editor.test("the catalog and a skill's preview tell of the same cuts", async () => {
  await editor.configure("skillsLs.catalogBudget", undefined);
  const told = /publishes were installed \(forms\), beside the 1 skill.*name only \(\d+\): .*sign/s;
  await editor.palette("Skills: Preview Catalog");
  await previews(told);
  await previews(/serves now.*<name>review<\/name>/s);
  await editor.tidy();
  await editor.open(PDF);
  await editor.palette("Skills: Preview What the Model Is Sent");
  await previews(told);
});

editor.test("a plugin's other files are counted, and its command's powers follow", async () => {
  editor.write(".claude-plugin/marketplace.json", "{");
  editor.write("commands/ship.md", "---\ndescription: Ships.\nallowed-tools: Bash\n---\n\nGo.\n");
  await editor.showSkillsView();
  await editor.row(/^\.claude-plugin\/marketplace\.json1 error/).waitFor();
  await editor.palette("Skills: Show What It Can Do");
  await editor.page.locator(".quick-input-box input[placeholder^=Choose]").fill("ship");
  await editor.find(".quick-input-list .label-name", "ship").click();
  await editor.row("Bash (any command)").waitFor();

  await editor.open(PDF);
  await editor.palette("Skills: Show What It Can Do");
  for (const command of ["first-hook", "second-hook"]) {
    const hooks = { Stop: [{ hooks: [{ type: "command", command }] }] };
    editor.write("hooks/hooks.json", JSON.stringify({ hooks }));
    await editor.row(command).waitFor();
  }
});

import assert from "node:assert/strict";
import { cpSync, existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { skill, useEditor } from "./rig/editor";
import { eventually } from "./rig/wait";

const SHARED = ".agents/skills/review";
const CLAUDES = ".claude/skills/review";
const GEMINI = "~/.gemini/settings.json";
const MARKUP = "<img src=x><b>bold";
const wordy = (name: string) =>
  `---\nname: ${name}\ndescription: ${`Use when asked for ${name}. `.repeat(30)}End.\n---\n\nGo.\n`;

const editor = useEditor({
  files: {
    [`${SHARED}/SKILL.md`]: skill("review"),
    "~/.claude/skills/notes/SKILL.md": skill("notes", "", "Take notes. ".repeat(40)),
    "~/.agents/skills/markup/SKILL.md": `---\nname: "${MARKUP}"\ndescription: Marks up.\n---\n\nGo.\n`,
    "~/.codex/config.toml": "",
    [GEMINI]: "{}\n",
  },
});

const press = (name: string) => editor.report().getByRole("button", { name, exact: true }).click();
const names = () => editor.report().locator("tbody td:first-child button").allInnerTexts();
const lists = (...expected: string[]) =>
  eventually(async () => assert.deepEqual(await names(), expected));
const shows = (pattern: RegExp) =>
  eventually(async () => assert.match(await editor.report().innerText({ timeout: 5000 }), pattern));

/** The overview has one row for the skill, with this state in Claude Code, Codex and Gemini CLI. */
const states = (name: string, expected: Record<string, string>) =>
  eventually(async () => {
    const titles = await editor.report().locator("th").allInnerTexts();
    const row = editor.report().locator("tbody tr", { hasText: name });
    const found = await row.locator(".state").allInnerTexts();
    for (const [title, state] of Object.entries(expected)) {
      assert.equal(found[titles.indexOf(title) - 1], state);
    }
  });

const previews = (pattern: RegExp) =>
  eventually(async () => {
    const texts = await editor.run(({ vscode }) =>
      vscode.workspace.textDocuments
        .filter(({ uri }) => uri.scheme === "skills-ls")
        .map((document) => document.getText()),
    );
    assert.match(texts.join("\n"), pattern);
  });

async function undo(message: string | RegExp): Promise<void> {
  const notification = await editor.notification(message);
  await notification.getByRole("button", { name: "Undo" }).click();
}

editor.test("it sorts and filters, and a skill's text stays text", async () => {
  await editor.find(".statusbar-item a", /\d skills/).click();
  await lists(MARKUP, "notes", "review");
  assert.equal(await editor.report().locator("img, td b, li b").count(), 0);
  await press("Body");
  await lists("notes", "review", MARKUP);
  await editor.report().getByLabel("Filter").fill("PROJECT found");
  await lists("review");
  await press("Show all");
  const concern = editor.report().locator("li", { hasText: "Codex does not find" });
  await concern.getByRole("button", { name: "Show" }).click();
  await lists("notes");
});

editor.test("a row's actions work from the keyboard, and are undone", async () => {
  await editor.palette("Skills: Show Overview");
  await states("review", { "Claude Code": "Not found", "Gemini CLI": "Listed" });
  await editor.report().getByTitle("Link review for Claude Code").click();
  await states("review", { "Claude Code": "Listed" });
  await undo(/Linked .* for Claude Code/);
  await states("review", { "Claude Code": "Not found" });
  assert.ok(!existsSync(editor.path(CLAUDES)));

  await editor.execute("notifications.hideList");
  await editor.report().getByLabel("Filter").click();
  await editor.report().getByRole("button", { name: "review", exact: true }).focus();
  const focused = () => editor.report().locator("button:focus").getAttribute("title");
  await eventually(async () => {
    await editor.page.keyboard.press("ArrowRight");
    assert.equal(await focused(), "Disable review for Gemini CLI");
  });
  await editor.page.keyboard.press("Enter");
  await states("review", { "Gemini CLI": "Off" });
  assert.match(editor.read(GEMINI), /"disabled": \[\s*"review"/);
  await editor.page.keyboard.press("Enter");
  await states("review", { "Gemini CLI": "Listed" });
});

editor.test("uses are counted only when asked for", async () => {
  const used = { type: "skill.invoked", id: "1", timestamp: "2026-03-04T05:06:07Z" };
  const data = {
    name: "review",
    path: editor.path(`${SHARED}/SKILL.md`),
    trigger: "agent-invoked",
  };
  const log = "~/.copilot/session-state/a/events.jsonl";
  editor.write(log, `${JSON.stringify({ ...used, data })}\n`);
  await editor.palette("Skills: Show Overview");
  await states("review", { "Copilot CLI": "Listed" });
  assert.doesNotMatch(await editor.report().innerText(), /2026-03-04/);
  await press("Count Uses");
  await shows(/No log, so use is unknown.*Uses since 2026-03-04.*review.*2026-03-04 1/s);
  await editor.tidy();
  await editor.palette("Skills: Show Overview");
  await shows(/Count Uses/);
  rmSync(editor.path("~/.copilot"), { recursive: true });
});

editor.test("every view follows a switch that is set outside the editor", async () => {
  await editor.showSkillsView();
  await editor.configure("skillsLs.targets", ["gemini-cli"]);
  await editor.open(`${SHARED}/SKILL.md`);
  await editor.find(".codelens-decoration a", "Preview").click();
  await previews(/What Gemini CLI.*listing of 2 skills/s);
  await editor.find(".codelens-decoration a", /token/).click();
  await states("review", { "Gemini CLI": "Listed" });
  await editor.see('.statusbar-item[aria-label*="Gemini CLI lists 2 skills"]');

  editor.write(GEMINI, '{"skills": {"disabled": ["review"]}}');
  await states("review", { "Gemini CLI": "Off" });
  await editor.row(/^review.*off in Gemini CLI/).waitFor();
  await editor.see(".codelens-decoration", "off in Gemini CLI");
  await editor.see('.statusbar-item[aria-label*="Gemini CLI lists 1 skill"]');
  await previews(/switches it off/);

  await editor.open(`${SHARED}/SKILL.md`, "name: ");
  await editor.quickFix(/Switch the skill on for Gemini CLI/);
  await states("review", { "Gemini CLI": "Listed" });
  await undo('Switched "review" on');
  await states("review", { "Gemini CLI": "Off" });
  editor.write(GEMINI, "{}");
  await editor.configure("skillsLs.targets", ["claude-code"]);
});

editor.test("Compatibility and the preview follow a link, a copy and a move", async () => {
  const loads = /Its targets\s+Verdict\s+Assistants\s+Why\s+Loads\s+Claude Code/;
  const lacks = /skills-ls link review --target claude-code/;
  await editor.open(`${SHARED}/SKILL.md`);
  await editor.find(".codelens-decoration a", "Preview").click();
  await previews(/does not find the skill here/);
  await editor.palette("Skills: Show Compatibility");
  await shows(lacks);
  await editor.report().getByText("Link", { exact: true }).first().click();
  await shows(loads);
  await editor.see(".codelens-decoration", "Loads in 1");
  await undo(/Linked .* for Claude Code/);
  await shows(lacks);

  cpSync(editor.path(SHARED), editor.path(CLAUDES), { recursive: true });
  await shows(/but finds \S*\.claude\/skills\/review/);
  await editor.row(/^reviewshadowed/).waitFor();
  rmSync(editor.path(CLAUDES), { recursive: true });
  await shows(lacks);

  renameSync(editor.path(SHARED), editor.path(CLAUDES));
  await shows(loads);
  await previews(/sends to its model\n\n## In every prompt/);
});

editor.test("the overview follows a copy, a move and a budget that fills", async () => {
  await editor.configure("skillsLs.targets", undefined);
  await editor.palette("Skills: Show Overview");
  await states("review", { "Claude Code": "Listed", "Gemini CLI": "Not found" });
  renameSync(editor.path(CLAUDES), editor.path(SHARED));
  await states("review", { "Claude Code": "Not found", "Gemini CLI": "Listed" });
  mkdirSync(editor.path(CLAUDES));
  editor.write(`${CLAUDES}/SKILL.md`, skill("review", "", "An older copy.\n"));
  await shows(/copies that differ.*review project · \.claude\/skills · copies differ/s);
  for (let number = 10; number < 40; number++) {
    editor.write(`~/.claude/skills/task-${number}/SKILL.md`, wordy(`task-${number}`));
  }
  await shows(/Claude Code\s+\d{3}%\s+32 listed, \d+ cut.*has no room/s);
  await editor.see(".statusbar-item.warning-kind", "cut by Claude Code");
  await editor.page.setViewportSize({ width: 1280, height: 1100 }); // only rows in sight exist
  await editor.row(/^task-.*cut by Claude Code/).waitFor();

  const lacking = editor.report().locator("li", { hasText: "Codex does not find" });
  await lacking.getByRole("button", { name: "Link 31 skills" }).click();
  await states("task-39", { Codex: "Name only" });
  await undo("The log has 28 more changes");
  await states("task-39", { Codex: "Not found" });
});

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { skill, useEditor } from "./rig/editor";
import { eventually } from "./rig/wait";

const at = (name: string) => `.agents/skills/${name}/SKILL.md`;
const MARKUP = "<b>bold</b> [run](command:workbench.action.files.newUntitledFile)";

const editor = useEditor({
  files: {
    [at("review")]: skill("review", "allowed-tools: Read\n"),
    [at("linked")]: skill("linked", "", "Fill in [the form](references/form.md).\n"),
    [at("empty")]: "---\nname: empty\n---\n\nNothing describes this.\n",
    [`~/${at("review")}`]: skill("review", "", "The user's own review.\n"),
  },
});

const report = () => editor.report().innerText({ timeout: 5000 });

editor.test("the status bar counts skills with no file open", async () => {
  await editor.see(".statusbar-item", /2 skills · \d+%/);
});

editor.test("the view shows scopes, statuses, reasons and problem counts", async () => {
  await editor.showSkillsView();
  for (const row of [
    /^Project3 · 1 error · 1 warning$/,
    /^User1 · 1 warning$/,
    /^emptyinvalid · 1 error · \w+/,
    /^linked1 warning$/,
    /^reviewshadowed · .*\w+/,
  ]) {
    await editor.row(row).waitFor();
  }
});

editor.test("a problem count follows a file that appears", async () => {
  await editor.row(/^linked/).click();
  await eventually(async () => assert.match(await editor.text(), /^name: linked$/m));
  editor.write(".agents/skills/linked/references/form.md", "# Form\n");
  await editor.row(/^linked$/).waitFor();
});

editor.test("a skill added on disk reaches the view, the status bar and the preview", async () => {
  await editor.palette("Skills: Preview Catalog");
  await eventually(async () => assert.match(await editor.text(), /<name>review<\/name>/));
  editor.write(at("added"), skill("added"));
  await editor.row(/^added/).waitFor();
  await editor.see(".statusbar-item", "3 skills");
  await eventually(async () => {
    const { text } = await editor.run(async ({ skills }) => (await skills()).catalog());
    assert.match(String(text), /<name>added<\/name>/);
    assert.equal(await editor.text(), text);
  });
});

editor.test("the status bar warns when the budget cuts the catalog", async () => {
  await editor.configure("skillsLs.catalogBudget", 400);
  await editor.see(".statusbar-item.warning-kind", /skills? · \d+%/);
  await editor.configure("skillsLs.catalogBudget", undefined);
  await editor.see(".statusbar-item:not(.warning-kind)", "3 skills");
});

editor.test("a payload is previewed and copied as the model gets it", async () => {
  const payload = await editor.run(async ({ skills }) =>
    (await skills()).activate({ input: "/review" }),
  );
  assert.ok(payload.status === "activated");
  await editor.open(at("review"));
  await editor.palette("Skills: Preview Activation Payload");
  await eventually(async () => assert.equal(await editor.text(), payload.content));
  await editor.palette("Skills: Copy Activation Payload");
  await editor.find(".quick-input-list .label-name", /^review$/).click();
  await eventually(async () => {
    assert.equal(
      await editor.run(({ vscode }) => vscode.env.clipboard.readText()),
      payload.content,
    );
  });
});

editor.test("a shadowed skill's preview is refused, not swapped for the winner's", async () => {
  await editor.open(`~/${at("review")}`);
  await editor.palette("Skills: Preview Activation Payload");
  await editor.notification("review is not served.");
});

editor.test("the lenses open the overview and the compatibility report", async () => {
  await editor.open(at("review"));
  await editor.find(".codelens-decoration a", /token/).click();
  await eventually(async () => assert.match(await report(), /tokens a prompt.*review\sproject/s));
  await editor.execute("workbench.action.closeEditorsInOtherGroups");
  await editor.find(".codelens-decoration a", /load/i).click();
  await eventually(async () =>
    assert.match(await report(), /Will review load\?.*Its targets.*Loads\s+Codex, Gemini CLI/s),
  );
});

editor.test("a skill's text stays text in reports and notifications", async () => {
  editor.write(at("markup"), `---\nname: "${MARKUP}"\n---\n\nBody.\n`);
  await editor.row("<b>bold</b>").waitFor();
  await editor.open(at("markup"));
  await editor.palette("Skills: Preview Activation Payload");
  assert.equal(await (await editor.notification("is not served")).locator("a[href]").count(), 0);
  await editor.palette("Skills: Show Compatibility");
  await eventually(async () => assert.ok((await report()).includes(`Will ${MARKUP} load?`)));
});

editor.test("Check All Skills reports on closed files", async () => {
  await editor.palette("Skills: Check All Skills");
  await eventually(async () =>
    assert.deepEqual(await editor.problems(at("empty")), ["description-missing"]),
  );
});

editor.test("the user's own skills are checked and counted", async () => {
  const mine = `~/${at("mine")}`;
  editor.write(mine, skill("mine", "", "See [a](a.md) and [b](b.md).\n"));
  await editor.showSkillsView();
  await editor.row(/^mine2 warnings$/).waitFor();
  await editor.palette("Skills: Check All Skills");
  await eventually(async () =>
    assert.deepEqual(await editor.problems(mine), ["file-not-found", "file-not-found"]),
  );
  editor.write(mine, skill("mine"));
  await editor
    .row(/^mine$/)
    .locator(".codicon-pass")
    .waitFor();
  editor.write(".claude/commands/unchecked.md", "Do it.\n");
  await editor
    .row(/^unchecked/)
    .locator(".codicon-circle-large")
    .waitFor();
});

editor.test("the lens, a closed skill's row and a payload follow the disk", async () => {
  await editor.open(at("added"));
  await editor.see(".codelens-decoration", "Claude Code");
  mkdirSync(editor.path(".claude/skills"), { recursive: true });
  symlinkSync(editor.path(".agents/skills/added"), editor.path(".claude/skills/added"));
  await editor.see(".codelens-decoration a", /^Loads in all \d+$/);

  rmSync(editor.path(".agents/skills/linked/references"), { recursive: true });
  await editor.row(/^linked1 warning$/).waitFor();

  await editor.palette("Skills: Preview Activation Payload");
  await eventually(async () => assert.match(await editor.text(), /<skill_content/));
  editor.write(".agents/skills/added/later.md", "Later.\n");
  await eventually(async () => assert.match(await editor.text(), /later\.md/));
});

editor.test(
  "New Skill refuses a name as it is typed, then creates and opens the skill",
  async () => {
    await editor.palette("Skills: New Skill...");
    await editor.answer("lower-case letters", "");
    await editor.answer("needs a name", "Meeting Notes");
    await editor.answer('as in "meeting-notes"', "review");
    await editor.answer("already exists", "fresh");
    await editor.answer("What it does", "--Summarises logs: use when a build fails.");
    await eventually(async () =>
      assert.match(await editor.text(), /^name: fresh\ndescription: .*Summarises logs/m),
    );
  },
);

editor.test("Sync Sources brings a repository's skills in", async () => {
  const repository = `${editor.root}/team`;
  editor.write(`${repository}/shared/SKILL.md`, skill("shared", "allowed-tools: Grep\n"));
  const git = ["-C", repository, "-c", "user.name=Test", "-c", "user.email=test@example.com"];
  for (const step of ["init -q", "add .", "commit -qm Add"])
    execFileSync("git", [...git, ...step.split(" ")]);
  await editor.configure("skillsLs.sources", [{ git: `file://${repository}` }]);
  await editor.palette("Skills: Sync Sources");
  await eventually(async () => assert.equal((await editor.statuses()).shared, "active"));
  await editor.row(/^GrepSKILL\.md:4/).waitFor();
  await editor.notification("updated. Added: shared");
  editor.write(`${repository}/shared/SKILL.md`, "---\nname: shared\n---\n");
  execFileSync("git", [...git, "commit", "-qam", "Break"]);
  await editor.palette("Skills: Sync Sources");
  await editor.notification(/Broken: shared \(.*Rewritten: shared/);
});

editor.test("Restart Server starts a new process that serves open files", async () => {
  const starts = () => editor.log().split("Starting /").length;
  const before = starts();
  await editor.open(at("added"), "Handles added");
  await editor.palette("Skills: Restart Server");
  await eventually(() => assert.equal(starts(), before + 1));
  await editor.open(at("added"), "Handles added");
  await editor.page.keyboard.type(" #1");
  await eventually(async () =>
    assert.ok((await editor.problems(at("added"))).includes("value-cut-by-comment")),
  );
});

/** Takes the picture in the README, of fixtures/demo. */
import { skill, useEditor } from "./rig/editor";

const editor = useEditor({
  copyOf: "../../fixtures/demo",
  files: {
    "~/.agents/skills/commit-message/SKILL.md": skill("commit-message"),
    "~/.claude/skills/deploy/SKILL.md": skill("deploy"),
    "~/.codex/config.toml": "",
  },
  settings: {
    "workbench.colorTheme": "Default Dark Modern",
    "window.commandCenter": false,
    "window.title": "${rootName}",
    "chat.disableAIFeatures": true,
    "breadcrumbs.symbolPath": "off",
    "editor.lightbulb.enabled": "off",
    "editor.occurrencesHighlight": "off",
    "skillsLs.disabled": ["deploy"],
  },
  scale: 2,
});

editor.test("the screenshot", async () => {
  await editor.page.setViewportSize({ width: 2160, height: 680 });
  await editor.showSkillsView();
  await editor.row(/^triage-bug1 error/).waitFor();
  await editor.open(".agents/skills/triage-bug/SKILL.md");
  await editor.see(".codelens-decoration", "token");
  await editor.find(".codelens-decoration a", "token").click();
  await editor.report().getByText("Needs attention").waitFor();
  await editor.run(({ vscode }) =>
    vscode.commands.executeCommand("vscode.setEditorLayout", {
      orientation: 0,
      groups: [{ size: 0.6 }, { size: 0.4 }],
    }),
  );
  await editor.open(".agents/skills/triage-bug/SKILL.md");
  await editor.summon("Control+Home F8", ".marker-widget", "unquoted-value");
  await editor.page.locator(".activitybar .progress-badge").waitFor({ state: "hidden" });
  await editor.page.mouse.move(0, 0);
  await editor.page.screenshot({ path: "../../docs/images/vscode.png" });
});

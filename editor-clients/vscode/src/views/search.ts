/** Search Skills: the server ranks every skill as the user types, and Enter opens one. */
import * as vscode from "vscode";
import type { FoundSkill, SkillsApi } from "../api";
import { messageOf, withoutIcons } from "../text";

const SHOWN = 20;

type Row = vscode.QuickPickItem & { location?: string };

export function searchSkills(api: SkillsApi): void {
  const picker = vscode.window.createQuickPick<Row>();
  picker.placeholder = "Describe a task to find the skills for it";
  picker.onDidChangeValue(async (query) => {
    picker.busy = true;
    const rows = await api.search({ query, limit: SHOWN, all: true }).then(
      ({ skills }) => (skills.length > 0 ? skills.map(rowOf) : [note("No skill has those words")]),
      (error) => [note(messageOf(error))],
    );
    if (query !== picker.value) return; // a later answer is on its way
    picker.items = query.trim() ? rows : [];
    picker.busy = false;
  });
  picker.onDidAccept(() => {
    const location = picker.selectedItems[0]?.location;
    if (!location) return;
    picker.hide();
    void vscode.window.showTextDocument(vscode.Uri.file(location));
  });
  picker.onDidHide(() => picker.dispose());
  picker.show();
}

function rowOf({ name, description, location, scope, status }: FoundSkill): Row {
  const place = status === "active" || status === scope ? scope : `${scope}, ${status}`;
  return { ...note(name), description: place, detail: withoutIcons(description), location };
}

/** `alwaysShow` keeps VS Code from filtering by the letters typed. */
function note(label: string): Row {
  return { label: withoutIcons(label), alwaysShow: true };
}

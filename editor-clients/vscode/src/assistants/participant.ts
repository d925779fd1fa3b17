/** `@skills name request`: the user picks the skill, and the chat's model follows it. */
import * as vscode from "vscode";
import type { SkillsApi } from "../api";
import { asMarkdown, explain } from "../text";

const { User, Assistant } = vscode.LanguageModelChatMessage;
const MAX_ROUNDS = 8;

const READ_FILE: vscode.LanguageModelChatTool = {
  name: "read_skill_file",
  description: "Reads one of the files that the skill lists among its resources.",
  inputSchema: { type: "object", properties: { path: { type: "string" } }, required: ["path"] },
};

export function registerParticipant(api: SkillsApi): vscode.Disposable {
  const participant = vscode.chat.createChatParticipant(
    "skillsLs.skills",
    async (request, context, stream, token) => {
      const typed = request.prompt.trim();
      if (request.command === "list" || !typed) return listSkills(api, stream);

      const answer = await api.activate({ input: /^[/$]/.test(typed) ? typed : `/${typed}` });
      if (answer.status === "error" || answer.status === "needs-approval") {
        stream.markdown(asMarkdown(answer.status === "error" ? explain(answer) : answer.prompt));
        return;
      }
      const messages = [
        ...context.history.flatMap(asMessages),
        ...(await attachments(request)),
        ...answer.messages.map(({ content }) => User(content)),
      ];
      // The last round has no tool, so that the model has to answer.
      for (let round = 1; round <= MAX_ROUNDS; round++) {
        const tools = answer.resources.length > 0 && round < MAX_ROUNDS ? [READ_FILE] : [];
        const response = await request.model.sendRequest(messages, { tools }, token);
        const said: vscode.LanguageModelTextPart[] = [];
        const calls: vscode.LanguageModelToolCallPart[] = [];
        for await (const part of response.stream) {
          if (part instanceof vscode.LanguageModelToolCallPart) calls.push(part);
          if (part instanceof vscode.LanguageModelTextPart) {
            said.push(part);
            stream.markdown(part.value);
          }
        }
        if (calls.length === 0) return;
        const results = await Promise.all(
          calls.map((call) => readFile(api, answer.commandName, call)),
        );
        messages.push(Assistant([...said, ...calls]), User(results));
      }
    },
  );
  participant.iconPath = new vscode.ThemeIcon("mortar-board");
  return participant;
}

async function listSkills(api: SkillsApi, stream: vscode.ChatResponseStream): Promise<void> {
  const skills = (await api.list()).skills.filter(
    (skill) => skill.status === "active" && skill.userInvocable,
  );
  if (skills.length === 0) {
    stream.markdown("No skill can be run here. The Skills view says why for any that were found.");
    stream.button({ title: "Show Skills", command: "skillsLs.skills.focus" });
    return;
  }
  const rows = skills.map(({ name, argumentHint, description }) => {
    const rest = `${argumentHint ? ` ${argumentHint}` : ""}: ${description}`.replace(/\s+/g, " ");
    return `- **${asMarkdown(name).value}**${asMarkdown(rest).value}`;
  });
  stream.markdown(`Type \`@skills\`, a name, then your request.\n\n${rows.join("\n")}`);
}

function asMessages(
  turn: vscode.ChatRequestTurn | vscode.ChatResponseTurn,
): vscode.LanguageModelChatMessage[] {
  const text =
    "prompt" in turn
      ? turn.prompt
      : turn.response
          .map((part) => (part instanceof vscode.ChatResponseMarkdownPart ? part.value.value : ""))
          .join("");
  return text ? [("prompt" in turn ? User : Assistant)(text)] : [];
}

async function attachments(
  request: vscode.ChatRequest,
): Promise<vscode.LanguageModelChatMessage[]> {
  const messages = [];
  for (const { value } of request.references) {
    if (!(value instanceof vscode.Uri || value instanceof vscode.Location)) continue;
    const { uri, range } = value instanceof vscode.Uri ? { uri: value, range: undefined } : value;
    // Folders and binary files do not open as text; the model gets their names.
    const text = await vscode.workspace.openTextDocument(uri).then(
      (document) => `:\n\n${document.getText(range)}`,
      () => ".",
    );
    messages.push(User(`The user attached ${vscode.workspace.asRelativePath(uri)}${text}`));
  }
  return messages;
}

/** The name is the user's choice, not the model's, so the read is the user's too. */
async function readFile(api: SkillsApi, name: string, call: vscode.LanguageModelToolCallPart) {
  const input = { ...call.input, name };
  const { text } = await api.call({ tool: "read_skill_resource", input, userInvoked: [name] });
  return new vscode.LanguageModelToolResultPart(call.callId, [
    new vscode.LanguageModelTextPart(text),
  ]);
}

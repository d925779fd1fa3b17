/** `@skills`: a chat in which the model follows the skills that it or the user picks. */
import * as vscode from "vscode";
import type { SkillsApi } from "../api";
import { asMarkdown, explain, printable } from "../text";
import { readHistory, saveTurn, trimmed } from "./history";
import { confirm, openFiles } from "./host";
import { respond, type Turn } from "./loop";
import { runners } from "./running";

export function registerParticipant(api: SkillsApi): vscode.Disposable {
  const participant = vscode.chat.createChatParticipant(
    "skillsLs.skills",
    async (request, context, stream, token) => {
      if (request.command === "list" || !request.prompt.trim()) {
        await listSkills(api, stream);
        // The list is for the user: it names skills that the model is not offered.
        return saveTurn({ messages: [] });
      }
      return takeTurn(api, request, context, stream, token);
    },
  );
  participant.iconPath = new vscode.ThemeIcon("mortar-board");
  return participant;
}

async function takeTurn(
  api: SkillsApi,
  request: vscode.ChatRequest,
  context: vscode.ChatContext,
  stream: vscode.ChatResponseStream,
  token: vscode.CancellationToken,
): Promise<vscode.ChatResult> {
  const tell = (line: string) => stream.markdown(`\n\n> ${asMarkdown(printable(line)).value}\n\n`);
  const turn: Turn = { model: request.model, token, tell };
  const history = readHistory(context.history);
  const attached = attachments(request);
  const chat = await api.conversation({
    // MCP's shape of a tool is also VS Code's.
    provider: "mcp",
    state: history.state,
    files: openFiles(attached.map(({ uri }) => uri)),
    confirm,
    ...(await runners(tell)),
    runFork(fork) {
      tell("Running a skill in a subagent");
      return respond(fork.chat, [{ role: "user", text: fork.prompt, extras: [] }], turn);
    },
  });

  // Before the user's turn, or a skill that it invokes would be carried as a job of the past.
  const shorter = await trimmed(history.messages, chat, request.model);
  if (shorter) tell("Older messages were dropped to make room. Their skills are kept");
  const messages = [...(shorter ?? history.messages)];
  const saveFrom = shorter ? 0 : messages.length;

  // The first word needs no slash. If it names no skill, the server adds nothing to the turn.
  const text = request.prompt.trim();
  const hasSign = /^[/$]/.test(text);
  const { texts, skill, error } = await chat.userTurn(
    hasSign ? text : `/${text}`,
    undefined,
    token,
  );
  if (error) tell(explain({ error }));
  if (error && hasSign) return saveTurn({ messages: [] });
  if (skill) tell(`Using the skill ${skill}`);
  if (text.startsWith("/") && texts.length === 1) {
    // It may be a path, so the turn goes on. If it is a slip, the user should hear of it.
    const answer = await api.activate({ input: text });
    if (answer.status === "error") tell(explain(answer));
  }
  const extras = [...(await Promise.all(attached.map(describe))), ...texts.slice(1)];
  messages.push({ role: "user", text, extras });

  await respond(chat, messages, { ...turn, onText: (words) => stream.markdown(words) });
  return saveTurn({ messages: messages.slice(saveFrom), state: chat.state }, Boolean(shorter));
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
  stream.markdown(
    `Type \`@skills\`, a name, then your request. Without a name, the model picks a skill.\n\n${rows.join("\n")}`,
  );
}

interface Attachment {
  uri: vscode.Uri;
  range?: vscode.Range;
}

function attachments({ references }: vscode.ChatRequest): Attachment[] {
  return references.flatMap(({ id, value }) => {
    // For a `/name` that it knows too, VS Code attaches the raw file, whatever our settings say.
    if (id.startsWith("vscode.prompt.file")) return [];
    if (value instanceof vscode.Uri) return [{ uri: value }];
    return value instanceof vscode.Location ? [value] : [];
  });
}

async function describe({ uri, range }: Attachment): Promise<string> {
  // Folders and binary files do not open as text; the model gets their names.
  const text = await vscode.workspace.openTextDocument(uri).then(
    (document) => `:\n\n${document.getText(range)}`,
    () => ".",
  );
  return `The user attached ${vscode.workspace.asRelativePath(uri)}${text}`;
}

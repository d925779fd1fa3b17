/** The user's side of a chat with the scripted model. */
import type { ModelReply, ModelRequest } from "../probe/model";
import type { Editor } from "./editor";

/** Sends a message, to which the model gives these replies. Resolves to the requests that it got. */
export function say(
  editor: Editor,
  query: string,
  ...replies: ModelReply[]
): Promise<ModelRequest[]> {
  return editor.run(
    async (probe, { query, replies }) => {
      probe.replies = replies;
      probe.modelRequests = [];
      const modelSelector = { vendor: "probe" };
      await probe.vscode.lm.selectChatModels(modelSelector);
      await probe.vscode.commands.executeCommand("workbench.action.chat.open", {
        query,
        modelSelector,
        mode: "agent",
        blockOnResponse: true,
      });
      return probe.modelRequests;
    },
    { query, replies },
  );
}

/** Presses a button of the dialog that shows the text. */
export async function answer(editor: Editor, text: string, button: string): Promise<void> {
  await editor.see(".monaco-dialog-box", text);
  await editor.press(button);
}

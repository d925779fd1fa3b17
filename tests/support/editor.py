"""A pytest-lsp session with a real editor's capabilities. `‸` marks the cursor in a text."""

import asyncio
import re
from pathlib import Path

from lsprotocol import types

from skills_ls.text.paths import path_from_uri
from tests.support.doors import PATIENCE
from tests.support.trees import write

CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Editor:
    """It counts columns by its own means, so that it checks the server's."""

    def __init__(self, client, project, encoding):
        self.client, self.project = client, project
        self._codec, self._width = CODECS[encoding]

    async def open(self, marked, path=".agents/skills/pdf/SKILL.md"):
        self.text = marked.replace("‸", "")
        self.file = write(self.project, {path: self.text}) / path
        self.document = types.TextDocumentIdentifier(self.file.as_uri())
        self.cursor = self.position(marked.partition("‸")[0])
        self.client.diagnostics.pop(self.document.uri, None)
        item = types.TextDocumentItem(self.document.uri, "markdown", 1, self.text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        return await self.diagnostics()

    def type(self, text):
        """Replace the open file's text, without saving it."""
        self.text = text
        document = types.VersionedTextDocumentIdentifier(2, self.document.uri)
        change = types.TextDocumentContentChangeWholeDocument(text)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    def close(self):
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.document))

    async def diagnostics(self, when=lambda rules: True, file=None):
        uri = (file or self.file).as_uri()
        async with asyncio.timeout(PATIENCE):
            while True:
                found = self.client.diagnostics.get(uri)
                if found is not None and when([each.code for each in found]):
                    return found
                await self.client.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)

    async def command(self, operation, /, **given):
        params = types.ExecuteCommandParams(f"skillsLs.{operation}", [given])
        return await self.client.workspace_execute_command_async(params)

    async def run(self, command):
        """Run the command of a lens or a code action."""
        params = types.ExecuteCommandParams(command.command, command.arguments)
        return await self.client.workspace_execute_command_async(params)

    async def indexed(self):
        """A refused activation makes the server look at the disk at once."""
        await self.command("activate", name="no such skill")

    async def ask(self, method, **more):
        """A request about the open file, at the cursor if it takes a position."""
        kind = types.METHOD_TO_TYPES[f"textDocument/{method}"][2]
        if hasattr(kind, "position"):
            more["position"] = self.cursor
        params = kind(text_document=self.document, **more)
        return await self.client.protocol.send_request_async(f"textDocument/{method}", params)

    async def actions(self, only=None):
        """The code actions at the cursor, by title."""
        span, context = types.Range(self.cursor, self.cursor), types.CodeActionContext([], only)
        found = await self.ask("codeAction", range=span, context=context)
        return {action.title: action for action in found}

    def position(self, before):
        lines = re.split(r"\r\n|\r|\n", before)
        return types.Position(len(lines) - 1, len(lines[-1].encode(self._codec)) // self._width)

    def offset(self, text, position):
        start = [0, *(end.end() for end in re.finditer(r"\r\n|\r|\n", text))][position.line]
        units = text[start:].encode(self._codec)[: position.character * self._width]
        return start + len(units.decode(self._codec))

    def covered(self, span, text=None):
        text = text or self.text
        return text[self.offset(text, span.start) : self.offset(text, span.end)]

    def located(self, location):
        file = Path(path_from_uri(location.uri))
        text = file.read_bytes().decode("utf-8-sig")
        return file.relative_to(self.project).as_posix(), self.covered(location.range, text)

    def edited(self, text, edits):
        for edit in sorted(edits, key=lambda edit: edit.range.start, reverse=True):
            start, end = (self.offset(text, side) for side in (edit.range.start, edit.range.end))
            text = text[:start] + edit.new_text + text[end:]
        return text

    def apply(self, edit):
        """Make a workspace edit on disk."""
        for uri, edits in (edit.changes or {}).items():
            self._edit_file(uri, edits)
        for change in edit.document_changes or ():
            if isinstance(change, types.RenameFile):
                new = Path(path_from_uri(change.new_uri))
                new.parent.mkdir(parents=True, exist_ok=True)
                Path(path_from_uri(change.old_uri)).rename(new)
            elif isinstance(change, types.CreateFile):
                file = Path(path_from_uri(change.uri))
                write(file.parent, {file.name: ""})
            else:
                self._edit_file(change.text_document.uri, change.edits)

    def _edit_file(self, uri, edits):
        file = Path(path_from_uri(uri))
        file.write_bytes(self.edited(file.read_bytes().decode(), edits).encode())

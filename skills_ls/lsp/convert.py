"""Our offsets and records as LSP's."""

import os
from collections.abc import Iterator, Mapping, Sequence

from lsprotocol import types

from skills_ls.ide.files import Location
from skills_ls.lsp.client import Client, own_path
from skills_ls.rules.rule import Diagnostic
from skills_ls.text.edits import Edit, Move, NewFile, Span
from skills_ls.text.escape import printable
from skills_ls.text.lines import LineIndex
from skills_ls.text.paths import is_within
from skills_ls.text.words import composed
from skills_ls.workspace.editor_files import EditorFiles

_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "info": types.DiagnosticSeverity.Information,
    "hint": types.DiagnosticSeverity.Hint,
}
_TOP = types.Range(types.Position(0, 0), types.Position(0, 0))
_UNTOUCHED = 0
"""The version of a file that an editor has just read. One that holds changes refuses the edit."""

Change = types.TextDocumentEdit | types.CreateFile | types.RenameFile | types.DeleteFile


def to_offset(client: Client, lines: LineIndex, position: types.Position) -> int:
    return lines.offset(position.line, position.character, client.encoding)


def to_range(client: Client, lines: LineIndex, span: Span) -> types.Range:
    start, end = (types.Position(*lines.position(offset, client.encoding)) for offset in span)
    return types.Range(start, end)


def to_uri(client: Client, files: EditorFiles, path: str) -> str:
    opened = files.opened(path)
    return opened.uri if opened else client.uri(path)


def to_locations(
    client: Client, files: EditorFiles, locations: Sequence[Location]
) -> list[types.Location]:
    lines = {path: files.lines(path) for path in {path for path, span in locations if span.end}}
    return [
        types.Location(
            to_uri(client, files, path), to_range(client, lines[path], span) if span.end else _TOP
        )
        for path, span in locations
    ]


def to_diagnostic(
    client: Client, uri: str, lines: LineIndex, found: Diagnostic
) -> types.Diagnostic:
    related = [
        types.DiagnosticRelatedInformation(
            types.Location(
                client.uri(path) if path else uri, to_range(client, lines, span) if span else _TOP
            ),
            printable(message),
        )
        for message, span, path in found.finding.related
    ]
    can_relate = related and client.can("text_document.publish_diagnostics.related_information")
    return types.Diagnostic(
        range=to_range(client, lines, found.finding.span),
        message=printable(found.finding.message),
        severity=_SEVERITIES[found.severity],
        code=found.rule,
        source="skills-ls",
        related_information=related if can_relate else None,
    )


def to_workspace_edit(
    client: Client,
    files: EditorFiles,
    edits: Mapping[str, Sequence[Edit]],
    operations: Sequence[Move | NewFile] = (),
) -> types.WorkspaceEdit | None:
    """`edits` go by the paths before any move. None if the client cannot safely apply it all."""
    needs = {"rename" if isinstance(operation, Move) else "create" for operation in operations}
    if not all(map(client.can_edit_files, needs)):
        return None
    texts = {}
    for path in filter(edits.get, edits):
        lines = files.lines(path)
        texts[path] = [types.TextEdit(to_range(client, lines, s), text) for s, text in edits[path]]
    unseen = {path for path in texts if not (files.knows_all_open or files.opened(path))}
    takes_versions = client.can("workspace.workspace_edit.document_changes")
    if not (takes_versions or client.can_edit_files("rename") or operations):
        plain = {to_uri(client, files, path): texts[path] for path in texts}
        return None if unseen else types.WorkspaceEdit(plain)

    text_changes = []
    # Those that the editor may refuse come first, so that a refusal leaves the rest undone.
    for path in sorted(texts, key=lambda path: path not in unseen):
        opened = files.opened(path)
        version = opened.version if opened else _UNTOUCHED if path in unseen else None
        text_changes.append(_document_edit(to_uri(client, files, path), version, texts[path]))
    file_changes: list[Change] = []
    for operation in operations:
        if isinstance(operation, Move):
            file_changes += _renames(client, files, operation)
        else:
            file_changes.append(types.CreateFile(uri=(uri := client.uri(operation.path))))
            if operation.text:
                text_changes.append(
                    _document_edit(uri, None, [types.TextEdit(_TOP, operation.text)])
                )
    if "rename" in needs and not client.offers("movesFirst"):
        return types.WorkspaceEdit(document_changes=[*text_changes, *file_changes])
    # VS Code ties its undo history to a file's path, so only edits to the new paths can be undone.
    renames = [change for change in file_changes if isinstance(change, types.RenameFile)]
    after = (_after_renames(change, renames) for change in text_changes)
    return types.WorkspaceEdit(document_changes=[*file_changes, *after])


def _after_renames(
    change: types.TextDocumentEdit, renames: Sequence[types.RenameFile]
) -> types.TextDocumentEdit:
    path = own_path(change.text_document.uri) or ""
    for rename in renames:
        if (old := own_path(rename.old_uri)) and is_within(composed(path), composed(old)):
            depth = path.count(os.sep) - old.count(os.sep)
            below = change.text_document.uri.split("/")[-depth:] if depth else []
            moved = types.OptionalVersionedTextDocumentIdentifier(
                uri="/".join([rename.new_uri, *below])
            )
            return types.TextDocumentEdit(text_document=moved, edits=change.edits)
    return change


def _renames(client: Client, files: EditorFiles, move: Move) -> Iterator[Change]:
    old, new = (to_uri(client, files, path) for path in move)
    inside = files.open_below(move.old)
    # An editor that opened the skill through a link knows the folder by that path.
    for folder in (buffer.uri.rpartition("/")[0] for buffer in inside):
        if own_path(folder) == move.old and os.path.dirname(move.new) == os.path.dirname(move.old):
            old, new = folder, f"{folder.rpartition('/')[0]}/{new.rpartition('/')[2]}"
    yield types.RenameFile(old_uri=old, new_uri=new)
    if client.name == "helix":  # 25.07 moves a buffer only if its own file is named
        for uri in (buffer.uri for buffer in inside if buffer.uri.startswith(f"{old}/")):
            yield types.RenameFile(old_uri=uri, new_uri=new + uri[len(old) :])


def _document_edit(
    uri: str, version: int | None, edits: list[types.TextEdit]
) -> types.TextDocumentEdit:
    document = types.OptionalVersionedTextDocumentIdentifier(uri=uri, version=version)
    return types.TextDocumentEdit(text_document=document, edits=edits)

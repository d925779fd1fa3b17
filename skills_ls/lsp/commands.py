"""`workspace/executeCommand`: the shared operations, and what our lenses and fixes run."""

import codecs
import os
import stat
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from skills_ls.audit.auditor import Auditor
from skills_ls.audit.powers import LIMITS, NOTHING_LISTED
from skills_ls.audit.results import in_brief
from skills_ls.disk.files import explain, read_bytes, read_document, write_atomically
from skills_ls.disk.links import replace_with_link
from skills_ls.ide.hover import compatibility_rows
from skills_ls.lsp.managing import manage
from skills_ls.lsp.protocol import RequestFailed
from skills_ls.lsp.publisher import Publisher
from skills_ls.lsp.session import Session
from skills_ls.operations.compat import Compat
from skills_ls.operations.file_kind import KindOf
from skills_ls.operations.new_skill import CheckNewSkill
from skills_ls.operations.preview_page import PreviewPage
from skills_ls.operations.request import InvalidParams, Request
from skills_ls.operations.table import OPERATIONS
from skills_ls.rules.workspace.shadowed import link_for
from skills_ls.spec.limits import FILE_BYTES
from skills_ls.text.escape import printable
from skills_ls.text.paths import is_within
from skills_ls.workspace.buffers import Buffer
from skills_ls.workspace.checked_files import cost_of


async def execute(ls: Session, publisher: Publisher, params: types.ExecuteCommandParams) -> object:
    name = params.command.removeprefix("skillsLs.")
    given, *surplus = params.arguments or [None]
    try:
        if params.command not in COMMANDS:
            raise InvalidParams(f"there is no `command` {params.command}")
        if surplus:
            raise InvalidParams("`arguments` must hold at most one JSON object")
        if name in _ACTIONS:
            await _ACTIONS[name](ls, given)
            return None
        kind = _EDITORS_REQUESTS.get(name) or OPERATIONS[name].load()
        request = kind.from_json(given)
        if request.needs_library and not getattr(request, "location", None):
            await ls.caught_up()
        await ls.settled(request.needs_library)
        result = await ls.off_loop(partial(request.run, ls.skills), in_turn=request.changes_files)
    except InvalidParams as error:
        raise JsonRpcInvalidParams(printable(str(error))) from None
    if getattr(request, "publish", False):
        publisher.closed_files.report_everywhere(getattr(request, "own", False))
    return result


def _open_file(ls: Session, given: object) -> Buffer:
    location = Compat.from_json(given).location  # these commands take the same one key
    buffer = ls.files().buffer(os.fspath(location or ""))
    if buffer is None or not buffer.is_skill:
        raise InvalidParams("`location` must be a skill file that is open")
    return buffer


async def _show_compat(ls: Session, given: object) -> None:
    buffer = _open_file(ls, given)
    rows = compatibility_rows(ls.checked_skill(buffer))
    lines = (f"{title}: {verdict}{f' ({why})' if why else ''}" for title, verdict, why in rows)
    ls.say("\n".join(map(printable, lines)))


async def _show_cost(ls: Session, given: object) -> None:
    buffer = _open_file(ls, given)
    ls.say(
        f"{cost_of(ls.checked_skill(buffer))}. These are estimates; the catalog is in every prompt."
    )


async def _show_audit(ls: Session, given: object) -> None:
    buffer = _open_file(ls, given)
    audited = await ls.off_loop(partial(Auditor().audit, buffer.path))
    ls.say("\n".join([*(in_brief(audited) or [NOTHING_LISTED]), LIMITS]))


async def _show_preview(ls: Session, given: object) -> None:
    """For an editor with no window for it, the part that fits in a message."""
    buffer = _open_file(ls, given)
    await ls.settled()
    page = await ls.off_loop(partial(PreviewPage(location=buffer.path).run, ls.skills))
    ls.say(page["text"].partition("\n\n## When activated")[0])


async def _remove_byte_order_mark(ls: Session, given: object) -> None:
    buffer = _open_file(ls, given)
    try:
        if (data := read_bytes(buffer.path, FILE_BYTES)).startswith(codecs.BOM_UTF8):
            write_atomically(buffer.path, data.removeprefix(codecs.BOM_UTF8), must_keep_owner=True)
    except OSError as error:
        raise RequestFailed(f"The file cannot be rewritten: {explain(error)}.") from None


async def _make_executable(ls: Session, given: object) -> None:
    """For whoever may read it, as `chmod +x` does."""
    path = os.path.realpath(Compat.from_json(given).location or os.sep)
    resolvers = (file.resolver for file in map(ls.checked_file, ls.buffers.values()) if file)
    folders = (folder for each in resolvers for folder in (each.skill, each.plugin) if folder)
    if not (os.path.isfile(path) and any(is_within(path, folder) for folder in folders)):
        raise RequestFailed("Only a file of an open skill or plugin is made executable.")
    try:
        mode = stat.S_IMODE(os.stat(path).st_mode)
        os.chmod(path, mode | (mode & 0o444) >> 2)
    except OSError as error:
        raise RequestFailed(f"The file cannot be made executable: {explain(error)}.") from None


async def _link_copy(ls: Session, given: object) -> None:
    """The caller names only the copy. What it is linked to is worked out anew."""
    buffer = _open_file(ls, given)
    snapshot = await ls.caught_up()
    if (link := link_for(buffer.checked_skill(snapshot))) is None:
        raise RequestFailed("This skill is no copy of another in the project.")
    for opened in ls.files().open_below(link.copy):
        if opened.document.text.splitlines() != read_document(opened.path).text.splitlines():
            raise RequestFailed(f"Save {os.path.basename(opened.path)} first.")
    backups = os.path.join(ls.skills.environment.data_folder, "replaced")
    job = partial(replace_with_link, *link, snapshot.plan.folder_of(link.copy), backups)
    try:
        backup = await ls.off_loop(job)
    except OSError as error:
        raise RequestFailed(f"The copy cannot be linked: {explain(error)}.") from None
    ls.say(printable(f"The copy is now a link. Its files are kept in {backup}."))


# What lenses and fixes run.
_ACTIONS: Mapping[str, Callable[[Session, object], Awaitable[None]]] = {
    "showCompat": _show_compat,
    "showCost": _show_cost,
    "showAudit": _show_audit,
    "showPreview": _show_preview,
    "removeByteOrderMark": _remove_byte_order_mark,
    "makeExecutable": _make_executable,
    "linkCopy": _link_copy,
    "manage": manage,
}

# What only our own editor clients ask.
_EDITORS_REQUESTS: Mapping[str, type[Request[Any]]] = {
    "checkNewSkill": CheckNewSkill,
    "kindOf": KindOf,
    "previewPage": PreviewPage,
}

COMMANDS = tuple(f"skillsLs.{name}" for name in (*OPERATIONS, *_ACTIONS, *_EDITORS_REQUESTS))

"""`workspace/executeCommand`: the shared operations, and what our lenses and fixes run."""

import codecs
import os
from collections.abc import Callable, Mapping
from functools import partial

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from skills_ls.disk.files import explain, read_bytes, write_atomically
from skills_ls.ide.hover import compatibility_rows
from skills_ls.lsp.protocol import RequestFailed
from skills_ls.lsp.publisher import Publisher
from skills_ls.lsp.session import Session
from skills_ls.service.buffers import Buffer
from skills_ls.service.compat import Compat
from skills_ls.service.operations import OPERATIONS
from skills_ls.service.request import InvalidParams
from skills_ls.service.subjects import cost_of
from skills_ls.spec.limits import FILE_BYTES
from skills_ls.text.escape import printable


async def execute(ls: Session, publisher: Publisher, params: types.ExecuteCommandParams) -> object:
    name = params.command.removeprefix("skillsLs.")
    given, *surplus = params.arguments or [None]
    try:
        if name == params.command or not (name in OPERATIONS or name in _ON_OPEN_FILE):
            raise InvalidParams(f"there is no `command` {params.command}")
        if surplus:
            raise InvalidParams("`arguments` must hold at most one JSON object")
        if name in _ON_OPEN_FILE:
            return _ON_OPEN_FILE[name](ls, _open_file(ls, given))
        request = OPERATIONS[name].load().from_json(given)
        await ls.settled()
        result = await ls.off_loop(partial(request.run, ls.skills), slow=request.needs_library)
    except InvalidParams as error:
        raise JsonRpcInvalidParams(printable(str(error))) from None
    if getattr(request, "publish", False):
        publisher.check_workspace()
    return result


def _open_file(ls: Session, given: object) -> Buffer:
    location = Compat.from_json(given).location  # these commands take the same one key
    buffer = ls.files().buffer(os.fspath(location or ""))
    if buffer is None or not buffer.is_skill:
        raise InvalidParams("`location` must be a skill file that is open")
    return buffer


def _show_compat(ls: Session, buffer: Buffer) -> None:
    rows = compatibility_rows(ls.subject(buffer))
    lines = (f"{title}: {verdict}{f' ({why})' if why else ''}" for title, verdict, why in rows)
    ls.say("\n".join(map(printable, lines)))


def _show_cost(ls: Session, buffer: Buffer) -> None:
    ls.say(f"{cost_of(ls.subject(buffer))}. These are estimates; the catalog is in every prompt.")


def _remove_byte_order_mark(_: Session, buffer: Buffer) -> None:
    try:
        if (data := read_bytes(buffer.path, FILE_BYTES)).startswith(codecs.BOM_UTF8):
            write_atomically(buffer.path, data.removeprefix(codecs.BOM_UTF8), must_keep_owner=True)
    except OSError as error:
        raise RequestFailed(f"The file cannot be rewritten: {explain(error)}.") from None


_ON_OPEN_FILE: Mapping[str, Callable[[Session, Buffer], None]] = {
    "showCompat": _show_compat,
    "showCost": _show_cost,
    "removeByteOrderMark": _remove_byte_order_mark,
}

COMMANDS = tuple(f"skillsLs.{name}" for name in (*OPERATIONS, *_ON_OPEN_FILE))

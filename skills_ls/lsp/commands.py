"""`workspace/executeCommand`: the shared operations, and what our lenses and fixes run."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from skills_ls.lsp.publisher import Publisher
from skills_ls.lsp.session import Session
from skills_ls.operations.request import InvalidParams, Request
from skills_ls.operations.table import OPERATIONS
from skills_ls.text.escape import printable
from skills_ls.text.importing import defined_in

# What lenses and fixes run.
_ACTIONS: Mapping[str, str] = {
    "showCompat": "lens_commands.show_compat",
    "showCost": "lens_commands.show_cost",
    "showAudit": "lens_commands.show_audit",
    "showPreview": "lens_commands.show_preview",
    "removeByteOrderMark": "lens_commands.remove_byte_order_mark",
    "makeExecutable": "lens_commands.make_executable",
    "linkCopy": "lens_commands.link_copy",
    "manage": "managing.manage",
}

# What only our own editor clients ask.
_EDITORS_REQUESTS: Mapping[str, str] = {
    "checkNewSkill": "new_skill.CheckNewSkill",
    "kindOf": "file_kind.KindOf",
    "previewPage": "preview_page.PreviewPage",
}

COMMANDS = tuple(f"skillsLs.{name}" for name in (*OPERATIONS, *_ACTIONS, *_EDITORS_REQUESTS))


async def execute(ls: Session, publisher: Publisher, params: types.ExecuteCommandParams) -> object:
    name = params.command.removeprefix("skillsLs.")
    given, *surplus = params.arguments or [None]
    try:
        if params.command not in COMMANDS:
            raise InvalidParams(f"there is no `command` {params.command}")
        if surplus:
            raise InvalidParams("`arguments` must hold at most one JSON object")
        if name in _ACTIONS:
            await defined_in("lsp", _ACTIONS[name])(ls, given)
            return None
        where = _EDITORS_REQUESTS.get(name) or OPERATIONS[name].where
        request: Request[Any] = defined_in("operations", where).from_json(given)
        if request.needs_library and not getattr(request, "location", None):
            await ls.caught_up()
        await ls.settled(request.needs_library)
        result = await ls.off_loop(partial(request.run, ls.skills), in_turn=request.changes_files)
    except InvalidParams as error:
        raise JsonRpcInvalidParams(printable(str(error))) from None
    if getattr(request, "publish", False):
        publisher.closed_files.report_everywhere(getattr(request, "own", False))
    return result

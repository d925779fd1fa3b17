"""`workspace/executeCommand`: the shared operations, and what our lenses and fixes run."""

from collections.abc import Mapping
from functools import partial

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from skills_ls.lsp.loading import handler_named
from skills_ls.lsp.publisher import Publisher
from skills_ls.lsp.session import Session
from skills_ls.operations.request import InvalidParams
from skills_ls.operations.table import OPERATIONS, Operation
from skills_ls.text.escape import printable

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
_EDITORS_REQUESTS: Mapping[str, Operation] = {
    "checkNewSkill": Operation("new_skill.CheckNewSkill", "judge the name of a new skill"),
    "kindOf": Operation("file_kind.KindOf", "say what kind of file this is"),
    "previewPage": Operation("preview_page.PreviewPage", "write a skill's preview as a page"),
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
            await handler_named(_ACTIONS[name])(ls, given)
            return None
        operation = _EDITORS_REQUESTS.get(name) or OPERATIONS[name]
        request = operation.load().from_json(given)
        if request.needs_library and not getattr(request, "location", None):
            await ls.caught_up()
        await ls.settled(request.needs_library)
        result = await ls.off_loop(partial(request.run, ls.skills), in_turn=request.changes_files)
    except InvalidParams as error:
        raise JsonRpcInvalidParams(printable(str(error))) from None
    if getattr(request, "publish", False):
        publisher.closed_files.report_everywhere(getattr(request, "own", False))
    return result

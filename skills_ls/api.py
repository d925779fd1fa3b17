"""The operations, for a host in the same process. Results are the commands' JSON."""

import errno
import inspect
import os
from collections.abc import Callable, Mapping
from typing import Concatenate, ParamSpec

from skills_ls.disk.inputs import Inputs
from skills_ls.operations import activation, audit, compat, context, listing, trigger_tests
from skills_ls.operations.authorize import Authorize
from skills_ls.operations.preview import Preview
from skills_ls.operations.request import InvalidParams, Path, Request, Result_co
from skills_ls.operations.results import (
    ActivateResult,
    AuthorizeResult,
    CallResult,
    CatalogResult,
    CompatResult,
    InspectResult,
    ListResult,
    ResourceResult,
    SearchResult,
    ToolResult,
    ToolsResult,
)
from skills_ls.operations.search import Search
from skills_ls.operations.tools import Call, Tools
from skills_ls.workspace.state import Workspace

__all__ = [
    "ActivateResult",
    "AuthorizeResult",
    "CallResult",
    "CatalogResult",
    "CompatResult",
    "InspectResult",
    "InvalidParams",
    "ListResult",
    "ResourceResult",
    "SearchResult",
    "Skills",
    "ToolResult",
    "ToolsResult",
]

P = ParamSpec("P")


def _method(
    request: Callable[P, Request[Result_co]],
) -> Callable[Concatenate["Skills", P], Result_co]:
    """The method that takes a request's fields as its parameters, and runs it."""

    def method(self: "Skills", /, *args: P.args, **kwargs: P.kwargs) -> Result_co:
        made = request(*args, **kwargs)
        if made.needs_library:
            self._workspace.forget_survey()
        self._workspace.refresh()
        return made.run(self._workspace)

    receiver = inspect.Parameter("self", inspect.Parameter.POSITIONAL_OR_KEYWORD)
    parameters = [receiver, *inspect.signature(request).parameters.values()]
    method.__dict__["__signature__"] = inspect.Signature(parameters)
    method.__doc__ = request.__doc__
    return method


class Skills:
    """The skills of some workspace folders and of the user.

    Each call first catches up with the disk, so there is no thread and nothing to close.
    A malformed argument raises `InvalidParams`; a refused activation is a result.
    """

    def __init__(
        self, *folders: Path, trust: bool = False, settings: Mapping[str, object] | None = None
    ) -> None:
        for folder in folders:
            if not os.path.isdir(folder):
                raise NotADirectoryError(errno.ENOTDIR, "Not a folder", os.fspath(folder))
        real = tuple(os.path.realpath(folder) for folder in folders)
        self._workspace = Workspace(Inputs(real, (("settings", settings),), trust))

    list = _method(listing.List)
    catalog = _method(listing.Catalog)
    search = _method(Search)
    tools = _method(Tools)
    call = _method(Call)
    authorize = _method(Authorize)
    tool = _method(listing.Tool)
    activate = _method(activation.Activate)
    read_resource = _method(activation.ReadResource)
    inspect_context = _method(context.InspectContext)
    compat = _method(compat.Compat)
    preview = _method(Preview)
    audit = _method(audit.Audit)
    trigger_tests = _method(trigger_tests.TriggerTests)

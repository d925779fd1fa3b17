"""The operations, for a host in the same process. Results are the commands' JSON."""

import errno
import inspect
import os
import warnings
from collections.abc import Callable, Mapping
from typing import Any, Concatenate, ParamSpec, Unpack

from skills_ls.api.conversation import AsyncConversation, Conversation, Options
from skills_ls.disk.environment import Environment
from skills_ls.disk.inputs import Inputs
from skills_ls.index.snapshot import Status
from skills_ls.operations import (
    activation,
    audit,
    compat,
    context,
    listing,
    managing,
    status,
    trigger_tests,
)
from skills_ls.operations.authorize import Authorize
from skills_ls.operations.conversation.request import Converse
from skills_ls.operations.preview import Preview
from skills_ls.operations.request import Path, Request, Result_co
from skills_ls.operations.search import Search
from skills_ls.operations.tools import Call, Tools
from skills_ls.workspace.state import Workspace

P = ParamSpec("P")

_UNSERVED: Mapping[Status, str] = {
    "untrusted": "The folder's skills are not served, as it is not trusted. Pass trust=True.",
    "library": "The folder's skills are not served, as they lie outside the skill roots such as "
    '.agents/skills. Name their folder in the `paths` setting: settings={"paths": ["."]}.',
}


def _method(
    request: Callable[P, Request[Result_co]],
) -> Callable[Concatenate["Skills", P], Result_co]:
    """The method that takes a request's fields as its parameters, and runs it."""

    def method(self: "Skills", /, *args: P.args, **kwargs: P.kwargs) -> Result_co:
        return self._run(request(*args, **kwargs))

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
        self,
        *folders: Path,
        trust: bool = False,
        settings: Mapping[str, object] | None = None,
        home: bool = True,
    ) -> None:
        for folder in folders:
            if not os.path.isdir(folder):
                raise NotADirectoryError(errno.ENOTDIR, "Not a folder", os.fspath(folder))
        real = tuple(os.path.realpath(folder) for folder in folders)
        environment = Environment.current() if home else Environment.without_home()
        self._workspace = Workspace(Inputs(real, (("settings", settings),), trust), environment)

    def conversation(self, **options: Unpack[Options]) -> Conversation:
        """Starts one, or goes on from a saved `state`. Give the callbacks that your host has."""
        return Conversation(self._run, options)

    def async_conversation(self, **options: Unpack[Options]) -> AsyncConversation:
        """The same with awaitable methods and callbacks."""
        return AsyncConversation(self._run, options)

    def _run(self, request: Request[Result_co]) -> Result_co:
        if request.needs_library:
            self._workspace.forget_survey()
        if request.needs_every_skill:
            self._workspace.refresh()
        else:
            self._workspace.follow_settings()
        if isinstance(request, Tools | listing.Catalog | listing.Tool | Converse):
            self._warn_if_none_is_served(request)
        return request.run(self._workspace)

    def _warn_if_none_is_served(self, request: Request[Any]) -> None:
        """An empty catalog is no error, so the cause would go unseen."""
        if isinstance(request, Converse) and request.event != "start":
            return
        snapshot = self._workspace.snapshot
        statuses = {s.status for s in snapshot.skills if snapshot.plan.folder_of(s.identity)}
        if "active" in statuses:
            return
        for cause, advice in _UNSERVED.items():
            if cause in statuses:
                warnings.warn(advice, stacklevel=4)
                return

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
    status = _method(status.Status)
    link = _method(managing.Link)
    disable = _method(managing.Disable)
    enable = _method(managing.Enable)
    preview = _method(Preview)
    audit = _method(audit.Audit)
    trigger_tests = _method(trigger_tests.TriggerTests)

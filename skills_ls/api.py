"""The operations, for a host in the same process. Results are the commands' JSON."""

import errno
import os
from collections.abc import Mapping, Sequence

from skills_ls.disk.plan import Inputs
from skills_ls.runtime.access import Invoker
from skills_ls.runtime.catalog import Format, Via
from skills_ls.runtime.tool import Provider, Style
from skills_ls.service import activation, compat, listing
from skills_ls.service.params import InvalidParams
from skills_ls.service.results import (
    ActivateResult,
    CatalogResult,
    CompatResult,
    InspectResult,
    ListResult,
    ResourceResult,
    ToolResult,
)
from skills_ls.service.workspace import Workspace

__all__ = [
    "ActivateResult",
    "CatalogResult",
    "CompatResult",
    "InspectResult",
    "InvalidParams",
    "ListResult",
    "ResourceResult",
    "Skills",
    "ToolResult",
]

Path = str | os.PathLike[str]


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

    def list(self, *, folder: Path | None = None) -> ListResult:
        """Every skill, with its status."""
        return listing.list_skills(self._fresh(), _request(folder))

    def catalog(
        self,
        *,
        format: Format = "xml",
        via: Via = "tool",
        budget: int | None = None,
        folder: Path | None = None,
    ) -> CatalogResult:
        """The section for the system prompt."""
        request = _request(folder, format=format, via=via, budget=budget)
        return listing.catalog(self._fresh(), request)

    def tool(
        self,
        *,
        style: Style = "activate_skill",
        provider: Provider = "anthropic",
        budget: int | None = None,
        folder: Path | None = None,
    ) -> ToolResult:
        """The activation tool, with the catalog in its description."""
        request = _request(folder, style=style, provider=provider, budget=budget)
        return listing.tool(self._fresh(), request)

    def activate(
        self,
        name: str | None = None,
        arguments: str | None = None,
        *,
        input: str | None = None,
        invoked_by: Invoker | None = None,
        loaded: Sequence[str] = (),
        approved: str | None = None,
        folder: Path | None = None,
    ) -> ActivateResult:
        """A skill's payload. Take only `name` and `arguments` from a model."""
        request = _request(folder, name=name, arguments=arguments, input=input)
        request |= {"invokedBy": invoked_by, "loaded": loaded, "approved": approved}
        return activation.activate(self._fresh(), request)

    def read_resource(
        self,
        name: str,
        path: str,
        *,
        invoked_by: Invoker = "model",
        approved: str | None = None,
        folder: Path | None = None,
    ) -> ResourceResult:
        """One of a skill's bundled files."""
        request = _request(folder, name=name, path=path, invokedBy=invoked_by, approved=approved)
        return activation.read(self._fresh(), request)

    def inspect_context(
        self, messages: Sequence[object], *, folder: Path | None = None
    ) -> InspectResult:
        """Which messages hold skills, for a host about to compact them."""
        return activation.inspect_context(self._fresh(), _request(folder, messages=messages))

    def compat(self, location: Path | None = None, *, folder: Path | None = None) -> CompatResult:
        """What each assistant does with the skills at `location`, or with all."""
        return compat.compat(self._fresh(), _request(folder, location=_absolute(location)))

    def _fresh(self) -> Workspace:
        self._workspace.refresh()
        return self._workspace


def _request(folder: Path | None, **keys: object) -> dict[str, object]:
    return {"folder": _absolute(folder), **keys}


def _absolute(path: Path | None) -> str | None:
    if path is None or os.fspath(path).startswith("file:"):
        return None if path is None else os.fspath(path)
    return os.path.abspath(path)

"""What the editor can do, and how it spells the workspace's paths."""

import os
from typing import Any, get_args

from lsprotocol import types

from skills_ls.text.lines import Encoding
from skills_ls.text.paths import is_within, path_from_uri, path_to_uri


class Client:
    def __init__(self, params: types.InitializeParams, encoding: str | None) -> None:
        self.name = params.client_info.name if params.client_info else ""
        self.encoding: Encoding = next((e for e in get_args(Encoding) if e == encoding), "utf-16")
        self.capabilities = params.capabilities
        self.options: object = params.initialization_options
        self.folders: dict[str, str] = {}
        """Each workspace folder's real path, by the client's own path for it."""
        for folder in params.workspace_folders or ():
            self.add_folder(folder.uri)
        root = params.root_uri or (params.root_path and path_to_uri(params.root_path))
        if root and not params.workspace_folders:
            self.add_folder(root)

    def can(self, dotted: str) -> Any:
        """A capability such as `window.work_done_progress`; None if any step is absent."""
        value: Any = self.capabilities
        for step in dotted.split("."):
            value = getattr(value, step, None)
        return value

    def offers(self, feature: str) -> bool:
        """Whether it declares one of our own capabilities, under `experimental.skillsLs`."""
        experimental = self.capabilities.experimental
        ours = experimental.get("skillsLs") if isinstance(experimental, dict) else None
        return isinstance(ours, dict) and ours.get(feature) is True

    def can_edit_files(self, operation: str) -> bool:
        operations = self.can("workspace.workspace_edit.resource_operations") or ()
        return operation in operations

    def add_folder(self, uri: str) -> None:
        if path := path_from_uri(uri):
            self.folders[os.path.normpath(path)] = os.path.realpath(path)

    def remove_folder(self, uri: str) -> None:
        self.folders.pop(os.path.normpath(path_from_uri(uri) or ""), None)

    def uri(self, real: str) -> str:
        """Through the link, if that is how the editor opened the workspace."""
        for spelt, folder in self.folders.items():
            if is_within(real, folder):
                return path_to_uri(spelt + real[len(folder) :])
        return path_to_uri(real)


def own_path(uri: str) -> str | None:
    """The path of a URI, with the links above the file resolved."""
    if not (path := path_from_uri(uri)):
        return None
    folder, name = os.path.split(os.path.normpath(path))
    return os.path.join(os.path.realpath(folder), name)

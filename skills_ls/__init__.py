"""The language server for Agent Skills. Only what `__all__` names is public."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from skills_ls.api import (
        ActivateResult,
        AsyncConversation,
        AuthorizeResult,
        CallResult,
        CatalogResult,
        CompatResult,
        Conversation,
        Fork,
        InspectResult,
        InvalidParams,
        ListResult,
        Reply,
        ResourceResult,
        Script,
        SearchResult,
        Skills,
        ToolResult,
        ToolsResult,
    )

__version__ = "0.1.0"
__all__ = [
    "ActivateResult",
    "AsyncConversation",
    "AuthorizeResult",
    "CallResult",
    "CatalogResult",
    "CompatResult",
    "Conversation",
    "Fork",
    "InspectResult",
    "InvalidParams",
    "ListResult",
    "Reply",
    "ResourceResult",
    "Script",
    "SearchResult",
    "Skills",
    "ToolResult",
    "ToolsResult",
    "__version__",
]


def __getattr__(name: str) -> object:
    # Loaded on first use, so that the command line imports only what a command needs.
    if name in __all__:
        return getattr(import_module("skills_ls.api"), name)
    raise AttributeError(f"module 'skills_ls' has no attribute {name!r}")

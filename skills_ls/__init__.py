"""The language server for Agent Skills. Only what `__all__` names is public."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from skills_ls.api.conversation import AsyncConversation, Conversation, Fork, Script
    from skills_ls.api.skills import Skills
    from skills_ls.operations.request import InvalidParams
    from skills_ls.operations.results import (
        ActivateResult,
        AuthorizeResult,
        CallResult,
        CatalogResult,
        CompatResult,
        InspectResult,
        ListResult,
        Reply,
        ResourceResult,
        SearchResult,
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
_DEFINED_IN = ("operations.request", "operations.results", "api.conversation", "api.skills")


def __getattr__(name: str) -> object:
    # Loaded on first use, so that the command line imports only what a command needs.
    if name in __all__:
        modules = (import_module(f"skills_ls.{each}") for each in _DEFINED_IN)
        return next(getattr(module, name) for module in modules if hasattr(module, name))
    raise AttributeError(f"module 'skills_ls' has no attribute {name!r}")

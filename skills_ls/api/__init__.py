"""The door for a host in the same process. It holds no skill logic."""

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
]

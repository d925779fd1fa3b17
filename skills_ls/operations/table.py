"""The table of operations. It imports one only to use it, so that no door starts slowly."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from skills_ls.text.importing import defined_in

if TYPE_CHECKING:
    from skills_ls.operations.request import Request


class Operation(NamedTuple):
    where: str
    """Its request class, below `skills_ls.operations`."""
    summary: str

    def load(self) -> "type[Request[Any]]":
        request: type[Request[Any]] = defined_in("operations", self.where)
        return request


OPERATIONS: Mapping[str, Operation] = {
    "check": Operation("check.Check", "find, and fix, problems in skills"),
    "compat": Operation("compat.Compat", "show which assistants load each skill"),
    "status": Operation("status.Status", "show what each assistant makes of your skills"),
    "link": Operation("managing.Link", "make a skill reach more assistants"),
    "disable": Operation("managing.Disable", "switch a skill off in an assistant's settings"),
    "enable": Operation("managing.Enable", "switch it on again"),
    "preview": Operation("preview.Preview", "show what an assistant sends to its model"),
    "audit": Operation("audit.Audit", "list what each skill can do"),
    "triggerTests": Operation("trigger_tests.TriggerTests", "list the cases that eval would run"),
    "list": Operation("listing.List", "list every skill, with its status"),
    "catalog": Operation("listing.Catalog", "print the catalog for a prompt"),
    "search": Operation("search.Search", "find the skills that suit a request"),
    "conversation": Operation("conversation.request.Converse", "take one step of a conversation"),
    "tools": Operation("tools.Tools", "print the tools that give a model skills"),
    "call": Operation("tools.Call", "carry out a model's call of one of those tools"),
    "authorize": Operation("authorize.Authorize", "decide a tool call by a skill's rules"),
    "tool": Operation("listing.Tool", "print the activation tool's definition"),
    "activate": Operation("activation.Activate", "print a skill's activation payload"),
    "readResource": Operation("activation.ReadResource", "print one of a skill's bundled files"),
    "inspectContext": Operation("context.InspectContext", "find the skills in a conversation"),
}

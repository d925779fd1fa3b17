"""The one table of operations. Each takes a workspace and unchecked JSON, and returns JSON."""

from collections.abc import Callable, Mapping

from skills_ls.service import activation, checking, compat, listing
from skills_ls.service.workspace import Workspace

Operation = Callable[[Workspace, object], Mapping[str, object]]

OPERATIONS: Mapping[str, Operation] = {
    "list": listing.list_skills,
    "catalog": listing.catalog,
    "tool": listing.tool,
    "activate": activation.activate,
    "readResource": activation.read,
    "inspectContext": activation.inspect_context,
    "compat": compat.compat,
    "check": checking.check_workspace,
}

"""The tools of a conversation, and which skills they offer."""

import json

from skills_ls.index.snapshot import Snapshot
from skills_ls.operations.conversation.scripts import SCRIPT_TOOL
from skills_ls.operations.conversation.state import short_hash
from skills_ls.operations.conversation.step import Step
from skills_ls.operations.hosting import Reach
from skills_ls.operations.results import ToolsResult
from skills_ls.operations.tools import Tools
from skills_ls.runtime.approval import needs_approval
from skills_ls.runtime.catalog import entry_of, offered, render_entries
from skills_ls.runtime.path_gates import gated_out
from skills_ls.spec.limits import DESCRIPTION_LENGTH
from skills_ls.text.words import shorten

_MOST_ANNOUNCED = 20


def renew_tools(step: Step) -> ToolsResult:
    tools = _current_tools(step)
    step.state.tools, step.state.unannounced = _hash(tools), []
    return tools


def have_tools_changed(step: Step) -> bool:
    return _hash(_current_tools(step)) != step.state.tools


def unlisted(step: Step, snapshot: Snapshot) -> frozenset[str]:
    """The skills that are for other files, and those that this host could not get approved."""
    hidden = set[str]()
    if (called_for := step.state.called_for) is not None:
        hidden |= gated_out(snapshot, ()).difference(called_for)
    if not step.can("approval"):
        permission_of = snapshot.plan.settings.permissions.of
        hidden |= {s.name for s in offered(snapshot) if needs_approval(permission_of(s.name), s)}
    return frozenset(hidden)


def note_files(step: Step, files: Reach) -> None:
    """A skill that a file has called for stays within reach when that file is closed."""
    state, before = step.state, _listed(step)
    snapshot = files.served(step.workspace)
    nested = (root.path for root in snapshot.plan.roots if root.level < 0)
    state.roots = sorted({*state.roots, *nested})
    called_for = gated_out(snapshot, ()) - files.unlisted(snapshot)
    state.called_for = sorted(called_for.union(state.called_for or ()))
    state.unannounced = sorted({*state.unannounced, *(_listed(step) - before)})[:_MOST_ANNOUNCED]


def announcement(step: Step) -> str | None:
    """New skills are told in a message, as a change of the tools would cost the prompt cache."""
    names, step.state.unannounced = step.state.unannounced, []
    if not names or step.state.tools == _hash({"tools": []}):
        return None
    entries = [entry_of(skill) for skill in offered(step.served()) if skill.name in names]
    entries = [e._replace(description=shorten(e.description, DESCRIPTION_LENGTH)) for e in entries]
    listed = render_entries(entries, step.state.options.format, located=False)
    return f"For the files now open, activate_skill can also load these skills.\n\n{listed}"


def _listed(step: Step) -> set[str]:
    snapshot = step.served()
    return {skill.name for skill in offered(snapshot)} - unlisted(step, snapshot)


def _current_tools(step: Step) -> ToolsResult:
    options, snapshot = step.state.options, step.served()
    request = Tools(
        provider=options.provider,
        budget=options.budget,
        catalog_in=options.catalog_in,
        format=options.format,
    )
    more = [SCRIPT_TOOL] if step.can("script") else []
    return request.lasting(snapshot, unlisted(step, snapshot), more)


def _hash(tools: ToolsResult) -> str:
    return short_hash(json.dumps([tools["tools"], tools.get("system")]))

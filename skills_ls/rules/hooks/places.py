"""Where a file declares hooks and servers, and the folders that their commands can name."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from skills_ls.index.checked import CheckedFile, CheckedSkill
from skills_ls.rules.entries import parsed, shown
from skills_ls.rules.manifest.values import rewritten
from skills_ls.spec import shapes
from skills_ls.syntax.nodes import Entry, Mapping, Node, Scalar, Sequence, walk
from skills_ls.syntax.quoting import quoted
from skills_ls.syntax.shaped import node_at
from skills_ls.text.edits import Edit, Fix, Span


class Launch(NamedTuple):
    """A command line, or one argument, that a host runs for a hook or a server."""

    node: Scalar
    is_hook: bool
    is_shell: bool
    """A shell reads it. Otherwise it is one word."""


def hooks_field(file: CheckedFile) -> Entry | None:
    """The `hooks` in the frontmatter of a skill, a command or an agent."""
    frontmatter = isinstance(file, CheckedSkill) and "hooks" in file.fields and parsed(file)
    return frontmatter.get("hooks") if frontmatter else None


def event_maps(file: CheckedFile) -> list[Mapping]:
    """Each map from Claude Code's events to handlers."""
    if hooks := hooks_field(file):
        found = [hooks.value]
    else:
        found = [value.node for value in file.values if isinstance(value.shape, shapes.Events)]
    return [node for node in found if isinstance(node, Mapping)]


def launches(file: CheckedFile) -> Iterator[Launch]:
    for events in event_maps(file):
        for handler in walk(events):
            yield from _launches_of(handler, is_hook=True)
    if not (file.format and file.format.id.startswith("claude-")):
        return
    for value in file.values:
        if isinstance(value.shape, shapes.Object) and "args" in value.shape.keys:
            yield from _launches_of(value.node, is_hook=False)


def plugin_root(file: CheckedFile) -> str | None:
    """What `${CLAUDE_PLUGIN_ROOT}` stands for in the file; None outside a plugin."""
    if isinstance(file, CheckedSkill):
        plugins = (publication.plugin for publication in file.publications.values())
        return next((plugin.root for plugin in plugins if plugin.is_claudes), None)
    return file.root if file.format and file.format.role != "marketplace" else None


def hook_root(file: CheckedFile) -> str | None:
    """In the hook of a skill that has no plugin, that variable is the skill's own folder."""
    return plugin_root(file) or (os.path.dirname(file.path) if file.kind == "skill" else None)


def span_in(file: CheckedFile, node: Scalar, part: str) -> Span:
    """Where `part` of the node's value is written, or else the whole value."""
    start = file.document.text.find(part, *node.span)
    return Span(start, start + len(part)) if start >= 0 else node.span


def replacing(file: CheckedFile, node: Scalar, value: str) -> tuple[Fix, ...]:
    """No fix for a block or an alias, whose lines or other uses would be lost."""
    is_plain = node.style not in ("|", ">") and not node.anchor
    if not is_plain or file.document.text.startswith("*", node.span.start):
        return ()
    if file.kind == "manifest":
        return (rewritten(node, value),)
    return (Fix(f"Change to {shown(value, 80)}", (Edit(node.span, quoted(value)),)),)


def _launches_of(holder: Node, is_hook: bool) -> Iterator[Launch]:
    command, arguments = node_at(holder, "command"), node_at(holder, "args")
    if not isinstance(command, Scalar):
        return
    yield Launch(command, is_hook, is_shell=is_hook and arguments is None)
    if isinstance(arguments, Sequence):
        for word in arguments.items:
            if isinstance(word, Scalar):
                yield Launch(word, is_hook, is_shell=False)

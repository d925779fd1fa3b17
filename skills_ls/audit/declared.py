"""The powers that a skill or its plugin declares: tools, hooks, servers and load-time commands."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from skills_ls.assistants.claude_body import shell_directives
from skills_ls.audit.commands import facts_of_shell
from skills_ls.audit.powers import Fact, Kind, Power
from skills_ls.syntax.compose import compose
from skills_ls.syntax.document import Document
from skills_ls.syntax.nodes import Mapping
from skills_ls.syntax.placeholders import find_directives
from skills_ls.syntax.tool_lists import list_items
from skills_ls.syntax.values import to_json

# Any arguments to one of these are any command.
_RUNS_ANYTHING = (
    r"(?:\S*/)?(?:(?:ba|z|da)?sh|pwsh|python[\d.]*|node|deno|bun|ruby|perl|env|sudo|xargs|eval"
    r"|npx|bunx|uvx|uv(?: run)?)(?: -[ce])?"
)
_ANY_COMMAND = rf"(?:Bash|PowerShell)(?:\(\s*(?:(?:{_RUNS_ANYTHING})?[: ]?\*+\s*)?\))?"
_UNSPACED_DIRECTIVE = r"(?<=\S)!`([^`]+)`"
_PACKAGE_KEYS = ("formula", "package", "module")

Declared = tuple[Kind, str, str]
"""A kind, its detail, and the string to look for to find its line."""


def powers_of_skill_file(document: Document) -> Iterator[Power]:
    def line(offset: int) -> int:
        return document.lines.line_of(offset) + 1

    frontmatter = document.frontmatter
    readers: dict[str, Callable[[Any], Iterator[Declared]]]
    readers = {"hooks": hooks, "mcpservers": servers, "metadata": _requirements}
    # Entry by entry, as assistants differ on which of two equal keys counts.
    for entry in frontmatter.entries if frontmatter else ():
        key = entry.name.lower()
        if key == "allowed-tools" and frontmatter:
            for item in list_items(replace(frontmatter, entries=(entry,)), key):
                is_any = bool(re.fullmatch(_ANY_COMMAND, item.text))
                yield Power("tools", item.text, line(item.span.start), is_unrestricted=is_any)
        elif key in readers:
            yield from placed(readers[key](to_json(entry.value)), document, start=entry.span.start)
    if "!`" not in document.text and "```!" not in document.text:
        return
    # Code around a directive does not keep it from running.
    commands = {
        span.start: text for span, text in shell_directives(document.text, document.body_span)
    }
    commands |= {directive.span.start: directive.command for directive in find_directives(document)}
    for start, command in sorted(commands.items()):
        yield Power("shell-on-load", command, line(start))
    for found in re.compile(_UNSPACED_DIRECTIVE).finditer(document.text, *document.body_span):
        if document.body.code_at(found.start()) is None:
            yield Power("shell-on-load", found[1], line(found.start()))


def placed(declared: Iterator[Declared], document: Document, start: int = 0) -> Iterator[Power]:
    """Each at the line that spells it, with whatever its command does."""
    text, cursor = document.text, start
    for kind, detail, written in declared:
        first_line = written.strip().partition("\n")[0]
        spellings = (json.dumps(written, ensure_ascii=False), first_line, first_line[:20])
        places = (text.find(each, at) for each in spellings for at in (cursor, start))
        at = next((place for place in places if place >= 0), start)
        cursor = at + 1
        facts: list[Fact] = [(kind, detail)]
        if kind in ("hook", "mcp-server"):
            # "Stop: to https://…" posts to that address, so it is read as a fetch.
            facts += facts_of_shell(detail.partition(": ")[2].replace("to http", "curl http", 1))
        yield from (Power(*fact, document.lines.line_of(at) + 1) for fact in facts)


def hooks(value: Any, event: str = "") -> Iterator[Declared]:
    """Every handler, in any assistant's layout. Monitors and language servers have it too."""
    if isinstance(value, list):
        for item in value:
            yield from hooks(item, event)
    elif isinstance(value, dict):
        if action := _action(value):
            yield "hook", f"{event or value.get('name', 'hook')}: {action[0]}", action[1]
        for key, inner in value.items():
            yield from hooks(inner, event or ("" if key == "hooks" else str(key)))


def servers(value: Any) -> Iterator[Declared]:
    """`{name: server}`, with or without its wrapper."""
    if isinstance(value, list):
        for item in value:
            yield from servers(item)
    elif isinstance(value, dict):
        for name, server in value.items():
            if not isinstance(server, dict):
                continue
            if action := _action(server):
                yield "mcp-server", f"{name}: {action[0]}", action[1]
                yield from helper_commands(server)
            else:
                yield from servers(server)


def helper_commands(settings: dict[str, Any]) -> Iterator[Declared]:
    if isinstance(command := settings.get("headersHelper"), str):
        yield "hook", f"headersHelper: {command}", command


def _action(handler: dict[str, Any]) -> tuple[str, str] | None:
    """What a hook or a server does, and the string that says so."""
    for key in ("command", "bash", "powershell"):
        if isinstance(command := handler.get(key), str):
            arguments = handler.get("args")
            words = map(str, arguments) if isinstance(arguments, list) else ()
            return " ".join([command, *words]), command
    for key, verb in {"url": "to", "httpUrl": "to", "prompt": "asks", "tool": "calls"}.items():
        if isinstance(target := handler.get(key), str):
            return f"{verb} {target}", target
    return None


def _requirements(metadata: Any, key: str = "") -> Iterator[Declared]:
    """The packages that some assistants install for a skill, from `install` in `metadata`."""
    if isinstance(metadata, list):
        for item in metadata:
            yield from _requirements(item, key)
    elif isinstance(metadata, dict):
        for name, value in metadata.items():
            if key == "install" and name in _PACKAGE_KEYS and isinstance(value, str):
                yield "install", value, value
            yield from _requirements(value, name)


def powers_of_sidecar(document: Document) -> Iterator[Power]:
    """The MCP servers that `agents/openai.yaml` depends on."""
    root = compose(document.text, 0)
    match to_json(root) if isinstance(root, Mapping) else None:
        case {"dependencies": {"tools": list(tools)}}:
            named = [{tool.get("value", "mcp"): tool} for tool in tools if _is_server(tool)]
            yield from placed(servers(named), document)


def _is_server(tool: Any) -> bool:
    return isinstance(tool, dict) and isinstance(tool.get("value", ""), str)

"""The powers that a skill or its plugin declares: tools, hooks, servers and load-time commands."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from skills_ls.assistants.claude_body import shell_directives
from skills_ls.audit.commands import facts_of_shell
from skills_ls.audit.powers import UNKNOWN_HOST, Fact, Kind, Power
from skills_ls.audit.signs import hosts_in, secret_names_in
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


class Declared(NamedTuple):
    kind: Kind
    detail: str
    written: str
    """The string to look for to find its line."""
    command: str = ""
    """The shell line that it runs."""
    url: str = ""
    """The address that it contacts."""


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
    if "!" not in document.text:  # spares parsing the body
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
    for kind, detail, written, command, url in declared:
        first_line = written.strip().partition("\n")[0]
        spellings = (json.dumps(written, ensure_ascii=False), first_line, first_line[:20])
        places = (text.find(each, at) for each in spellings for at in (cursor, start))
        at = next((place for place in places if place >= 0), start)
        cursor = at + 1
        facts: list[Fact] = [(kind, detail), *facts_of_shell(command)]
        if url:
            facts += (("network", host) for host in hosts_in(url)[:1] or [UNKNOWN_HOST])
            facts += (("credentials", name) for name in secret_names_in(url))
        yield from (Power(*fact, document.lines.line_of(at) + 1) for fact in facts)


def hooks(value: Any, event: str = "") -> Iterator[Declared]:
    """Every handler, in any assistant's layout. Monitors and language servers have it too."""
    if isinstance(value, list):
        for item in value:
            yield from hooks(item, event)
    elif isinstance(value, dict):
        if hook := _handler("hook", event or value.get("name", "hook"), value):
            yield hook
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
            if declared := _handler("mcp-server", name, server):
                yield declared
                yield from helper_commands(server)
            else:
                yield from servers(server)


def helper_commands(settings: dict[str, Any]) -> Iterator[Declared]:
    if isinstance(command := settings.get("headersHelper"), str):
        yield Declared("hook", f"headersHelper: {command}", command, command)


def _handler(kind: Kind, name: str, handler: dict[str, Any]) -> Declared | None:
    """What a hook or a server does."""
    for key in ("command", "bash", "powershell"):
        if isinstance(program := handler.get(key), str):
            arguments = handler.get("args")
            words = map(str, arguments) if isinstance(arguments, list) else ()
            command = " ".join([program, *words])
            return Declared(kind, f"{name}: {command}", program, command=command)
    for key in ("url", "httpUrl"):
        if isinstance(url := handler.get(key), str):
            return Declared(kind, f"{name}: to {url}", url, url=url)
    for key, verb in {"prompt": "asks", "tool": "calls"}.items():
        if isinstance(target := handler.get(key), str):
            return Declared(kind, f"{name}: {verb} {target}", target)
    return None


def _requirements(metadata: Any, key: str = "") -> Iterator[Declared]:
    """The packages that some assistants install for a skill, from `install` in `metadata`."""
    if isinstance(metadata, list):
        for item in metadata:
            yield from _requirements(item, key)
    elif isinstance(metadata, dict):
        for name, value in metadata.items():
            if key == "install" and name in _PACKAGE_KEYS and isinstance(value, str):
                yield Declared("install", value, value)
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

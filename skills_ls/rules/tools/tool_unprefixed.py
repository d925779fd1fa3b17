import re
from collections.abc import Iterator

from skills_ls.index.checked import CheckedSkill
from skills_ls.index.kinds import PROMPTS
from skills_ls.index.plugins import Plugin, part_paths
from skills_ls.rules.entries import parsed, shown
from skills_ls.rules.examples import IN_PLUGIN, as_file, pdf_skill
from skills_ls.rules.rule import Example, Finding, Rule
from skills_ls.syntax.json_tree import JsonError
from skills_ls.syntax.nodes import Mapping
from skills_ls.syntax.shaped import node_at
from skills_ls.syntax.tool_lists import TOOL_KEYS, list_items
from skills_ls.text.edits import Edit, Fix, Span

_MCP = "mcp__"


def check(file: CheckedSkill) -> Iterator[Finding]:
    if _MCP not in file.document.text:
        return
    plugins = (publication.plugin for publication in file.publications.values())
    if not (plugin := next((each for each in plugins if each.is_claudes), None)):
        return
    prefix = f"plugin_{_in_a_tools_name(plugin.name)}_"
    for key in (key for key in TOOL_KEYS if key in file.fields):
        items = [item for item in list_items(parsed(file), key) if item.text.startswith(_MCP)]
        servers = [item.text.removeprefix(_MCP).partition("__")[0] for item in items]
        # With both spellings, the list also serves someone who has set the server up by hand.
        bare = {each for each in servers if prefix + each not in servers}
        if not bare:
            continue
        for server in sorted(bare.intersection(_servers_of(file, plugin))):
            own = [item for item, each in zip(items, servers, strict=True) if each == server]
            starts = [item.span.start + len(_MCP) for item in own]
            edits = tuple(Edit(Span(start, start), prefix) for start in starts)
            is_exact = all(item.span.of(file.document.text) == item.text for item in own)
            meant = shown(f"{_MCP}{prefix}{server}__", 100)
            message = f"The tools of the plugin's server {shown(server)} start with {meant}"
            fixes = (Fix(f"Change to {meant}", edits),) if is_exact else ()
            yield Finding(own[0].span, f"{message}, so this names none of them", fixes)


def _servers_of(file: CheckedSkill, plugin: Plugin) -> Iterator[str]:
    for path in (plugin.manifest, *part_paths([plugin], "mcpServers")):
        if isinstance(root := file.lookups.document(path).json, JsonError):
            continue
        # A file of its own may hold the servers at its top level.
        servers = node_at(root, "mcpServers") or (None if path == plugin.manifest else root)
        if isinstance(servers, Mapping):
            yield from (_in_a_tools_name(entry.name) for entry in servers.entries)


def _in_a_tools_name(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_-]", "_", name)


def _clerk(tool: str) -> Example:
    files = {**IN_PLUGIN, ".mcp.json": '{"mcpServers": {"files": {"command": "file-server"}}}\n'}
    return as_file("agents/clerk.md", pdf_skill(f"tools: {tool}", name="clerk"), files)


RULE = Rule(
    id="tool-unprefixed",
    severity="warning",
    doc="""A tool of the plugin's own MCP server is named without the plugin's prefix.

By Claude Code's manual, such a tool is `mcp__plugin_<plugin>_<server>__<tool>`. Under the shorter
name an agent does not get it, a skill does not pre-approve it, and a denial does not hold. A list
that has both spellings is left alone.""",
    check=check,
    bad=_clerk("mcp__files__find"),
    good=_clerk("mcp__plugin_forms_files__find"),
    fix="Adds the prefix",
    reads=PROMPTS,
)

"""All that a host needs to run a skill, rendered from its saved text."""

import re
from collections import abc
from typing import Any, NamedTuple

from skills_ls.index.bundle import Bundle
from skills_ls.index.snapshot import Skill
from skills_ls.runtime.substitution import substitute
from skills_ls.runtime.wrapper import defuse, whereabouts, wrap
from skills_ls.spec import limits
from skills_ls.syntax.document import Document
from skills_ls.syntax.nodes import Mapping
from skills_ls.syntax.placeholders import expand_variables, find_directives
from skills_ls.syntax.references import find_path_references
from skills_ls.syntax.tool_lists import Item, disallowed_tools, list_items
from skills_ls.syntax.values import to_json
from skills_ls.text.edits import Edit, Span
from skills_ls.text.escape import well_formed
from skills_ls.text.lines import LINE_END


class Payload(NamedTuple):
    body: str
    wrapper: str
    """The body in its tags, with the skill's folder and files."""
    digest: str
    trailer: str
    """Follows the wrapper, and holds the arguments that no placeholder took."""
    resources: list[str]
    allowed_tools: list[str]
    disallowed_tools: list[str]
    model: str | None
    effort: str | None
    hooks: Any
    shell_commands: list[str]
    """Before arguments go in."""
    filled_commands: dict[str, str]
    """Those of them that take an argument, and what each then becomes. Nothing is quoted."""
    agent: str | None
    """The subagent to run it in, for `context: fork`."""


def render(
    skill: Skill,
    document: Document,
    bundle: Bundle,
    *,
    arguments: str | None,
    project: str | None,
    scripts: str = "",
    outputs: abc.Mapping[str, str] | None = None,
) -> Payload:
    """`scripts` is a hash for the digest to cover. `outputs` are those of the shell commands."""
    frontmatter, directory = document.frontmatter, skill.placement.directory
    folders = {
        "{baseDir}": directory,
        "${CLAUDE_SKILL_DIR}": directory,
        "${CLAUDE_PROJECT_DIR}": project,
        "${CLAUDE_PLUGIN_ROOT}": skill.placement.root.plugin_root,
    }
    variables = {token: well_formed(folder) for token, folder in folders.items() if folder}
    names = [item.text for item in list_items(frontmatter, "arguments")]
    positional = bool(names or document.field("argument-hint"))
    commands = {
        directive.span: expand_variables(directive.command, variables)
        for directive in find_directives(document)
        if not directive.quoted
    }
    ran = [
        Edit(_span_in_body(document, span), outputs[command].rstrip("\r\n"))
        for span, command in commands.items()
        if outputs and command in outputs
    ]
    body, leftover = substitute(_body(document), variables, arguments, names, positional, ran)
    filled_commands = {}
    for command in commands.values():
        filled = substitute(command, {}, arguments, names, positional)
        takes_an_argument = arguments and filled.leftover != arguments
        if takes_an_argument:
            filled_commands[command] = filled.text
    resources, unlisted = _listed_resources(bundle, document)
    parts = [body, whereabouts(directory), scripts and f"Version of its scripts: {scripts}"]
    wrapper, digest = wrap(skill.name, skill.summary.source, parts, resources, unlisted)

    def tools(items: list[Item]) -> list[str]:
        return [expand_variables(item.text, variables) for item in items]

    hooks = frontmatter and frontmatter.get("hooks")
    model = document.field("model")
    is_forked = (document.field("context") or "").lower() == "fork"
    return Payload(
        body=body,
        wrapper=wrapper,
        digest=digest,
        trailer=f"\n\nARGUMENTS: {defuse(leftover)}" if leftover else "",
        resources=resources,
        allowed_tools=tools(list_items(frontmatter, "allowed-tools")),
        disallowed_tools=tools(disallowed_tools(frontmatter)),
        model=None if model == "inherit" else model,
        effort=document.field("effort"),
        hooks=to_json(hooks.value) if hooks and isinstance(hooks.value, Mapping) else None,
        shell_commands=list(commands.values()),
        filled_commands=filled_commands,
        agent=(document.field("agent") or "general-purpose") if is_forked else None,
    )


def _body(document: Document) -> str:
    """With LF line ends, so that a Windows checkout gives the same text."""
    body = LINE_END.sub("\n", document.body_span.of(document.text)).rstrip()
    blank = len(body) - len(body.lstrip())
    return body[body.rfind("\n", 0, blank) + 1 :]


def _span_in_body(document: Document, span: Span) -> Span:
    """Where a span of the file lies in `_body`, less the line end that a fenced block ends with."""
    before = LINE_END.sub("\n", document.text[document.body_span.start : span.start])
    blank = len(before) - len(before.lstrip())
    start = len(before) - (before.rfind("\n", 0, blank) + 1)
    return Span(start, start + len(LINE_END.sub("\n", span.of(document.text).rstrip())))


def _listed_resources(bundle: Bundle, document: Document) -> tuple[list[str], str]:
    """The files to list, and how many are left out. Mentioned ones are kept, even if hidden."""
    files = [path for path in bundle.files if path not in bundle.leaving]
    hidden = {path for path in files if "/." in f"/{path}"}
    mentioned = set[str | None]()
    if hidden or len(files) > limits.LISTED_RESOURCES:
        words = re.findall(r"[\w./@+-]++", document.body_span.of(document.text), re.ASCII)
        mentioned.update(
            bundle.find(word.removeprefix("./").strip("/").rstrip(".")) for word in words
        )
        mentioned.update(bundle.find(found.path) for found in find_path_references(document))
    files = [path for path in files if path in mentioned or path not in hidden]
    files.sort(key=lambda path: (path not in mentioned, path.count("/")))
    left_out = max(len(files) - limits.LISTED_RESOURCES, 0)
    listed = sorted(map(well_formed, files[: limits.LISTED_RESOURCES]))
    if not left_out:
        return listed, ""
    return listed, str(left_out) if bundle.complete else f"at least {left_out}"

import os
import re
from collections.abc import Iterator
from dataclasses import replace

from skills_ls.index.checked import CheckedFile, CheckedSkill
from skills_ls.index.kinds import PROMPTS
from skills_ls.index.resolver import Resolver, claude_project
from skills_ls.rules.body.repeats import also_at
from skills_ls.rules.bundle.context import context_of
from skills_ls.rules.entries import parsed, shown
from skills_ls.rules.examples import stop_hook
from skills_ls.rules.hooks.places import hook_root, launches, plugin_root
from skills_ls.rules.rule import Finding, Rule
from skills_ls.syntax.references import find_rooted_files
from skills_ls.syntax.tool_lists import list_items
from skills_ls.text.edits import Span
from skills_ls.text.paths import is_within

_MADE_LATER = re.compile(
    r"(?:^|/)(?:node_modules|dist|build|target|out|\.?venv)/|\.(?:log|jsonl?|db)$"
)
_TEACHES_PLUGINS = r"plugin\.json|hooks\.json|\.mcp\.json|mcpServers"
_IN_TOOL_RULE = re.compile(r"[ (](?:\./)?(?P<path>scripts/[\w./-]*\w\.\w{1,5})(?![\w/*-])")


def check(file: CheckedFile) -> Iterator[Finding]:
    plugin = plugin_root(file)
    for launch in launches(file):
        resolver = replace(file.resolver, plugin=hook_root(file), skill=None, projects=())
        if not plugin and file.kind != "manifest" and (project := _project_of(file)):
            resolver = replace(resolver, projects=(project,))
        # A command that tests for its script, or writes a file, expects it to be missing.
        if not re.search(r"\[ |\btest |\|\||>", launch.node.value):
            yield from _missing(file, launch.node.span, resolver)
    if not isinstance(file, CheckedSkill) or not file.fields:
        return
    for item in list_items(parsed(file), "allowed-tools"):
        if item.tool == "Bash":
            yield from _missing(file, item.span, replace(file.resolver, plugin=plugin, projects=()))
            yield from _missing_script(file, item.span)
    if plugin and "${CLAUDE_PLUGIN_ROOT" in file.document.text:
        yield from _missing_in_body(file, plugin)


def _missing(file: CheckedFile, span: Span, resolver: Resolver) -> Iterator[Finding]:
    """`resolver` has only the folders whose variables are set in that place."""
    for found in find_rooted_files(file.document.text, span):
        is_set = found.origin != "plugin" or (
            resolver.plugin is not None and found.variable == "CLAUDE_PLUGIN_ROOT"
        )
        target = resolver.resolve(found) if is_set and not _MADE_LATER.search(found.path) else None
        if target and target.state != "found" and is_within(target.path, target.base):
            holder = "skill" if target.base == file.resolver.skill else target.origin
            yield Finding(found.span, f"The {holder} has no {shown(found.path, 120)}")


def _missing_script(skill: CheckedSkill, span: Span) -> Iterator[Finding]:
    """A skill with scripts of its own means those."""
    for found in _IN_TOOL_RULE.finditer(skill.document.text, *span):
        path, bundle = found["path"], skill.bundle
        is_own = bundle.find("scripts") and bundle.knows(path) and not skill.project_has(path)
        if is_own and not bundle.find(path):
            yield Finding(Span(*found.span("path")), f"The skill has no {shown(path, 120)}")


def _missing_in_body(skill: CheckedSkill, plugin: str) -> Iterator[Finding]:
    """Each path once. A guide to writing plugins is full of imagined ones."""
    document = skill.document
    if re.search(_TEACHES_PLUGINS, document.body_span.of(document.text)):
        return
    by_path: dict[str, list[Finding]] = {}
    resolver = replace(skill.resolver, plugin=plugin, skill=None, projects=())
    for finding in _missing(skill, document.body_span, resolver):
        context = context_of(document, finding.span)
        if not (context.is_example or context.is_output or context.is_optional):
            by_path.setdefault(finding.span.of(document.text), []).append(finding)
    for first, *others in by_path.values():
        yield first._replace(related=also_at(document, [each.span for each in (first, *others)]))


def _project_of(file: CheckedFile) -> str | None:
    """The folder that holds the file's `.claude`, unless that is the user's home."""
    if (project := claude_project(file.path)) is None:
        return None
    root = os.path.join(project, ".claude", "skills")
    return None if root == file.lookups.user_path(".claude/skills") else project


RULE = Rule(
    id="path-not-found",
    severity="warning",
    doc="""A hook, a server, a tool rule or a plugin's prompt names a file that is not there.

The hook or the server fails when it starts, and the tool rule approves nothing. Checked are paths
after `${CLAUDE_PLUGIN_ROOT}` and the other folder variables. What a build makes, such as `dist/`,
is left alone.""",
    check=check,
    bad=stop_hook('sh "${CLAUDE_PLUGIN_ROOT}/hooks/sing.sh"'),
    good=stop_hook('sh "${CLAUDE_PLUGIN_ROOT}/hooks/sign.sh"'),
    reads=(*PROMPTS, "manifest"),
)

import os
import re
from collections.abc import Iterator
from dataclasses import replace

from skills_ls.index.checked import CheckedFile, CheckedSkill
from skills_ls.index.kinds import PROMPTS
from skills_ls.index.resolver import Resolver, claude_project
from skills_ls.rules.body.repeats import also_at
from skills_ls.rules.bundle.context import context_of
from skills_ls.rules.bundle.in_plugin import PLUGIN_ROOT, in_plugin
from skills_ls.rules.bundle.near_files import file_meant
from skills_ls.rules.bundle.paths import redirect, shown_path
from skills_ls.rules.entries import parsed
from skills_ls.rules.examples import stop_hook
from skills_ls.rules.hooks.places import hook_root, launches, plugin_root
from skills_ls.rules.rule import Finding, Rule
from skills_ls.syntax.document import Document, parse
from skills_ls.syntax.references import PathReference, find_rooted_files
from skills_ls.syntax.tool_lists import list_items
from skills_ls.text.edits import Fix, Span, apply_edits
from skills_ls.text.paths import is_within

_MADE_LATER = re.compile(
    r"(?:^|/)(?:node_modules|dist|build|target|out|\.?venv)/|\.(?:log|jsonl?|db)$"
)
_TEACHES_PLUGINS = r"plugin\.json|hooks\.json|\.mcp\.json|mcpServers"
_IN_TOOL_RULE = re.compile(
    r"[ (](?P<written>(?:\./)?(?P<path>scripts/[\w./-]*\w\.\w{1,5}))(?![\w/*-])"
)
_PLAIN_PATH = re.compile(r"[\w./-]+")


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
        if not target or target.state == "found" or not is_within(target.path, target.base):
            continue
        if found.is_prefixed and isinstance(file, CheckedSkill):
            yield _not_in_skill(file, found)
        else:
            holder = "skill" if target.base == file.resolver.skill else target.origin
            yield Finding(found.span, f"The {holder} has no {shown_path(found.path)}")


def _missing_script(skill: CheckedSkill, span: Span) -> Iterator[Finding]:
    """A skill with scripts of its own means those, and one that runs its plugin's means that."""
    for found in _IN_TOOL_RULE.finditer(skill.document.text, *span):
        path, bundle = found["path"], skill.bundle
        if bundle.find(path) or not bundle.knows(path):
            continue
        is_own = bundle.find("scripts") and not skill.project_has(path)
        if is_own or _is_run_from_plugin(skill, path):
            finding = _not_in_skill(skill, PathReference(Span(*found.span("written")), path))
            yield finding._replace(span=Span(*found.span("path")))


def _is_run_from_plugin(skill: CheckedSkill, path: str) -> bool:
    """Whether the body gives the script a path that no tool rule has."""
    document, rooted = skill.document, f"{PLUGIN_ROOT}/{path}"
    is_in_body_alone = document.text.find(rooted) >= document.body_span.start
    return is_in_body_alone and skill.resolver.find("plugin", path) is not None


def _not_in_skill(skill: CheckedSkill, reference: PathReference) -> Finding:
    """With the fix that the body gets, so that the rule goes on matching the command."""
    finding = in_plugin(skill, [reference]) or _with_file_meant(skill, reference)
    kept = (fix for fix in finding.fixes if _keeps_yaml(skill.document, fix))
    return finding._replace(fixes=tuple(kept))


def _with_file_meant(skill: CheckedSkill, reference: PathReference) -> Finding:
    message = f"The skill has no {shown_path(reference.path)}"
    near = skill.bundle.find_any_case(reference.path) or file_meant(reference.path, skill.bundle)
    if not (near and _PLAIN_PATH.fullmatch(near)):
        return Finding(reference.span, message)
    fix = Fix(f"Change to {shown_path(near)}", redirect(skill.document, [reference], near))
    return Finding(reference.span, f"{message}; did you mean {shown_path(near)}?", (fix,))


def _keeps_yaml(document: Document, fix: Fix) -> bool:
    """In a list in brackets, the braces of a variable would need quotes."""
    old, new = document.frontmatter, parse(apply_edits(document.text, fix.edits)).frontmatter
    return bool(old and new and not new.error and len(new.repairs) <= len(old.repairs))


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
    fix="In a tool rule, points to the file that was moved, mistyped or lies in the plugin",
    reads=(*PROMPTS, "manifest"),
)

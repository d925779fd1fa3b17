import os
import re
from collections.abc import Iterator

from skills_ls.index.checked import CheckedFile, CheckedSkill
from skills_ls.index.kinds import PROMPTS
from skills_ls.rules.body.repeats import also_at
from skills_ls.rules.bundle.context import context_of
from skills_ls.rules.entries import parsed, shown
from skills_ls.rules.examples import stop_hook
from skills_ls.rules.hooks.places import hook_root, launches, plugin_root
from skills_ls.rules.rule import Finding, Rule
from skills_ls.syntax.tool_lists import list_items
from skills_ls.text.edits import Span
from skills_ls.text.paths import is_within

_ROOTED = re.compile(
    r"(?:\$\{(?P<braced>CLAUDE_[A-Z_]+)\}|\$(?P<bare>CLAUDE_[A-Z_]+)|\{(?P<base>baseDir)\})"
    r"\"?/(?P<path>[\w./@+-]*\w\.[A-Za-z]\w{0,5})(?![\w/${<*-]|\.\w)"
)
_MADE_LATER = re.compile(
    r"(?:^|/)(?:node_modules|dist|build|target|out|\.?venv)/|\.(?:log|jsonl?|db)$"
)
_TEACHES_PLUGINS = r"plugin\.json|hooks\.json|\.mcp\.json|mcpServers"
_IN_TOOL_RULE = re.compile(r"[ (](?:\./)?(?P<path>scripts/[\w./-]*\w\.\w{1,5})(?![\w/*-])")


def check(file: CheckedFile) -> Iterator[Finding]:
    plugin = plugin_root(file)
    for launch in launches(file):
        folders = {"CLAUDE_PLUGIN_ROOT": hook_root(file)}
        if not plugin and file.kind != "manifest":
            folders["CLAUDE_PROJECT_DIR"] = _project_of(file)
        # A command that tests for its script, or writes a file, expects it to be missing.
        if not re.search(r"\[ |\btest |\|\||>", launch.node.value):
            yield from _missing(file, launch.node.span, folders)
    if not isinstance(file, CheckedSkill) or not file.fields:
        return
    folders = {"CLAUDE_PLUGIN_ROOT": plugin}
    if file.kind == "skill":
        folders |= dict.fromkeys(("CLAUDE_SKILL_DIR", "baseDir"), file.placement.directory)
    for item in list_items(parsed(file), "allowed-tools"):
        if item.tool == "Bash":
            yield from _missing(file, item.span, folders)
            yield from _missing_script(file, item.span)
    if plugin and "${CLAUDE_PLUGIN_ROOT}" in file.document.text:
        yield from _missing_in_body(file, plugin)


def _missing(file: CheckedFile, span: Span, folders: dict[str, str | None]) -> Iterator[Finding]:
    for found in _ROOTED.finditer(file.document.text, *span):
        variable, path = found["braced"] or found["bare"] or found["base"], found["path"]
        if (folder := folders.get(variable)) and not _MADE_LATER.search(path):
            whole = os.path.normpath(os.path.join(folder, path))
            if is_within(whole, folder) and not file.lookups.exists(whole):
                holder = "project" if "PROJECT" in variable else "plugin"
                is_own = file.kind == "skill" and folder == os.path.dirname(file.path)
                holder = "skill" if is_own else holder
                yield Finding(Span(*found.span("path")), f"The {holder} has no {shown(path, 120)}")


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
    for finding in _missing(skill, document.body_span, {"CLAUDE_PLUGIN_ROOT": plugin}):
        context = context_of(document, finding.span)
        if not (context.is_example or context.is_output or context.is_optional):
            by_path.setdefault(finding.span.of(document.text), []).append(finding)
    for first, *others in by_path.values():
        yield first._replace(related=also_at(document, [each.span for each in (first, *others)]))


def _project_of(file: CheckedFile) -> str | None:
    """The folder that holds the file's `.claude`, unless that is the user's home."""
    project, found, _ = file.path.rpartition(f"{os.sep}.claude{os.sep}")
    root = os.path.join(project, ".claude", "skills")
    is_users = root == file.lookups.user_path(".claude/skills")
    return project if found and not is_users else None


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

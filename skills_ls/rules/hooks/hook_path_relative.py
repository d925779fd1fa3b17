import os
import re
from collections.abc import Iterator
from dataclasses import replace

from skills_ls.index.checked import CheckedFile, CheckedSkill
from skills_ls.index.kinds import PROMPTS
from skills_ls.rules.entries import shown
from skills_ls.rules.examples import stop_hook
from skills_ls.rules.hooks.places import (
    Launch,
    hook_root,
    launches,
    plugin_root,
    replacing,
    span_in,
)
from skills_ls.rules.rule import Finding, Rule
from skills_ls.syntax.shell import parse_shell
from skills_ls.text.edits import Span
from skills_ls.text.paths import is_within, relative

_RUNNERS = re.compile(r"(?:ba|z)?sh|python[\d.]*|node|bun|deno|ruby|perl|pwsh|uv|source|\.|run")


def check(file: CheckedFile) -> Iterator[Finding]:
    if (root := hook_root(file)) is None:
        return
    for launch in launches(file):
        if not (launch.is_hook and launch.is_shell):
            continue
        for written, span in _scripts(launch):
            if path := _bundled_script(file, root, written):
                value = launch.node.value
                mended = f'{value[: span.start]}"${{CLAUDE_PLUGIN_ROOT}}/{path}"{value[span.end :]}'
                yield Finding(
                    span_in(file, launch.node, written),
                    f"A hook runs in the user's project, which has no {shown(written, 80)}",
                    replacing(file, launch.node, mended),
                )


def _scripts(launch: Launch) -> Iterator[tuple[str, Span]]:
    """The files that the command runs by a relative path, up to any change of folder."""
    for command in parse_shell(launch.node.value).commands:
        if command.program in ("cd", "pushd"):
            return
        words = (w for w in command.words if not _RUNNERS.fullmatch(w.text) and w.text[:1] != "-")
        if not (script := next(words, None)):
            continue
        is_on_path = script is command.words[0] and "/" not in script.text
        if script.is_literal and not is_on_path and not os.path.isabs(script.text):
            yield script.text, script.span


def _bundled_script(file: CheckedFile, root: str, written: str) -> str | None:
    """Its path from `root`, if the plugin or the skill has it."""
    if isinstance(file, CheckedSkill) and not plugin_root(file) and file.project_has(written):
        return None
    resolver = replace(file.resolver, plugin=root)
    for target in resolver.find("plugin", written), resolver.find("file", written):
        if target and is_within(target.path, root) and not file.lookups.is_folder(target.path):
            return relative(target.path, root)
    return None


RULE = Rule(
    id="hook-path-relative",
    severity="warning",
    doc="""A hook names its own script by a relative path.

Claude Code 2.1.358 runs a hook in the user's project, where the script is not. In a hook,
`${CLAUDE_PLUGIN_ROOT}` is the plugin's folder or, for a skill without a plugin, the skill's.""",
    check=check,
    bad=stop_hook("sh ./hooks/sign.sh"),
    good=stop_hook('sh "${CLAUDE_PLUGIN_ROOT}/hooks/sign.sh"'),
    fix="Starts the path at `${CLAUDE_PLUGIN_ROOT}`",
    reads=(*PROMPTS, "manifest"),
)

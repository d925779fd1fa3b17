import os
import re
from collections.abc import Iterator
from dataclasses import replace

from skills_ls.index.checked import CheckedFile
from skills_ls.index.kinds import PROMPTS
from skills_ls.rules.entries import shown
from skills_ls.rules.hooks.places import hook_root, launches, span_in
from skills_ls.rules.rule import Finding, Rule
from skills_ls.syntax.references import PathReference, find_rooted_paths
from skills_ls.text.edits import Fix, MakeExecutable
from skills_ls.text.paths import is_within


def check(file: CheckedFile) -> Iterator[Finding]:
    if os.name != "posix":
        return
    for launch in launches(file):
        program, root = _program(launch.node.value), hook_root(file)
        if not (program and root and launch.is_shell):
            continue
        path = _real_path_within(file, root, program.path)
        if not (path and (text := file.lookups.text(path))):
            continue
        span, name = span_in(file, launch.node, program.path), shown(program.path, 120)
        if not file.lookups.is_executable(path):
            fix = Fix(f"Make {name} executable", files=(MakeExecutable(path),))
            yield Finding(span, f"{name} is run directly, but lacks the execute bit", (fix,))
        elif re.match(r"#!.*\r\n", text):
            yield Finding(span, f"The `#!` line of {name} ends in CRLF, so it cannot start")


def _real_path_within(file: CheckedFile, root: str, written: str) -> str | None:
    """None if the file is missing, or lies outside the plugin once links are followed."""
    if not (target := replace(file.resolver, plugin=root).find("plugin", written)):
        return None
    path = file.lookups.real_path(target.path)
    return path if is_within(path, file.lookups.real_path(root)) else None


def _program(command: str) -> PathReference | None:
    """The plugin's file that is the command's whole first word."""
    first = next(find_rooted_paths(command), None)
    if first is None or first.variable != "CLAUDE_PLUGIN_ROOT":
        return None
    before, after = command[: first.span.start], command[first.span.end :]
    is_first_word = re.fullmatch(r'"?\$\S*', before) and re.match(r'"|\s|\Z', after)
    return first if is_first_word else None


RULE = Rule(
    id="hook-script-broken",
    severity="warning",
    doc="""A hook runs a script of its plugin directly, and the system cannot start that script.

It lacks the execute bit, or its `#!` line ends in CRLF. Set the bit with `chmod +x` and commit it,
and end the lines with LF. Nothing is reported on Windows, whose checkouts show neither.""",
    check=check,
    bad=None,
    good=None,
    fix="Sets the bit, in an editor",
    reads=(*PROMPTS, "manifest"),
)

import re
from collections.abc import Iterator

from skills_ls.index.checked import CheckedFile
from skills_ls.rules.entries import shown
from skills_ls.rules.rule import Finding, Rule
from skills_ls.text.edits import Span
from skills_ls.text.paths import relative
from skills_ls.text.words import composed

_FORBIDDEN = re.compile(r'[<>:"|?*\\\x00-\x1f]')
_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com[1-9]|lpt[1-9])(?:\..*)?")
_LONGEST_PATH = 259
_PLUGIN_CACHE = "C:/Users/username/.claude/plugins/cache/"
_COMMIT = "0123456789ab"
"""Stands for the version of a plugin that has none."""


def check(file: CheckedFile) -> Iterator[Finding]:
    yield from _too_long(file)
    if file.owner is None:  # a command or an agent, below the folder that holds its kind
        for name in relative(file.path, file.root).split("/"):
            yield from _on_windows(name)
        return
    bundle, steps = file.lookups.bundle(file.owner), file.own_path.split("/")
    for length, name in enumerate(steps, 1):
        path = "/".join(steps[:length])
        findings = list(_on_windows(name))
        if twin := bundle.twins.get(path):
            how = "Unicode form" if composed(twin) == composed(path) else "letter case"
            message = f"{shown(path, 80)} differs from {shown(twin, 80)} only in {how}"
            findings.append(
                Finding(Span(0, 0), f"{message}, so a checkout on macOS keeps only one")
            )
        # A folder's name is reported once, on the first file in it. An unsaved file is not listed.
        within = (each for each in bundle.files if f"{each}/".startswith(f"{path}/"))
        if findings and next(within, file.own_path) == file.own_path:
            yield from findings


def _too_long(file: CheckedFile) -> Iterator[Finding]:
    if not file.plugins:
        return
    plugin = file.plugins[0]
    installed = f"{plugin.marketplace or plugin.name}/{plugin.name}/{plugin.version or _COMMIT}/"
    length = len(_PLUGIN_CACHE + installed + relative(file.path, plugin.root))
    if length > _LONGEST_PATH:
        message = f"Installed on Windows, this path has about {length} characters"
        yield Finding(Span(0, 0), f"{message}, and {_LONGEST_PATH} is the most")


def _on_windows(name: str) -> Iterator[Finding]:
    if sign := _FORBIDDEN.search(name):
        fault = f"holds {shown(sign[0] if sign[0].isprintable() else ascii(sign[0])[1:-1])}"
    elif device := _DEVICE.fullmatch(name):
        fault = f"is that of the device `{device[1].upper()}`"
    elif name.endswith((".", " ")) and name != ".":
        fault = "ends with a dot or a space"
    else:
        return
    message = f"Windows cannot check out this repository: the name {shown(name, 80)} {fault}"
    yield Finding(Span(0, 0), message)


RULE = Rule(
    id="file-name-unportable",
    severity="warning",
    doc="""A file has a name that Windows or macOS cannot hold.

Windows refuses a name with `< > : " | ? * \\`, one that ends with a dot or a space, and the
names of devices such as `aux.md`; git then fails the whole checkout. Two names that differ only in
letter case are one file on both systems, and so on macOS are two that differ in Unicode form.

Unless long paths are switched on, Windows also refuses a path of 260 characters or more. A plugin's
file is measured below Claude Code's plugin cache, for a user name of eight letters.""",
    check=check,
    bad=None,
    good=None,
    reads=("bundled", "command", "agent"),
)

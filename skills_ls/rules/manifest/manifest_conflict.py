from collections.abc import Iterable, Iterator

from skills_ls.config.settings import Severity
from skills_ls.index.checked import CheckedFile
from skills_ls.index.plugins import Plugin, source_folder
from skills_ls.rules.entries import shown
from skills_ls.rules.examples import MARKETPLACE, PLUGIN, as_file
from skills_ls.rules.manifest.values import rewritten
from skills_ls.rules.rule import Example, Finding, Related, Rule
from skills_ls.spec.manifests import FORMATS
from skills_ls.syntax.manifests import Declaration
from skills_ls.syntax.nodes import Mapping, Scalar
from skills_ls.syntax.shaped import node_at
from skills_ls.syntax.values import to_json
from skills_ls.text.edits import Edit, Fix, Span
from skills_ls.text.paths import relative
from skills_ls.text.words import series

_ONLY_IN_ONE = ("commands", "agents", "skills", "hooks", "outputStyles", "themes")


def check(file: CheckedFile) -> Iterator[Finding]:
    root, format = file.document.json, file.format
    if format is None or not isinstance(root, Mapping):
        return
    if format.role == "plugin":
        yield from _with_other_hosts(file, root)
        if format.id == "claude-plugin":
            yield from _hooks_listed_twice(file.manifest.own)
    elif format.role == "marketplace":
        entries = file.manifest.entries
        severity: Severity = "error" if format.refuses_faults else "warning"
        yield from (each._replace(severity=severity) for each in _repeated_names(entries))
        for entry in entries:
            if plugin := _own_manifest(file, entry):
                yield from _with_plugin(file, entry.node, plugin)


def _repeated_names(entries: Iterable[Declaration]) -> Iterator[Finding]:
    first: dict[str, Span] = {}
    for name in (node_at(entry.node, "name") for entry in entries):
        if isinstance(name, Scalar) and first.setdefault(name.value, name.span) != name.span:
            related = (Related("It is first listed here", first[name.value]),)
            yield Finding(name.span, f"Two plugins are named {shown(name.value)}", related=related)


def _own_manifest(file: CheckedFile, entry: Declaration) -> Plugin | None:
    """The plugin's manifest for the same host."""
    folder = source_folder(file.root, entry)
    wanted = file.format.id.replace("marketplace", "plugin") if file.format else ""
    around = file.lookups.plugins_around(folder) if folder else ()
    return next((each for each in around if (each.root, each.format) == (folder, wanted)), None)


def _with_plugin(file: CheckedFile, entry: Mapping, plugin: Plugin) -> Iterator[Finding]:
    related = (Related("The plugin's manifest", path=plugin.manifest),)
    version, name = node_at(entry, "version"), node_at(entry, "name")
    if isinstance(version, Scalar) and plugin.version and version.value != plugin.version:
        message = f"The plugin's own manifest says {shown(plugin.version)}"
        message += ", and that is what users get" if plugin.is_claudes else ""
        yield Finding(version.span, message, (rewritten(version, plugin.version),), related=related)
    if isinstance(name, Scalar) and name.value != plugin.name:
        message = (
            f"Users install it by this name, but its own manifest calls it {shown(plugin.name)}"
        )
        yield Finding(name.span, message, severity="info", related=related)
    strict = entry.get("strict")
    parts = [f"`{key}`" for key in _ONLY_IN_ONE if entry.get(key)]
    if plugin.is_claudes and parts and strict and to_json(strict.value) is False:
        message = (
            "The plugin does not load: it has a `plugin.json`, "
            f"so with `strict` off this entry must not list {series(parts)}"
        )
        fix = Fix("Change to `true`", (Edit(strict.value.span, "true"),))
        yield Finding(strict.span, message, (fix,), "error", related)


def _with_other_hosts(file: CheckedFile, root: Mapping) -> Iterator[Finding]:
    """Each manifest is held to the first that the plugin has, so that a pair gives one finding."""
    siblings = (
        each for each in file.plugins if each.root == file.root and each.marketplace is None
    )
    first = min(siblings, key=lambda each: list(FORMATS).index(each.format), default=None)
    if first is None or first.manifest == file.path:
        return
    for key, theirs in ("name", first.name), ("version", first.version):
        if isinstance(ours := node_at(root, key), Scalar) and theirs and ours.value != theirs:
            message = f"`{relative(first.manifest, file.root)}` gives the {key} as {shown(theirs)}"
            related = (Related("The other manifest", path=first.manifest),)
            yield Finding(ours.span, message, (rewritten(ours, theirs),), "info", related)


def _hooks_listed_twice(plugin: Declaration) -> Iterator[Finding]:
    for part in plugin.parts.get("hooks", ()):
        if part.path == "./hooks/hooks.json":
            message = (
                "This file loads without being listed, and older releases report it as a duplicate"
            )
            yield Finding(part.node.span, message)


def _listing(version: str) -> Example:
    entry = {"name": "forms", "source": "./", "version": version}
    marketplace = {"name": "office", "owner": {"name": "Accounts"}, "plugins": [entry]}
    return as_file(MARKETPLACE, marketplace, {PLUGIN: '{"name": "forms", "version": "2.0.0"}'})


RULE = Rule(
    id="manifest-conflict",
    severity="warning",
    doc="""Two manifests, or two parts of one, disagree.

`claude plugin validate` 2.1.358 fails a name that a marketplace lists twice, and an entry with
`"strict": false` that lists parts beside a `plugin.json`. Where the versions differ, the plugin's
own wins. Claude Code 2.1.220 reports a `hooks` key that names `hooks/hooks.json` as a duplicate;
2.1.358 does not. Names, and manifests for different hosts, that differ are only info.""",
    check=check,
    bad=_listing("1.0.0"),
    good=_listing("2.0.0"),
    fix="Takes over the other manifest's value",
    reads=("manifest",),
)

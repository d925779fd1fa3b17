import re
from collections.abc import Iterator

from skills_ls.index.checked import CheckedFile
from skills_ls.rules.entries import shown
from skills_ls.rules.examples import PLUGIN, as_file
from skills_ls.rules.rule import Finding, Rule
from skills_ls.spec.manifests.claude import (
    OFFICIAL_MARKETPLACES,
    RESERVED_MARKETPLACE,
    RESERVED_PLUGIN,
)
from skills_ls.syntax.nodes import Scalar
from skills_ls.syntax.shaped import text_at

_UNINSTALLABLE = r".*[@:/\\].*"


def check(file: CheckedFile) -> Iterator[Finding]:
    if not (file.format and file.format.id in ("claude-plugin", "claude-marketplace")):
        return
    host, values = file.format.host, file.values
    is_marketplace = file.format.role == "marketplace"
    listers = {plugin.marketplace for plugin in file.plugins if plugin.root == file.root}
    if is_marketplace and values:
        listers = {text_at(values[0].node, "name")}
    if listers & OFFICIAL_MARKETPLACES:
        return
    for value in values:
        name = value.node
        is_own = len(value.parents) == 1
        is_entry = is_marketplace and len(value.parents) == 2 and value.parents[1].get("source")
        if value.name != "name" or not isinstance(name, Scalar) or not (is_own or is_entry):
            continue
        if re.fullmatch(
            RESERVED_MARKETPLACE if is_marketplace and is_own else RESERVED_PLUGIN, name.value
        ):
            message = (
                f"{host}'s validator fails {shown(name.value)}, as it passes for an official name"
            )
            yield Finding(name.span, message)
        elif not is_marketplace and re.fullmatch(_UNINSTALLABLE, name.value):
            message = (
                f"{host} refuses a name with `@`, `:` or a slash when it loads the plugin by path"
            )
            yield Finding(name.span, message, severity="warning")


RULE = Rule(
    id="manifest-name-reserved",
    severity="error",
    doc="""A plugin or a marketplace has a name that Claude Code keeps for itself.

`claude plugin validate` 2.1.358 fails a plugin whose name starts with `claude-`, `anthropic-` or
`cc-plugin-`, and a marketplace whose name passes for an official one. A marketplace that has the
name of one of Anthropic's own is left alone, with its plugins.""",
    check=check,
    bad=as_file(PLUGIN, {"name": "claude-forms"}),
    good=as_file(PLUGIN, {"name": "forms"}),
    reads=("manifest",),
)

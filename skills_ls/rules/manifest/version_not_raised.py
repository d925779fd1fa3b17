from collections.abc import Iterator

from skills_ls.index.checked import CheckedFile
from skills_ls.rules.entries import shown
from skills_ls.rules.rule import Finding, Related, Rule
from skills_ls.syntax.shaped import node_at
from skills_ls.text.words import count

_MOST_FILES_LISTED = 5


def check(file: CheckedFile) -> Iterator[Finding]:
    for change in file.plugin_changes:
        entries = (entry for entry in file.manifest.entries if entry.name == change.name)
        if version := node_at(next(entries, file.manifest.own).node, "version"):
            message = (
                f"{count(len(change.files), 'file')} of {shown(change.name)} changed, but its"
                f" version is still {shown(change.version)}, so installed copies do not update"
            )
            files = change.files[:_MOST_FILES_LISTED]
            related = tuple(Related("Changed", path=path) for path in files)
            yield Finding(version.span, message, related=related)


RULE = Rule(
    id="version-not-raised",
    severity="warning",
    doc="""\
A plugin's content has changed, and its `version` has not.

Claude Code gives users no update until the version is another
([report](https://github.com/cloudflare/skills/issues/196)). Only `check --since` and the commit
hook can see this. They compare the plugin's skills, commands, agents, hooks with their scripts, and
MCP servers. A plugin without a version is not reported. If a release tool raises the version later,
turn the rule off.
""",
    check=check,
    bad=None,
    good=None,
    reads=("manifest",),
)

from collections.abc import Iterator

from skills_ls.index.checked import CheckedFile
from skills_ls.rules.examples import PLUGIN, as_file
from skills_ls.rules.rule import Finding, Rule
from skills_ls.rules.shape_faults import shape_faults


def check(file: CheckedFile) -> Iterator[Finding]:
    host_refuses = file.format and file.format.refuses_faults
    for value in file.values:
        is_passed_over = value.shape.is_optional_data and not value.fits
        for finding in shape_faults(value, file.document.text):
            is_refused = host_refuses and not is_passed_over
            yield finding if is_refused else finding._replace(severity="warning")


RULE = Rule(
    id="manifest-invalid",
    severity="error",
    doc="""A manifest lacks a key, or has a value that its host does not take.

For Claude Code's formats this is what `claude plugin validate` 2.1.358 refuses, and the plugin or
server does not load. For other hosts it follows their documents, and is a warning. So is a
key or a kind that may be newer than skills-ls.
[Plugins](plugins.md) lists the formats and their sources.""",
    check=check,
    bad=as_file(PLUGIN, {"name": "forms", "author": "Accounts"}),
    good=as_file(PLUGIN, {"name": "forms", "author": {"name": "Accounts"}}),
    fix="Rewrites the value or the key, where one reading is clear",
    reads=("manifest",),
)

from collections.abc import Iterator

from skills_ls.index.checked import CheckedFile
from skills_ls.rules.entries import shown
from skills_ls.rules.examples import PLUGIN, as_file
from skills_ls.rules.rule import Finding, Rule
from skills_ls.rules.shape_faults import respelt, unknown_keys
from skills_ls.rules.targets import sentence


def check(file: CheckedFile) -> Iterator[Finding]:
    host = file.format.host if file.format else ""
    for value in file.values:
        for entry, meant in unknown_keys(value):
            if entry.name in file.settings.known_fields:
                continue
            span = entry.key.span
            message = sentence(f"{host} does not know the key {shown(entry.name)}")
            if meant:
                fixes = (respelt(entry.key, meant),)
                yield Finding(span, f"{message}; did you mean `{meant}`?", fixes, "warning")
            else:
                yield Finding(span, message)


RULE = Rule(
    id="manifest-key-unknown",
    severity="hint",
    doc="""A manifest has a key that its host passes over.

A near miss of a known key is a warning, since what it declares never loads. List a key that another
tool reads in `knownFields`.""",
    check=check,
    bad=as_file(PLUGIN, {"name": "forms", "descripton": "Fills in forms."}),
    good=as_file(PLUGIN, {"name": "forms", "description": "Fills in forms."}),
    fix="Corrects the key",
    reads=("manifest",),
)

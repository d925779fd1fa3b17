from collections.abc import Iterator

from skills_ls.index.checked import CheckedFile
from skills_ls.rules.entries import shown
from skills_ls.rules.examples import PLUGIN, as_file
from skills_ls.rules.manifest.values import rewritten
from skills_ls.rules.rule import Finding, Rule
from skills_ls.rules.targets import sentence
from skills_ls.spec import shapes
from skills_ls.syntax.nodes import Mapping
from skills_ls.text.slips import meant_word


def check(file: CheckedFile) -> Iterator[Finding]:
    for node, shape, _, _ in file.values:
        if isinstance(shape, shapes.Object) and isinstance(node, Mapping) and not shape.is_closed:
            yield from _unknown_keys(file, node, shape)


def _unknown_keys(file: CheckedFile, node: Mapping, shape: shapes.Object) -> Iterator[Finding]:
    absent = [key for key in shape.keys if not node.get(key)]
    host = file.format.host if file.format else ""
    for entry in node.entries:
        if entry.name in shape.keys or entry.name in file.settings.known_fields:
            continue
        meant = meant_word(entry.name, absent) or _plural(entry.name, absent)
        if meant in shape.required:  # `manifest-invalid` has it
            continue
        message = sentence(f"{host} does not know the key {shown(entry.name)}")
        # Where any key may name a server or an option, a near miss is no slip.
        if meant and (shape.others is None or type(shape.others) is shapes.Shape):
            fixes = (rewritten(entry.key, meant),)
            yield Finding(entry.key.span, f"{message}; did you mean `{meant}`?", fixes, "warning")
        elif shape.others is None:
            yield Finding(entry.key.span, message)


def _plural(key: str, known: list[str]) -> str | None:
    return f"{key}s" if f"{key}s" in known else None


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

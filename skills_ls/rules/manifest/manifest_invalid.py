import re
from collections.abc import Iterator

from skills_ls.index.checked import CheckedFile
from skills_ls.rules.entries import shown
from skills_ls.rules.examples import PLUGIN, as_file
from skills_ls.rules.manifest.values import head_of, rewritten
from skills_ls.rules.rule import Finding, Rule
from skills_ls.spec import shapes
from skills_ls.syntax.nodes import Mapping, Scalar
from skills_ls.syntax.shaped import Shaped, node_at, type_of, types_of
from skills_ls.text.edits import Edit, Fix
from skills_ls.text.slips import meant_word
from skills_ls.text.words import series


def check(file: CheckedFile) -> Iterator[Finding]:
    host_refuses = file.format and file.format.refuses_faults
    for value in file.values:
        is_passed_over = value.shape.is_optional_data and not value.fits
        for finding in _faults(file, value):
            is_refused = host_refuses and not is_passed_over
            yield finding if is_refused else finding._replace(severity="warning")


def _faults(file: CheckedFile, value: Shaped) -> Iterator[Finding]:
    node, shape = value.node, value.shape
    label = shown(value.name) if value.key else "This file"
    if not value.fits:
        yield _wrong_type(file, value, label)
    elif isinstance(shape, shapes.Text) and isinstance(node, Scalar):
        yield from _text(node, shape, label)
    elif isinstance(shape, shapes.Object) and isinstance(node, Mapping):
        yield from _object(node, shape)


def _wrong_type(file: CheckedFile, value: Shaped, label: str) -> Finding:
    node, shape, text = value.node, value.shape, file.document.text
    written, wanted = node.span.of(text), series(types_of(shape), "or")
    mended = None
    if isinstance(shape, shapes.Object) and shape.required == ("name",):
        wanted = "an object with a `name`"
        mended = f'{{"name": {written}}}' if type_of(node) == "text" else None
    elif isinstance(shape, shapes.ListOf) and type_of(node) in types_of(shape.item):
        mended = f"[{written}]"
    elif isinstance(shape, shapes.Text) and type_of(node) == "a number":
        mended = f'"{written}"'
    elif isinstance(shape, shapes.Boolean) and written in ('"true"', '"false"'):
        mended = written.strip('"')
    fixes = (Fix(f"Change to {shown(mended)}", (Edit(node.span, mended),)),) if mended else ()
    is_item = value.parents and value.key and node_at(value.parents[-1], value.name) is not node
    label = f"An item of {label}" if is_item else label
    return Finding(head_of(node), f"{label} must be {wanted}, not {type_of(node)}", fixes)


def _text(node: Scalar, shape: shapes.Text, label: str) -> Iterator[Finding]:
    if shape.values and node.value not in shape.values:
        allowed = series([f"`{value}`" for value in shape.values], "or")
        meant = meant_word(node.value, shape.values)
        fixes = (rewritten(node, meant),) if meant else ()
        yield Finding(node.span, f"{label} takes {allowed}, not {shown(node.value)}", fixes)
    elif shape.pattern and not re.fullmatch(shape.pattern, node.value):
        yield Finding(node.span, f"{label} takes {shape.needs}")


def _object(node: Mapping, shape: shapes.Object) -> Iterator[Finding]:
    unknown = [entry for entry in node.entries if entry.name not in shape.keys]
    missing = [key for key in shape.required if not node.get(key) and not _is_replaced(node, key)]
    for key in missing:
        if slip := next((each for each in unknown if meant_word(each.name, [key])), None):
            message = f"{shown(slip.name)} should be spelt `{key}`, which is required"
            yield Finding(slip.key.span, message, (rewritten(slip.key, key),))
        else:
            values = getattr(shape.keys.get(key), "values", ())
            choice = f": {series([f'`{value}`' for value in values], 'or')}" if values else ""
            yield Finding(head_of(node), f"This object needs `{key}`{choice}")
    if shape.one_of and sum(bool(node.get(key)) for key in shape.one_of) != 1:
        keys = series([f"`{key}`" for key in shape.one_of])
        yield Finding(head_of(node), f"This object needs exactly one of {keys}")
    for entry in unknown:
        if shape.other_keys and isinstance(entry.key, Scalar):
            yield from _text(entry.key, shape.other_keys, "A key here")
        elif shape.is_closed and not meant_word(entry.name, missing):
            yield Finding(entry.key.span, f"{shown(entry.name)} is not allowed here")


def _is_replaced(node: Mapping, key: str) -> bool:
    """A file of hooks may register modules in place of handlers."""
    return key == "hooks" and node.get("modules") is not None


RULE = Rule(
    id="manifest-invalid",
    severity="error",
    doc="""A manifest lacks a key, or has a value that its host does not take.

For Claude Code's formats this is what `claude plugin validate` 2.1.358 refuses, and the plugin or
server does not load. For other hosts it follows their documents, and is a warning.
[Plugins](plugins.md) lists the formats and their sources.""",
    check=check,
    bad=as_file(PLUGIN, {"name": "forms", "author": "Accounts"}),
    good=as_file(PLUGIN, {"name": "forms", "author": {"name": "Accounts"}}),
    fix="Rewrites the value or the key, where one reading is clear",
    reads=("manifest",),
)

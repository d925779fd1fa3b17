import os
import posixpath
import re
from bisect import bisect
from collections.abc import Iterator

from skills_ls.index.checked import CheckedFile
from skills_ls.index.plugins import inside, source_folder
from skills_ls.rules.entries import shown
from skills_ls.rules.examples import PLUGIN, as_file, pdf_skill
from skills_ls.rules.manifest.values import rewritten
from skills_ls.rules.rule import Finding, Rule
from skills_ls.spec import shapes
from skills_ls.spec.limits import SKILL_FILE
from skills_ls.syntax.manifests import Declaration
from skills_ls.syntax.nodes import Scalar
from skills_ls.text.paths import is_within
from skills_ls.text.words import series

_URL = re.compile(r"https?://")


def check(file: CheckedFile) -> Iterator[Finding]:
    host_refuses = file.format and file.format.refuses_faults
    for value in file.values:
        node, shape = value.node, value.shape
        if not (isinstance(shape, shapes.Path) and isinstance(node, Scalar) and value.fits):
            continue
        finding = _wrong_suffix(node, shape)
        is_url = shape.may_be_url and _URL.match(node.value) and not node.value.endswith(".json")
        if not is_url:
            finding = _spelling(file, node, shape) or finding or _target(file, node, shape)
        if finding:
            yield finding if host_refuses else finding._replace(severity="warning")


def _spelling(file: CheckedFile, node: Scalar, shape: shapes.Path) -> Finding | None:
    path, steps = node.value, re.split(r"[/\\]", node.value)
    if ".." in steps or path.startswith(("/", "~")) or _URL.match(path) or re.match(r"\w:", path):
        top = "marketplace" if shape.to == "plugin" else "plugin"
        return Finding(
            node.span, f"{shown(path, 80)} must be a path within the {top}, without `..`"
        )
    has_base = _source_base(file, node)
    may_be_bare = not shape.needs_dot or has_base or (shape.may_be_dot and path == ".")
    if "\\" in path or not (path.startswith("./") or may_be_bare):
        mended = "./" + "/".join(step for step in steps if step != ".")
        fault = "have forward slashes" if "\\" in path else "start with `./`"
        return Finding(node.span, f"This path must {fault}", (rewritten(node, mended),))
    return None


def _wrong_suffix(node: Scalar, shape: shapes.Path) -> Finding | None:
    if shape.suffixes and not node.value.endswith(shape.suffixes):
        suffixes = series([f"`{suffix}`" for suffix in shape.suffixes], "or")
        return Finding(
            node.span, f"This must name a {suffixes} file, and {shown(node.value, 80)} does not"
        )
    return None


def _target(file: CheckedFile, node: Scalar, shape: shapes.Path) -> Finding | None:
    lookups, written = file.lookups, shown(node.value, 80)
    root = _start_of(file, node, shape)
    if root is None or "*" in node.value or not lookups.is_folder(root):
        return None
    path = inside(root, os.path.join(_source_base(file, node), node.value))
    if path is None or not lookups.exists(path):
        is_misplaced = path and lookups.exists(os.path.join(os.path.dirname(file.path), node.value))
        start = "; paths start at the root, not beside this file" if is_misplaced else ""
        return Finding(node.span, f"{written} does not exist{start}")
    # A plugin may link to its neighbours, which are copied along with it.
    real = lookups.real_path(path)
    tops = (each.manifest_root for each in file.plugins)
    if not is_within(real, file.root) and not any(is_within(real, top) for top in tops):
        return Finding(node.span, f"{written} is a link that leads out of the repository")
    is_folder = lookups.is_folder(path)
    if shape.to == "file" and is_folder:
        return Finding(node.span, f"{written} is a folder, and this must name a file")
    if shape.to in ("folder", "plugin") and not is_folder:
        is_skill = posixpath.basename(node.value) == SKILL_FILE
        fixes = (rewritten(node, posixpath.dirname(node.value) + "/"),) if is_skill else ()
        return Finding(node.span, f"{written} is a file, and this must name a folder", fixes)
    return None


def _start_of(file: CheckedFile, node: Scalar, shape: shapes.Path) -> str | None:
    """The folder that a path starts from. None in an entry whose plugin lies elsewhere."""
    if not (entry := _entry_around(file, node)):
        return file.root
    return file.root if shape.to == "plugin" else source_folder(file.root, entry)


def _source_base(file: CheckedFile, node: Scalar) -> str:
    """The folder in which a marketplace keeps this `source`, if it has no `/`."""
    source = entry.source if (entry := _entry_around(file, node)) else None
    return source.base if source and source.span == node.span else ""


def _entry_around(file: CheckedFile, node: Scalar) -> Declaration | None:
    entries = file.manifest.entries if file.format and file.format.role == "marketplace" else ()
    before = bisect(entries, node.span.start, key=lambda entry: entry.node.span.start)
    return entries[before - 1] if before else None


RULE = Rule(
    id="manifest-path",
    severity="error",
    doc="""A path in a manifest leads nowhere, or out of the plugin.

Paths start at the plugin's root with `./`, and a marketplace's `source` at the marketplace's root.
Claude Code 2.1.358 does not install a plugin whose `source` is missing, and loads one with another
dead path only in part. For other hosts this follows their documents, and is a warning.""",
    check=check,
    bad=as_file(PLUGIN, {"name": "forms", "skills": "pdf"}, {"pdf/SKILL.md": pdf_skill()}),
    good=as_file(PLUGIN, {"name": "forms", "skills": "./pdf"}, {"pdf/SKILL.md": pdf_skill()}),
    fix="Corrects how the path is written",
    reads=("manifest",),
)

"""Completion and hover in manifests and `agents/openai.yaml`, from their shapes."""

import json
import os
from collections.abc import Iterator
from itertools import islice

from skills_ls.ide.completion import MOST_ITEMS, Completion
from skills_ls.ide.completion.values import words_within
from skills_ls.ide.hover import Hover, without_markup
from skills_ls.ide.key_paths import Cursor, json_cursor, yaml_cursor
from skills_ls.index.checked import CheckedFile
from skills_ls.spec import shapes
from skills_ls.spec.shapes import Shape
from skills_ls.spec.sidecar import SIDECAR_SHAPE
from skills_ls.spec.tools import TOOLS
from skills_ls.syntax.shaped import shapes_at, types_of
from skills_ls.text.edits import Span
from skills_ls.text.paths import is_within, relative
from skills_ls.text.words import series


def complete(file: CheckedFile, offset: int) -> list[Completion]:
    if (cursor := _cursor(file, offset)) is None:
        return []
    found = _keys(file, cursor) if cursor.is_on_key else _values(file, cursor, offset)
    return list(islice(found, MOST_ITEMS))


def hover(file: CheckedFile, offset: int, is_markdown: bool) -> Hover | None:
    cursor = _cursor(file, offset)
    if cursor is None or not cursor.is_on_key:
        return None
    key = cursor.span.of(file.document.text).strip('"')
    if (known := _known_keys(file, cursor).get(key)) is None:
        return None
    help_text = _help(*known)
    text = f"**`{key}`**\n\n{help_text}" if is_markdown else f"{key}\n\n{without_markup(help_text)}"
    return Hover(cursor.span, text)


def _cursor(file: CheckedFile, offset: int) -> Cursor | None:
    if file.kind == "sidecar":
        return yaml_cursor(file.document, offset)
    return json_cursor(file.document.text, offset) if file.format else None


def _shapes_at(file: CheckedFile, keys: tuple[str, ...]) -> list[Shape]:
    return shapes_at(file.format.shape if file.format else SIDECAR_SHAPE, keys)


def _known_keys(file: CheckedFile, cursor: Cursor) -> dict[str, tuple[Shape, bool]]:
    """Each with its shape, and whether it is required."""
    objects = [each for each in _shapes_at(file, cursor.keys) if isinstance(each, shapes.Object)]
    return {
        key: (shape, all(key in other.required for other in objects))
        for each in objects
        for key, shape in each.keys.items()
    }


def _help(shape: Shape, is_required: bool) -> str:
    values = [f"`{value}`" for value in getattr(shape, "values", ())]
    facts = [shape.meaning, "Required." if is_required else ""]
    if type(shape) is not Shape:
        facts.append(f"It takes {series(values or types_of(shape), 'or')}.")
    return " ".join(filter(None, facts))


def _keys(file: CheckedFile, cursor: Cursor) -> Iterator[Completion]:
    has_colon = file.document.text.startswith(":", cursor.span.end)
    for key, (shape, is_required) in _known_keys(file, cursor).items():
        if key not in cursor.siblings:
            text = (json.dumps(key) if file.format else key) + ("" if has_colon else ": ")
            detail = "required" if is_required else ""
            yield Completion(key, "key", cursor.span, text, detail, _help(shape, is_required))


def _values(file: CheckedFile, cursor: Cursor, offset: int) -> Iterator[Completion]:
    found, source = _shapes_at(file, cursor.keys), file.document.text
    if file.format and source.startswith('"', cursor.span.start) and offset > cursor.span.start:
        yield from words_within(found, source, Span(cursor.span.start + 1, offset))
    texts: dict[str, str] = {}
    for shape in found:
        if isinstance(shape, shapes.Boolean):
            texts |= {"true": "true", "false": "false"}
        elif isinstance(shape, shapes.ToolMatcher) and not cursor.span.of(source):
            texts |= {tool: json.dumps(tool) for tool in TOOLS}
        elif isinstance(shape, shapes.Text):
            words = _paths(file, shape, cursor) if isinstance(shape, shapes.Path) else shape.values
            texts |= {w: json.dumps(w, ensure_ascii=False) if file.format else w for w in words}
    needs_gap = not file.format and source.endswith(":", 0, cursor.span.start)
    for label, text in texts.items():
        yield Completion(label, "value", cursor.span, f" {text}" if needs_gap else text)


def _paths(file: CheckedFile, shape: shapes.Path, cursor: Cursor) -> list[str]:
    """The plugins, skills or files that the scan has found below the manifest's root."""
    snapshot = file.lookups.unrecorded
    if shape.to == "plugin":
        paths = {plugin.root for plugin in snapshot.plugins}
    elif cursor.keys[-1] == "skills":
        paths = {skill.placement.directory for skill in snapshot.skills}
        paths |= set(map(os.path.dirname, paths))
    else:
        paths = {path for path in snapshot.other_files if f"{os.sep}{cursor.keys[-1]}" in path}
    below = (relative(path, file.root) for path in paths if is_within(path, file.root))
    return sorted("./" if path == "." else f"./{path}" for path in below if path.isprintable())

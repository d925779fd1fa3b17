"""Adds and removes one entry of a JSON text, and leaves every other character as it is.

A removal undoes an addition exactly. For that, an entry goes tight against the bracket of a
container that was empty, and has blanks around it in one that was made for it. So the blanks say
whether the container goes with its last entry.
"""

import re
from collections.abc import Sequence as Keys

from skills_ls.syntax.json_tree import JsonError, parse_settings, without_comments
from skills_ls.syntax.nodes import Mapping, Node, Sequence
from skills_ls.text.edits import Edit, Span, apply_edits, insert
from skills_ls.text.lines import newline_of

Container = Mapping | Sequence


class WrongShape(ValueError):
    pass


def node_in(text: str, keys: Keys[str]) -> Node | None:
    node = parse_settings(text)
    if isinstance(node, JsonError):
        raise WrongShape(node.problem)
    for key in keys:
        if not (entry := isinstance(node, Mapping) and node.get(key)):
            return None
        node = entry.value
    return node


def with_entry(text: str, keys: Keys[str], entry: str, brackets: str) -> str:
    """`entry` is JSON text for the end of the container under `keys`, which may be missing."""
    node = node_in(text, keys)
    if node is None:
        made = [f'"{keys[-1]}": {brackets[0]}', *_indented(entry, text), brackets[1]]
        return with_entry(text, keys[:-1], "\n".join(made), "{}")
    if not isinstance(node, Mapping if brackets == "{}" else Sequence):
        kind = "an object" if brackets == "{}" else "a list"
        raise WrongShape(f"`{'.'.join(keys)}` is not {kind}")
    return apply_edits(text, _addition(text, node, entry))


def without_entry(text: str, keys: Keys[str], index: int) -> str:
    """Also without the containers that were made for it."""
    container = node_in(text, keys)
    assert isinstance(container, Container)
    spans = _spans(container)
    inside = Span(container.span.start + 1, container.span.end - 1)
    is_alone = inside.of(text).strip() == spans[index].of(text)
    if keys and is_alone and spans[index].start > inside.start:
        parent = node_in(text, keys[:-1])
        assert isinstance(parent, Mapping)
        place = [entry.value for entry in parent.entries].index(container)
        return without_entry(text, keys[:-1], place)
    if is_alone and spans[index].start > inside.start:
        return apply_edits(text, [Edit(inside, "")])
    return apply_edits(text, _removal(text, container, index))


def _spans(container: Container) -> list[Span]:
    parts = container.entries if isinstance(container, Mapping) else container.items
    return [part.span for part in parts]


def _indented(entry: str, text: str) -> list[str]:
    step = re.search(r"\n([ \t]+)\S", text)
    return [(step[1] if step else "  ") + line for line in entry.split("\n")]


def _addition(text: str, container: Container, entry: str) -> list[Edit]:
    newline, one_line = newline_of(text), re.sub(r"\n\s*", " ", entry)
    if not (spans := _spans(container)):
        if container.span.of(text) == text.strip("\ufeff \t\r\n") == "{}":
            lines = ["", *_indented(entry, text), ""]
            return [insert(container.span.start + 1, newline.join(lines))]
        return [insert(container.span.start + 1, one_line)]
    last, comma = spans[-1], _comma_after(text, spans[-1])
    end = comma.end if comma else last.end
    written = f" {one_line}"
    if indent := re.search(r"\n([ \t]*)\Z", text[: last.start]):
        # A comment beside the last entry stays beside it.
        if comment := re.compile(r"[ \t]*//[^\r\n]*").match(text, end):
            end = comment.end()
        written = "".join(newline + indent[1] + line for line in entry.split("\n"))
    return [insert(end, f"{written},")] if comma else [insert(last.end, ","), insert(end, written)]


def _removal(text: str, container: Container, index: int) -> list[Edit]:
    spans, bare = _spans(container), without_comments(text)
    start, end = spans[index]
    comma = _comma_after(text, spans[index])
    edits = [Edit(comma, "")] if comma else []
    if index and not comma and (before := _comma_after(text, spans[index - 1])):
        edits.append(Edit(before, ""))
    blanks = len(text[:start].rstrip())
    # The line end after a comment must stay, unless another follows.
    follows_comment = bare[blanks - 1] != text[blanks - 1]
    ends_line = re.match(r",?[ \t]*[\r\n]", text[end:])
    if not follows_comment:
        start = blanks
    elif ends_line:  # blanks at the end of a comment are part of it
        line_end = re.compile(r"[\r\n]").search(text, blanks, start)
        start = line_end.start() if line_end else blanks
    return [*edits, Edit(Span(start, end), "")]


def _comma_after(text: str, span: Span) -> Span | None:
    found = re.compile(r"\s*,").match(without_comments(text), span.end)
    return Span(found.end() - 1, found.end()) if found else None

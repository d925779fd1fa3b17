"""Strict YAML: composes libyaml's events into nodes, within the limits.

Events rather than `yaml.compose`, because they show aliases and explicit tags, and let us stop at
a limit before libyaml recurses.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import yaml

from skills_ls.spec import limits
from skills_ls.syntax import nodes
from skills_ls.syntax.nodes import Entry, Node, Scalar
from skills_ls.text.edits import Span

# YAML 1.1, and so libyaml, breaks lines at these. Authors, editors and YAML 1.2 do not.
_FALSE_BREAKS = "\x85\u2028\u2029"
_STAND_INS = "\U0010fff0\U0010fff1\U0010fff2"
_HIDE, _SHOW = str.maketrans(_FALSE_BREAKS, _STAND_INS), str.maketrans(_STAND_INS, _FALSE_BREAKS)
_HAS_FALSE_BREAK = re.compile(f"[{_FALSE_BREAKS}]")
_TOO_DEEP = f"it nests more than {limits.FRONTMATTER_DEPTH} levels deep"


class YamlError(NamedTuple):
    """Why a text is not YAML, in libyaml's words or, for a limit, in ours."""

    problem: str
    offset: int
    context: str = ""
    context_offset: int | None = None
    past_limit: bool = False


def compose(
    source: str, base: int = 0, overrides: Mapping[int, Scalar] | None = None
) -> Node | YamlError | None:
    """Parse one YAML document, whose spans will start at `base`. None if it is empty.

    A scalar that starts at an offset in `overrides` is replaced by the one given there.
    """
    has_stand_ins = _HAS_FALSE_BREAK.search(source) is not None
    if has_stand_ins:
        source = source.translate(_HIDE)
    # libyaml would skip a leading byte-order mark without counting it.
    skipped = 1 if source.startswith("\ufeff") else 0
    try:
        parser = yaml.CBaseLoader(source)
        return _build(parser.get_event, base + skipped, overrides or {}, has_stand_ins)
    except yaml.MarkedYAMLError as error:
        problem, context = error.problem_mark, error.context_mark
        if "nesting depth" in (error.problem or ""):  # its scanner runs ahead of our own count
            return YamlError(_TOO_DEEP, base + (problem.index if problem else 0), past_limit=True)
        return YamlError(
            error.problem or "",
            base + min(problem.index + skipped if problem else 0, len(source)),
            error.context or "",
            base + context.index + skipped if context else None,
        )
    except yaml.reader.ReaderError as error:
        offset = len(source.encode()[: error.position].decode(errors="ignore"))  # given in bytes
        return YamlError("control characters are not allowed", base + offset)
    except UnicodeDecodeError:  # PyYAML's answer to a tag with escapes that are not UTF-8
        return YamlError("found an invalid tag", base)


@dataclass(slots=True)
class _Open:
    """A collection whose end has not come yet."""

    event: Any
    nodes_before: int
    children: list[Node] = field(default_factory=list)
    height: int = 1


def _build(
    next_event: Callable[[], Any], base: int, overrides: Mapping[int, Scalar], has_stand_ins: bool
) -> Node | YamlError | None:
    root: Node | None = None
    stack: list[_Open] = []
    anchors: dict[str, tuple[Node, int, int]] = {}
    total = 0
    while (event := next_event()) is not None:
        kind = type(event)
        span = Span(base + event.start_mark.index, base + event.end_mark.index)
        node: Node | None = None
        size, height = 1, 0
        if kind is yaml.ScalarEvent:
            value = event.value.translate(_SHOW) if has_stand_ins else event.value
            node = overrides.get(span.start) or Scalar(
                span, value, event.style or "", event.tag, event.anchor
            )
            total += 1
        elif kind is yaml.AliasEvent:
            if event.anchor not in anchors:
                return YamlError("found undefined alias", span.start)
            target, size, height = anchors[event.anchor]
            node = target._replace(span=span, anchor=None)
            total += size
        elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
            stack.append(_Open(event, total))
            total += 1
        elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
            closed = stack.pop()
            node = _collection(closed, base, span.end)
            size, height = total - closed.nodes_before, closed.height
        elif kind is yaml.DocumentStartEvent and root is not None:
            return YamlError("found a second document", span.start)

        if len(stack) + height > limits.FRONTMATTER_DEPTH:
            return YamlError(_TOO_DEEP, span.start, past_limit=True)
        if total > limits.FRONTMATTER_NODES:
            problem = f"it holds more than {limits.FRONTMATTER_NODES:,} nodes, aliases expanded"
            return YamlError(problem, span.start, past_limit=True)
        if node is None:
            continue
        if node.anchor:
            anchors[node.anchor] = node, size, height
        if stack:
            stack[-1].children.append(node)
            stack[-1].height = max(stack[-1].height, height + 1)
        else:
            root = node
    return root


def _collection(closed: _Open, base: int, end: int) -> Node:
    event, children = closed.event, closed.children
    flow = bool(event.flow_style)
    if children and not flow:  # a block's end event comes after trailing comments
        end = children[-1].span.end
    span = Span(base + event.start_mark.index, end)
    if isinstance(event, yaml.SequenceStartEvent):
        return nodes.Sequence(span, tuple(children), flow, event.tag, event.anchor)
    entries = tuple(map(Entry, children[::2], children[1::2]))
    return nodes.Mapping(span, entries, flow, event.tag, event.anchor)

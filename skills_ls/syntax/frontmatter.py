"""Tolerant frontmatter: what the author meant, and a record of what it took to read it."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from skills_ls.spec import limits
from skills_ls.spec.fields import BOOLEANS
from skills_ls.syntax.compose import YamlError, compose
from skills_ls.syntax.fences import Fences
from skills_ls.syntax.nodes import Entry, Mapping, Node, Scalar, Sequence
from skills_ls.syntax.repair import Repair, find_repairs, fold, prose_read_as_map
from skills_ls.text.edits import Edit, Span, apply_edits
from skills_ls.text.lines import line_spans

_PROSE_KEYS = ("description", "when_to_use")


@dataclass(frozen=True)
class Frontmatter:
    source: str
    """The whole file, which spans point into."""
    fences: Fences
    strict: Node | YamlError | None
    """What libyaml makes of the content as written."""
    entries: tuple[Entry, ...] = ()
    """The top-level entries after repair; under an `error`, those that could be saved."""
    repairs: tuple[Repair, ...] = ()
    error: YamlError | None = None
    """The first fault that no repair covers."""

    @property
    def is_in_braces(self) -> bool:
        """Written as `{name: a, description: b}`, so that an entry has no lines of its own."""
        return isinstance(self.strict, Mapping) and self.strict.flow

    def get(self, key: str) -> Entry | None:
        """The last entry spelt `key` or, failing that, spelt so in another letter case."""
        return self._by_key.get(key)

    def text(self, key: str) -> str | None:
        """The value as text, `[file]` included. None if it is absent, null or a block."""
        match entry.value if (entry := self.get(key)) else None:
            case Scalar() as scalar if not scalar.is_null:
                return scalar.value
            case Sequence(span=span, flow=True) | Mapping(span=span, flow=True):
                return fold(span.of(self.source))
        return None

    def flag(self, key: str) -> bool | None:
        return BOOLEANS.get((self.text(key) or "").strip().lower())

    @cached_property
    def _by_key(self) -> dict[str, Entry]:
        folded = {entry.name.lower(): entry for entry in self.entries}
        return folded | {entry.name: entry for entry in self.entries}


def parse_frontmatter(text: str, fences: Fences) -> Frontmatter:
    start = fences.content.start
    content = fences.content.of(text)
    if len(content.encode()) > limits.FRONTMATTER_BYTES:
        problem = f"it is larger than {limits.FRONTMATTER_BYTES >> 10} KiB"
        too_large = YamlError(problem, fences.opening.start, past_limit=True)
        return Frontmatter(text, fences, too_large, error=too_large)

    root = strict = compose(content, start)
    repairs: list[Repair] = []
    overrides: dict[int, Scalar] = {}
    if isinstance(strict, YamlError) and not strict.past_limit:
        repairs = find_repairs(text, fences.content)
        overrides = {repair.span.start: Scalar(repair.span, repair.value) for repair in repairs}
        # Filler of the same length keeps every other offset as it is.
        content = apply_edits(content, (_filler(repair.span, start) for repair in repairs))
        root = compose(content, start, overrides) if repairs else strict

    error = None
    entries: list[Entry] = []
    if isinstance(root, Mapping):
        entries = list(root.entries)
    elif isinstance(root, YamlError):
        error = root
        entries = [] if root.past_limit else _salvage(content, start, overrides)
    elif root is not None:
        error = YamlError("expected `key: value` lines", root.span.start)

    for index, entry in enumerate(entries):
        name, value = entry.name, entry.value
        is_mapped_prose = name in _PROSE_KEYS and isinstance(value, Mapping) and not value.flow
        if is_mapped_prose and (repair := prose_read_as_map(text, name, value.span)):
            repairs = [kept for kept in repairs if not repair.span.touches(kept.span.start)]
            repairs.append(repair)
            entries[index] = Entry(entry.key, Scalar(repair.span, repair.value))
    return Frontmatter(text, fences, strict, tuple(entries), tuple(repairs), error)


def _filler(span: Span, base: int) -> Edit:
    return Edit(Span(span.start - base, span.end - base), "x" * (span.end - span.start))


def _salvage(content: str, base: int, overrides: dict[int, Scalar]) -> list[Entry]:
    """Parse each top-level entry alone, so that one broken line does not hide the rest."""
    starts = [word.start() for word in re.finditer(r"(?<![^\r\n])\w", content)]
    entries: list[Entry] = []
    for start, end in pairwise([*starts[: limits.FRONTMATTER_NODES], len(content)]):
        chunk = content[start:end]
        node = compose(chunk, base + start, overrides)
        if not isinstance(node, Mapping):
            node = compose(next(line_spans(chunk)).of(chunk), base + start, overrides)
        if isinstance(node, Mapping):
            entries += node.entries
    return entries

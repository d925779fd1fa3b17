"""What the author meant, and the slips that may keep a loader from seeing it."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from skills_ls.assistants import reasons
from skills_ls.assistants.causes import Cause
from skills_ls.assistants.model import Reason
from skills_ls.assistants.parsers.tree import repeated
from skills_ls.spec.fields import BOOLEANS, SWITCHES
from skills_ls.syntax.comments import cut_text
from skills_ls.syntax.document import Document
from skills_ls.syntax.field_names import field_meant
from skills_ls.syntax.frontmatter import Frontmatter
from skills_ls.syntax.nodes import Entry, Scalar
from skills_ls.syntax.quoting import quoted
from skills_ls.syntax.repair import Repair, fold
from skills_ls.text.edits import Edit, Span, insert
from skills_ls.text.lines import BOM
from skills_ls.text.words import shorten

_PROSE = ("name", "description")
_WATCHED = (*_PROSE, *SWITCHES, "metadata")
"""The fields whose spelling decides what a loader does."""
_LONE_RETURN = re.compile(r"\r(?!\n)")
_BLANKS = re.compile(r"[ \t]*+")
_QUOTE = "Put the value in quotes."


class Slip(NamedTuple):
    reason: Reason
    """Its effect is settled later, for each assistant."""
    cure: tuple[Edit, ...]


class Meaning(NamedTuple):
    """What the author meant the frontmatter to say."""

    texts: dict[str, tuple[str, ...]]
    """For `name` and `description`, the readings that are true to what was written."""
    switches: tuple[str, ...]
    entries: dict[str, Entry]
    """The top-level entries, the keys that loaders read being spelt correctly."""


def meaning_of(document: Document) -> Meaning:
    frontmatter = document.frontmatter
    if frontmatter is None:
        return Meaning({}, (), {})
    entries = {_spelling(entry.name): entry for entry in frontmatter.entries}
    entries |= {entry.name: entry for entry in frontmatter.entries if entry.name in _WATCHED}
    texts = {}
    for key in _PROSE:
        if entry := entries.get(key):
            span = _partly_lost(frontmatter, entry)
            if text := fold(span.of(document.text)) if span else frontmatter.text(entry.name):
                written = (r.span for r in frontmatter.repairs if r.span == entry.value.span)
                texts[key] = (text, *(fold(span.of(document.text)) for span in written))
    switches = tuple(
        key
        for key, unusual in SWITCHES.items()
        if key in entries
        and BOOLEANS.get((frontmatter.text(entries[key].name) or "").lower()) is unusual
    )
    return Meaning(texts, switches, entries)


def slips_of(document: Document) -> list[Slip]:
    """Everything that we read past and a loader may not. No two cures overlap."""
    slips = []
    if document.has_bom:
        message = "the file starts with a byte-order mark"
        remedy = "Save it as UTF-8 without the mark."
        marks = Span(0, len(document.text) - len(document.text.lstrip(BOM)))
        slips.append(_slip(Cause.BYTE_ORDER_MARK, message, remedy, Edit(marks, "")))
    if frontmatter := document.frontmatter:
        slips += _fence_slips(frontmatter)
        slips += _entry_slips(frontmatter)
        slips += _unreadable_lines(frontmatter)
        slips += _lone_returns(frontmatter, slips)
    return slips


def _spelling(key: str) -> str:
    field = field_meant(key)
    return field if field and field in _WATCHED else key


def _slip(cause: Cause, message: str, remedy: str, cure: Edit, key: str | None = None) -> Slip:
    return Slip(Reason(cause, "dropped", message, remedy, key, cure.span), (cure,))


def _partly_lost(frontmatter: Frontmatter, entry: Entry) -> Span | None:
    """All of an unquoted value, if YAML takes its end for a comment or its start for a mark."""
    value, text = entry.value, frontmatter.source
    if not isinstance(value, Scalar) or value.style:
        return None
    if any(repair.span == value.span for repair in frontmatter.repairs):
        return None
    if _spelling(entry.name) != "name" and (lost := cut_text(frontmatter, entry)):
        return Span(value.span.start if value.value else lost.start, lost.end)
    is_unused_anchor = value.anchor and f"*{value.anchor}" not in frontmatter.fences.content.of(
        text
    )
    is_word_as_tag = value.tag and value.tag.startswith("!") and text[value.span.start] == "!"
    return value.span if is_unused_anchor or is_word_as_tag else None


def _fence_slips(frontmatter: Frontmatter) -> Iterator[Slip]:
    preamble, opening, content, closing = frontmatter.fences
    if preamble.start < preamble.end:
        what = "text" if preamble.of(frontmatter.source).strip() else "blank space"
        message, remedy = f"{what} comes before the opening `---`", "Start the file with `---`."
        yield _slip(Cause.TEXT_BEFORE_FRONTMATTER, message, remedy, Edit(preamble, ""))
    if closing is None:
        reason = reasons.UNCLOSED._replace(span=opening)
        yield Slip(reason, (insert(content.end, "\n---\n"),))
    for which, fence in ("opening", opening), ("closing", closing):
        if fence and (blanks := _BLANKS.match(frontmatter.source, fence.end)) and blanks[0]:
            message, cure = f"a blank follows the {which} `---`", Edit(Span(*blanks.span()), "")
            yield _slip(Cause.QUIRK, message, "Remove the blank.", cure)


def _entry_slips(frontmatter: Frontmatter) -> Iterator[Slip]:
    text, entries = frontmatter.source, frontmatter.entries
    last = {entry.name: entry for entry in entries}
    repairs = sorted(frontmatter.repairs, key=lambda repair: repair.span, reverse=True)
    for entry in entries:
        key, spelling, within = entry.name, _spelling(entry.name), []
        while repairs and repairs[-1].span.start < entry.span.end:
            within.append(repairs.pop())
        if last[key] is not entry:
            reason = repeated(key, key)._replace(span=last[key].key.span)
            yield Slip(reason, (Edit(entry.span, ""),))
            continue
        if spelling not in last:
            message, remedy = f"`{key}` is not spelt `{spelling}`", f"Write `{spelling}`."
            yield _slip(Cause.MISSPELT_KEY, message, remedy, Edit(entry.key.span, spelling), key)
        yield from (_unquoted(text, r, key) for r in within if r.span.start >= entry.span.start)
        if spelling in _PROSE and (span := _partly_lost(frontmatter, entry)):
            yield _cut(text, span, entry)


def _unquoted(text: str, repair: Repair, key: str) -> Slip:
    sign = repair.culprit.of(text)
    if sign == ":":
        message = "an unquoted value holds a colon before a space or a line end"
    elif sign in "'\"":
        message = "the quotes around a value are unbalanced, or hold a bad escape"
    else:
        message = (
            f"an unquoted value cannot start with {'a backtick' if sign == '`' else f'`{sign}`'}"
        )
    reason = Reason(Cause.UNQUOTED_VALUE, "dropped", message, _QUOTE, key, repair.span)
    return Slip(reason, (Edit(repair.span, quoted(repair.value)),))


def _cut(text: str, span: Span, entry: Entry) -> Slip:
    cure = Edit(span, quoted(fold(span.of(text))))
    if span == entry.value.span:
        word = shorten(span.of(text).split()[0], 30)
        message = f"YAML takes the `{word}` that starts `{entry.name}` for markup"
        return _slip(Cause.QUIRK, message, _QUOTE, cure, entry.name)
    word = shorten(text[entry.value.span.end : span.end].split()[0], 30)
    message = f"`{word}` starts a comment, which cuts `{entry.name}` short"
    return _slip(Cause.CUT_BY_COMMENT, message, _QUOTE, cure, entry.name)


def _unreadable_lines(frontmatter: Frontmatter) -> Iterator[Slip]:
    """YAML past repair. Leaving it out shows which other slips it hides."""
    if error := frontmatter.error:
        content = frontmatter.fences.content
        kept = [_with_cut_text(frontmatter, entry) for entry in frontmatter.entries]
        bounds = [Span(content.start, content.start), *kept, Span(content.end, content.end)]
        text, cure = frontmatter.source, []
        for before, after in pairwise(bounds):
            gap = Span(before.end, after.start)
            if gap.of(text).strip(" \r\n"):
                cure.append(Edit(gap, "\n"))
        message = f"the frontmatter is not valid YAML ({error.problem})"
        at = Span(error.offset, error.offset)
        reason = Reason(Cause.INVALID_YAML, "dropped", message, "Correct the YAML.", span=at)
        yield Slip(reason, tuple(cure))


def _with_cut_text(frontmatter: Frontmatter, entry: Entry) -> Span:
    """What a comment cuts off has a cure of its own."""
    lost = cut_text(frontmatter, entry)
    return Span(entry.span.start, lost.end) if lost else entry.span


def _lone_returns(frontmatter: Frontmatter, others: list[Slip]) -> list[Slip]:
    _, opening, content, closing = frontmatter.fences
    end = (closing or content).end
    found = _LONE_RETURN.finditer(frontmatter.source, opening.end, end + len("\r\n"))
    offsets = {match.start() for match in found if match.start() <= end}
    if offsets:
        offsets.difference_update(*(range(*edit.span) for slip in others for edit in slip.cure))
    if not offsets:
        return []
    message, remedy = "lines end in a carriage return alone", "Save the file with LF or CRLF."
    cure = tuple(Edit(Span(offset, offset + 1), "\n") for offset in sorted(offsets))
    return [Slip(Reason(Cause.QUIRK, "dropped", message, remedy, span=opening), cure)]

"""Moves a section of a skill's body to a file in `references/`, and leaves a link to it."""

import os
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple
from urllib.parse import unquote

from skills_ls.ide.files import Files
from skills_ls.ide.pointers import Pointer
from skills_ls.ide.rename import Edits
from skills_ls.ide.respelling import link_target
from skills_ls.index.checked import CheckedSkill
from skills_ls.spec.names import slug
from skills_ls.syntax.body import Heading, anchor_of
from skills_ls.syntax.document import Document
from skills_ls.syntax.placeholders import (
    declared_arguments,
    find_directives,
    find_placeholders,
    takes_arguments,
)
from skills_ls.syntax.possible_paths import HTML_TARGET
from skills_ls.text.edits import Edit, NewFile, Span, apply_edits
from skills_ls.text.paths import relative
from skills_ls.text.words import collapse, composed

FOLDER = "references"

_LONGEST_STEM = 60
_DEVICES_OF_WINDOWS = re.compile(r"con|prn|aux|nul|(?:com|lpt)\d")
_NOT_RELATIVE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*+:|[/~${]")
_HTML_ANCHOR = re.compile(r"""<\w[^<>]{0,500}?\s(?:id|name)=["']([^"'<>]++)["']""")
_FOOTNOTE = re.compile(r"\[\^([^\]\s]++)\]")
_LABEL = re.compile(r"\[([^\[\]]++)\](?:\[\])?\Z")


class Section(NamedTuple):
    heading: Heading
    span: Span
    """From the heading to the last text before the next one of its level."""


class Extraction(NamedTuple):
    file: NewFile
    edits: Edits


def movable_sections(document: Document) -> list[Section]:
    """Each that is longer than the link that would replace it, but for a title over everything."""
    text, lines = document.text, document.lines
    # A heading in a quotation or a list is part of that.
    headings = [h for h in document.body.headings if lines.position(h.span.start)[1] == 0]
    sections = []
    for index, heading in enumerate(headings):
        later = (headings[other] for other in range(index + 1, len(headings)))
        end = next((each.span.start for each in later if each.level <= heading.level), len(text))
        content = text[heading.span.end : end].rstrip()
        is_title = index == 0 and heading.level == 1 and end == len(text)
        longest_link = _link_sentence(heading, _stem(heading) + "-99")
        if not is_title and len(content.strip()) > len(longest_link):
            span = Span(heading.span.start, heading.span.end + len(content))
            sections.append(Section(heading, span))
    return sections


def obstacle(skill: CheckedSkill, section: Section, files: Files) -> str | None:
    """Why the section would not work in a file of its own."""
    document, span = skill.document, section.span
    text = document.text
    for found in find_placeholders(text, span, declared_arguments(document)):
        is_meant = found.kind != "position" or takes_arguments(document)
        if is_meant and not (found.escaped or found.look_alike):
            return f"{found.text} is filled in only in the skill's own file"
    if any(span.touches(d.span.start) and not d.quoted for d in find_directives(document)):
        return "A shell directive runs only in the skill's own file"
    notes = list(_outside_code(document, _FOOTNOTE))
    inside = {note[1] for note in notes if span.touches(note.start())}
    if any(note[1] in inside and not span.touches(note.start()) for note in notes):
        return "A footnote would be parted from its mark"
    if FOLDER in skill.bundle.files or files.real_path(_folder(skill)) != _folder(skill):
        return f"{FOLDER} is a file or a link, not a folder of the skill's own"
    return None


def extract(
    skill: CheckedSkill, section: Section, files: Files, incoming: list[Pointer]
) -> Extraction:
    """`incoming` are the paths that lead to the skill's file. The heading stays, over the link."""
    document, (heading, span) = skill.document, section
    stem = _free_stem(skill, heading, files)
    path = os.path.join(_folder(skill), f"{stem}.md")
    anchors = _new_anchors(document, section)

    def destination(anchor: str, is_from_moved: bool) -> tuple[str, str]:
        """The file that will hold an anchor, and its name there."""
        key = composed(unquote(anchor)).lower()
        is_moved, new = anchors.get(key, (False, key))
        if is_from_moved and key == heading.anchor:
            is_moved, new = True, anchor_of(heading.title)
        return (path if is_moved else skill.identity), (anchor if new == key else new)

    def retargeted(target: str, is_moved: bool) -> str:
        written, mark, anchor = target.partition("#")
        is_to_self = posixpath.normpath(written) == os.path.basename(skill.identity)
        if anchor and (is_to_self or not written):
            end, anchor = destination(anchor, is_moved)
            source = path if is_moved else skill.identity
            if end == source:
                return f"{'' if is_moved else written}#{anchor}"
            return f"{link_target(relative(end, os.path.dirname(source)))}#{anchor}"
        if not (is_moved and written) or _NOT_RELATIVE.match(target):
            return target
        return _from_folder(written) + mark + anchor

    def target_edits(within: Span, is_moved: bool) -> list[Edit]:
        found = (each for each in targets if within.start <= each.start < within.end)
        return [Edit(each, retargeted(each.of(document.text), is_moved)) for each in found]

    def copied(part: Span, is_moved: bool, more: Sequence[Edit] = ()) -> str:
        edited = apply_edits(document.text[: part.end], [*target_edits(part, is_moved), *more])
        return edited[part.start :]

    targets = sorted(_targets(document))
    needed_there, needed_here = _parted_definitions(document, span)
    moved = [copied(span, is_moved=True, more=_promotions(document, section))]
    moved += (copied(definition, is_moved=True) for definition in needed_there)
    left = ["", _link_sentence(heading, stem)]
    left += (copied(definition, is_moved=False) for definition in needed_here)

    edits = defaultdict[str, list[Edit]](list)
    blank_line = document.newline * 2
    edits[skill.identity] = [Edit(Span(heading.span.end, span.end), blank_line.join(left))]
    for part in (Span(0, span.start), Span(span.end, len(document.text))):
        changed = (e for e in target_edits(part, False) if e.text != e.span.of(document.text))
        edits[skill.identity] += changed
    for file, reference, target in incoming:
        if file != skill.identity and reference.anchor_span:
            end, anchor = destination(reference.anchor, is_from_moved=False)
            if end == path:
                whole = Span(reference.span.start, reference.anchor_span.end)
                new = relative(path, target.base)
                edits[file].append(Edit(whole, f"{link_target(new)}#{anchor}"))
            elif anchor != reference.anchor:
                edits[file].append(Edit(reference.anchor_span, anchor))
    return Extraction(NewFile(path, blank_line.join(moved) + document.newline), dict(edits))


def _folder(skill: CheckedSkill) -> str:
    return os.path.join(skill.bundle.directory, FOLDER)


def _stem(heading: Heading) -> str:
    stem = slug(heading.title)[:_LONGEST_STEM].rstrip("-") or "section"
    return f"{stem}-section" if _DEVICES_OF_WINDOWS.fullmatch(stem) else stem


def _free_stem(skill: CheckedSkill, heading: Heading, files: Files) -> str:
    def is_free(stem: str) -> bool:
        is_bundled = skill.bundle.find_any_case(f"{FOLDER}/{stem}.md")
        return not (is_bundled or files.exists(os.path.join(_folder(skill), f"{stem}.md")))

    stem = _stem(heading)
    return next(filter(is_free, (f"{stem}-{n}" if n > 1 else stem for n in count(1))))


def _link_sentence(heading: Heading, stem: str) -> str:
    link = f"[{FOLDER}/{stem}.md]({FOLDER}/{stem}.md)"
    is_korean = re.search("[가-힣]", composed(heading.title))
    return f"{link} 문서를 읽으세요." if is_korean else f"Read {link}."


def _new_anchors(document: Document, section: Section) -> dict[str, tuple[bool, str]]:
    """For each anchor, whether it moves, and its name then: equal titles are numbered by file."""
    content = Span(section.heading.span.end, section.span.end)
    staying, moving = Counter[str](), Counter[str]()
    anchors = {}
    for heading in document.body.headings:
        is_moved = content.touches(heading.span.start)
        plain = anchor_of(heading.title)
        seen = moving if is_moved else staying
        repeats = seen[plain]
        seen[plain] += 1
        if heading == section.heading:  # it stays, and is also the new file's title
            moving[plain] += 1
        anchors[heading.anchor] = (is_moved, f"{plain}-{repeats}" if repeats else plain)
    for tag in _outside_code(document, _HTML_ANCHOR):
        anchors[tag[1].lower()] = (content.touches(tag.start()), tag[1].lower())
    return anchors


def _targets(document: Document) -> Iterator[Span]:
    yield from (link.target_span for link in document.body.links)
    yield from (Span(*tag.span(1)) for tag in _outside_code(document, HTML_TARGET))


def _outside_code(document: Document, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
    matches = pattern.finditer(document.text, *document.body_span)
    return (found for found in matches if not document.body.code_at(found.start()))


def _from_folder(written: str) -> str:
    """A path from the skill's folder, as one from `references/`."""
    path = written.removeprefix("./")
    if path.startswith(f"{FOLDER}/"):
        return path.removeprefix(f"{FOLDER}/") or "./"
    return f"../{path}"


def _parted_definitions(document: Document, span: Span) -> tuple[list[Span], list[Span]]:
    """The `[label]: target` lines that the section needs from the rest, and the rest from it."""
    text = document.text
    definitions = {
        collapse(label[1]).casefold(): link.span
        for link in document.body.links
        if (label := re.match(r"\[([^\[\]]++)\]:", link.span.of(text)))
    }
    parted: dict[Span, bool] = {}
    for use in document.body.reference_links:
        label = _LABEL.search(use.of(text))
        definition = definitions.get(collapse(label[1]).casefold()) if label else None
        if definition and span.touches(use.start) != span.touches(definition.start):
            parted[definition] = span.touches(use.start)
    return [d for d in parted if parted[d]], [d for d in parted if not parted[d]]


def _promotions(document: Document, section: Section) -> list[Edit]:
    """The section's heading becomes the file's title, and those below it follow."""
    surplus = section.heading.level - 1
    starts = (h.span.start for h in document.body.headings if section.span.touches(h.span.start))
    marked = (start for start in starts if document.text.startswith("#" * (surplus + 1), start))
    return [Edit(Span(start, start + surplus), "") for start in marked]

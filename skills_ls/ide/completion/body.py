"""Completion in the body: paths, anchors, placeholders and skills."""

import os
import posixpath
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from urllib.parse import unquote

from skills_ls.ide.completion.flags import flag_items
from skills_ls.ide.completion.items import Completion, skill_items
from skills_ls.ide.completion.project_paths import project_items
from skills_ls.ide.files import Files
from skills_ls.ide.respelling import link_target
from skills_ls.ide.symbols import placeholder_meaning
from skills_ls.index.checked import CheckedFile, CheckedSkill
from skills_ls.syntax.body import CodeBlock
from skills_ls.syntax.document import Document, parse
from skills_ls.syntax.placeholders import VARIABLES, declared_arguments
from skills_ls.syntax.references import SKILL_FOLDER_PREFIXES, Origin, written_path
from skills_ls.text.edits import Edit, Span, insert
from skills_ls.text.escape import printable
from skills_ls.text.paths import is_within
from skills_ls.text.words import composed

_LINE_TAIL = 500
_LINK_TARGET = re.compile(r"(?:\]\(|^\[[^\]^]++\]: ++)<?([^\s()<>]*+)$")
_INLINE_TARGET = re.compile(r"\]\((?P<folder>[^\s()<>{}]*+)\Z")
_REST_OF_WORD = re.compile(r"(?:[\w%@+-]|[./](?=\w))*+", re.ASCII)
_PREFIXED_PATH = re.compile(rf"(?:{'|'.join(map(re.escape, SKILL_FOLDER_PREFIXES))})([\w./@+-]*+)$")
_PROJECT_PATH = re.compile(r"\$\{?CLAUDE_PROJECT_DIR\}?\"?/([\w./@+-]*+)$")
_PATH = re.compile(r"(?<![^\s`\"'=])[\w./@+-]*+$")
_SIGNED_WORD = re.compile(r"(?:\$\{?|\{|(?<![^\s(`\"'])/)[\w:-]*+$")


def body_items(file: CheckedFile, line: Span, offset: int, files: Files) -> Iterable[Completion]:
    before = file.document.text[max(line.start, offset - _LINE_TAIL) : offset]

    def replacing(typed: str) -> Span:
        return _with_rest(file, offset - len(typed), offset)

    def in_project(typed: str, origin: Origin) -> Iterator[Completion]:
        span = replacing(typed.rpartition("/")[2])
        return project_items(file, typed, span, files, origin, in_link=bool(link))

    if link := _LINK_TARGET.search(before):
        path, is_anchor, anchor = link[1].partition("#")
        if is_anchor:
            return _anchors(file, path, replacing(anchor), files)
        if not path.startswith(("{", "$")):
            # A link starts at its own file, and any other path at the skill's folder.
            bundled = _paths(file, posixpath.dirname(file.own_path), path, offset, in_link=True)
            return chain(bundled, in_project(path, "file"))
    if from_project := _PROJECT_PATH.search(before):
        return in_project(from_project[1], "project")
    if prefixed := _PREFIXED_PATH.search(before):
        return _paths(file, "", prefixed[1], offset, in_link=bool(link))
    if signed := _SIGNED_WORD.search(before):
        if _is_plain_code(file, before, signed[0], offset):
            return ()
        return _placeholders_and_skills(file, signed[0], replacing(signed[0]))
    if flags := list(flag_items(file, line, offset)):
        return flags
    if (path_typed := _PATH.search(before)) and _is_path_in_code(file, before, path_typed, offset):
        typed = path_typed[0]
        bundled = _paths(file, "", typed, offset, in_link=False)
        if not typed:  # most code spans are no paths
            return bundled
        origin: Origin = "file" if typed.startswith("../") else "project"
        return chain(
            bundled, in_project(typed.removeprefix("@") if "/" in typed else typed, origin)
        )
    return ()


def _with_rest(file: CheckedFile, start: int, offset: int) -> Span:
    """Up to the end of the word that the cursor is in, so that none of it is left over."""
    rest = _REST_OF_WORD.match(file.document.text, offset)
    return Span(start, rest.end() if rest else offset)


def _is_plain_code(file: CheckedFile, before: str, typed: str, offset: int) -> bool:
    """In a code block, a lone `{` and a `/` after other words are seldom ours."""
    is_doubtful = typed == "{" or (typed[0] == "/" and before.strip(" \t>") != typed)
    return is_doubtful and isinstance(file.document.body.code_at(offset - 1), CodeBlock)


def _is_path_in_code(file: CheckedFile, before: str, typed: re.Match[str], offset: int) -> bool:
    """In a block most words are not paths, so wait there for a slash."""
    if before.lstrip().startswith(("```", "~~~")) or before[: typed.start()].endswith("``"):
        return False
    if before.count("`") % 2:
        return bool(typed[0]) or before.endswith("`")
    return "/" in typed[0] and file.document.body.code_at(offset - 1) is not None


def _paths(
    file: CheckedFile, start: str, typed: str, offset: int, in_link: bool
) -> Iterator[Completion]:
    """Everything below the folder typed so far, so that a file's own name finds it too."""
    if (bundle := file.resolver.bundle) is None:
        return
    folder, _, partial = typed.rpartition("/")
    prefix = f"{_in_bundle(start, folder)}/".removeprefix("./")
    span = _with_rest(file, offset - len(partial), offset)
    others = (path for path in bundle.files if path != file.own_path)
    skill_file = [os.path.basename(file.owner)] if file.owner else []
    folders = (f"{path}/" for path in bundle.folders if path not in bundle.unentered)
    paths = (composed(path) for path in (*skill_file, *others, *folders))
    below = [path[len(prefix) :] for path in paths if path.startswith(prefix)]
    for path in sorted(filter(None, below), key=lambda path: (path.rstrip("/").count("/"), path)):
        is_hidden = "/." in f"/{path}" and not partial.startswith(".")
        if not is_hidden and unquote(partial).casefold() in path.casefold() and path.isprintable():
            text = link_target(path) if in_link else path
            yield Completion(path, "folder" if path.endswith("/") else "file", span, text)


def _in_bundle(start: str, written: str) -> str:
    """The path from the skill's folder, of one that is written from its subfolder `start`."""
    return composed(posixpath.normpath(posixpath.join(start, unquote(written).lstrip("/"))))


def _anchors(file: CheckedFile, linked: str, span: Span, files: Files) -> Iterator[Completion]:
    document = _linked_page(file, linked, files) if linked else file.document
    for heading in document.body.headings:
        if heading.anchor:
            yield Completion(
                heading.anchor, "value", span, heading.anchor, printable(heading.title)
            )


def _linked_page(file: CheckedFile, linked: str, files: Files) -> Document:
    """Empty unless it is one of the skill's own files."""
    target = file.resolver.find("file", written_path(unquote(linked)))
    folder = file.resolver.skill
    if target and folder and is_within(target.path, folder):
        return parse(files.text(target.path) or "")
    return parse("")


def _placeholders_and_skills(file: CheckedFile, typed: str, span: Span) -> Iterator[Completion]:
    """Placeholders, and skills as `/name` or `$name`."""
    sign = typed[:2] if typed.startswith("${") else typed[0]
    if isinstance(file, CheckedSkill):  # nothing is filled in where a model reads a bundled page
        yield from _placeholders(file.document, sign, span)
    if sign in ("/", "$"):
        yield from skill_items(file, sign, typed[1:], span)


def _placeholders(document: Document, sign: str, span: Span) -> Iterator[Completion]:
    names = declared_arguments(document)
    positions = {f"${name}": position for position, name in enumerate(names)}
    if sign.endswith("{") and document.text.startswith("}", span.end):
        span = Span(span.start, span.end + 1)  # the editor has closed the brace
    for token in ("$ARGUMENTS", *positions, *VARIABLES):
        if token.startswith(sign):
            meaning = placeholder_meaning(token, positions.get(token, 0))
            yield Completion(token, "variable", span, token, "", meaning)


def as_reference_link(document: Document, item: Completion) -> Completion:
    """`[text][path]` and its definition, in place of an inline link that would need escapes.

    Markdown allows no bare space in a target, and VS Code's checker decodes neither `%20` nor `<>`.
    """
    text, (start, end) = document.text, item.span
    opening = _INLINE_TARGET.search(text, max(start - _LINE_TAIL, 0), start)
    if item.kind != "file" or not opening:
        return item
    target = opening["folder"] + item.text
    path, rest = unquote(target), text[end : document.lines.span_at(end).end]
    if path == target or re.search(r"[\[\]\\]", path) or rest.startswith(("#", ' "')):
        return item
    also = [Edit(Span(opening.start() + 1, start), f"[{unquote(opening['folder'])}")]
    closing, definition = "]", f"[{path}]: {target}"
    if rest.startswith(")"):
        end += 1
    if definition not in text:
        last = len(text.rstrip())
        if last > end:
            also.append(insert(last, document.newline * 2 + definition))
        else:  # edits must not touch
            closing += document.newline * 2 + definition
    return item._replace(span=Span(start, end), text=item.label + closing, also=tuple(also))

"""Completion. It reads the line rather than the tree, since a half-typed line seldom parses."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Literal, NamedTuple
from urllib.parse import unquote

from skills_ls.ide.files import Files
from skills_ls.ide.hover import field_help
from skills_ls.ide.key_paths import YAML_KEY, word_around, yaml_parents
from skills_ls.ide.respelling import link_target
from skills_ls.ide.symbols import placeholder_meaning
from skills_ls.ide.template import new_skill, new_skill_snippet
from skills_ls.index.checked import CheckedSkill
from skills_ls.spec.hooks import EVENTS, HANDLERS, HOOK_KEYS, TOOL_EVENTS
from skills_ls.spec.tools import TOOLS
from skills_ls.syntax.body import CodeBlock
from skills_ls.syntax.document import Document, parse
from skills_ls.syntax.placeholders import VARIABLES, declared_arguments
from skills_ls.syntax.quoting import as_scalar
from skills_ls.syntax.references import SKILL_FOLDER_PREFIXES
from skills_ls.syntax.tool_lists import TOOL_KEYS
from skills_ls.text.edits import Edit, Span, insert
from skills_ls.text.escape import printable
from skills_ls.text.lines import next_line_start
from skills_ls.text.words import composed, shorten

MOST_ITEMS = 200

_LINE_TAIL = 500
_LONE_WORD = re.compile(r"(?P<indent>[ \t]*+(?:- ++)?)[\w-]*+")
_LINK_TARGET = re.compile(r"(?:\]\(|^\[[^\]^]++\]: ++)<?([^\s()<>]*+)$")
_INLINE_TARGET = re.compile(r"\]\((?P<folder>[^\s()<>{}]*+)\Z")
_REST_OF_WORD = re.compile(r"(?:[\w%@+-]|[./](?=\w))*+", re.ASCII)
_PREFIXED_PATH = re.compile(rf"(?:{'|'.join(map(re.escape, SKILL_FOLDER_PREFIXES))})([\w./@+-]*+)$")
_PATH = re.compile(r"(?<![^\s`\"'=])[\w./@+-]*+$")
_SIGNED_WORD = re.compile(r"(?:\$\{?|\{|(?<![^\s(`\"'])/)[\w:-]*+$")


class Completion(NamedTuple):
    label: str
    kind: Literal[
        "key", "value", "tool", "event", "file", "folder", "skill", "variable", "template"
    ]
    span: Span
    """The text that it replaces."""
    text: str
    detail: str = ""
    """Plain text."""
    documentation: str = ""
    """Markdown of our own."""
    snippet: str | None = None
    also: tuple[Edit, ...] = ()
    """Edits elsewhere in the file."""


def complete(skill: CheckedSkill, offset: int, files: Files) -> list[Completion]:
    document = skill.document
    line = document.lines.span_at(offset)
    is_blank = not document.text.strip("\ufeff- \t\r\n") and len(document.text) < 10
    if is_blank and skill.kind == "skill":
        name = composed(skill.placement.folder_name)
        span = line if "-" in line.of(document.text) else Span(offset, offset)
        whole_file = Completion("---", "template", span, new_skill(name), "a new skill")
        if "-" not in document.text.replace(span.of(document.text), "", 1):
            return [whole_file._replace(snippet=new_skill_snippet(name))]
    found: Iterable[Completion]
    if _in_frontmatter(document, line):
        found = _frontmatter(skill, line, offset, files)
    elif line.start >= document.body_span.start:
        found = _body(
            skill, document.text[max(line.start, offset - _LINE_TAIL) : offset], offset, files
        )
    else:
        return []
    return list(islice(found, MOST_ITEMS))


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
    end += rest.startswith(")")
    if definition not in text:
        last = len(text.rstrip())
        if last > end:
            also.append(insert(last, document.newline * 2 + definition))
        else:  # edits must not touch
            closing += document.newline * 2 + definition
    return item._replace(span=Span(start, end), text=item.label + closing, also=tuple(also))


def _in_frontmatter(document: Document, line: Span) -> bool:
    if document.frontmatter is None:
        return False
    _, opening, content, closing = document.frontmatter.fences
    if closing:
        return content.start <= line.start < content.end
    return opening.end < line.start <= content.end < next_line_start(document.text, line.end) + 1


def _frontmatter(
    skill: CheckedSkill, line: Span, offset: int, files: Files
) -> Iterator[Completion]:
    text = skill.document.text
    before, after = text[line.start : offset], text[offset : line.end]
    word = word_around(before, after, offset)
    parents = yaml_parents(skill.document, line, before)
    entry = YAML_KEY.match(before)
    path = [*parents, entry["key"]] if entry else parents

    is_matcher = len(path) == 3 and path[1] in TOOL_EVENTS and path[2] == "matcher"
    top = path[0] if path and path[0] in skill.fields else None
    if top == "skills":
        yield from _skills(skill, "", word.of(text), word)
    elif is_matcher or top in TOOL_KEYS:
        if text.endswith("Skill(", 0, word.start):
            yield from _skills(skill, "", word.of(text), word)
        elif before.count("(") <= before.count(")") and not re.search(r" #|\)[\w-]*$", before):
            yield from _values("tool", TOOLS, word, before)
    elif entry and len(path) == 1:
        if typed := re.fullmatch(r"\s*+[\"']?+([^\s#]*)", entry["value"]):
            rest = re.split(r"[\s\"']", after, maxsplit=1)[0]
            value = Span(offset - len(typed[1]), offset + len(rest))
            yield from _field_values(skill, entry["key"], value, before, files)
    elif entry and path[0] == "hooks" and path[-1] == "type":
        needs = {kind: f"Needs `{'`, `'.join(keys)}`." for kind, keys in HANDLERS.items()}
        yield from _values("value", needs, word, before)
    elif _LONE_WORD.fullmatch(before):
        colon = "" if text.startswith(":", word.end) else ":"
        if parents == ["hooks"]:
            present = re.findall(r"[\r\n] ++(\w++):", _others(skill.document, word))
            events = (event for event in EVENTS if event not in present)
            yield from (Completion(e, "event", word, e + colon, "", EVENTS[e]) for e in events)
        elif parents[:1] == ["hooks"]:
            handler = ("type", *dict.fromkeys(key for keys in HANDLERS.values() for key in keys))
            keys = ("matcher", "hooks") if len(parents) == 2 else handler
            for key in keys:
                text = _gap(word, before) + key + (colon and ": ")
                yield Completion(key, "key", word, text, "", HOOK_KEYS[key])
        elif word.start == line.start:
            yield from _keys(skill, word, colon and ": ")


def _keys(skill: CheckedSkill, word: Span, colon: str) -> Iterator[Completion]:
    present = re.findall(r"(?<![^\r\n])([\w-]++):", _others(skill.document, word).lower())
    for key, field in skill.fields.items():
        if key.lower() not in present:
            detail = "required" if field.required else ""
            yield Completion(key, "key", word, key + colon, detail, field_help(field))


def _others(document: Document, word: Span) -> str:
    """The frontmatter without the word being typed."""
    start, end = document.frontmatter.fences.content if document.frontmatter else word
    return document.text[start : word.start] + document.text[word.end : end]


def _field_values(
    skill: CheckedSkill, key: str, word: Span, before: str, files: Files
) -> Iterator[Completion]:
    if key == "name" and skill.kind == "skill":
        name = composed(skill.placement.folder_name)
        is_quoted = skill.document.text[word.start - 1] in "\"'"
        text = _gap(word, before) + (name if is_quoted else as_scalar(name))
        yield Completion(name, "value", word, text, "the folder's name")
    elif key in skill.fields:
        own = dict.fromkeys(files.agents() if key == "agent" else (), "One of your own agents.")
        yield from _values("value", {**skill.fields[key].values, **own}, word, before)


def _values(
    kind: Literal["value", "tool"], meanings: Mapping[str, str], word: Span, before: str
) -> Iterator[Completion]:
    for value, meaning in meanings.items():
        yield Completion(value, kind, word, _gap(word, before) + value, "", meaning)


def _gap(word: Span, before: str) -> str:
    """YAML needs a space after the colon or dash that was just typed."""
    return " " if word.start == word.end and before.endswith((":", "-")) else ""


def _body(skill: CheckedSkill, before: str, offset: int, files: Files) -> Iterable[Completion]:
    def back(typed: str) -> Span:
        return _with_rest(skill, offset - len(typed), offset)

    if link := _LINK_TARGET.search(before):
        path, is_anchor, anchor = link[1].partition("#")
        if is_anchor:
            return _anchors(skill, path, back(anchor), files)
        if not path.startswith(("{", "$")):
            return _paths(skill, path, offset, in_link=True)
    if prefixed := _PREFIXED_PATH.search(before):
        return _paths(skill, prefixed[1], offset, in_link=bool(link))
    if signed := _SIGNED_WORD.search(before):
        if _is_plain_code(skill, before, signed[0], offset):
            return ()
        return _signed(skill, signed[0], back(signed[0]))
    if (path_typed := _PATH.search(before)) and _is_path_in_code(skill, before, path_typed, offset):
        return _paths(skill, path_typed[0], offset, in_link=False)
    return ()


def _with_rest(skill: CheckedSkill, start: int, offset: int) -> Span:
    """Up to the end of the word that the cursor is in, so that none of it is left over."""
    rest = _REST_OF_WORD.match(skill.document.text, offset)
    return Span(start, rest.end() if rest else offset)


def _is_plain_code(skill: CheckedSkill, before: str, typed: str, offset: int) -> bool:
    """In a code block, a lone `{` and a `/` after other words are seldom ours."""
    is_doubtful = typed == "{" or (typed[0] == "/" and before.strip(" \t>") != typed)
    return is_doubtful and isinstance(skill.document.body.code_at(offset - 1), CodeBlock)


def _is_path_in_code(skill: CheckedSkill, before: str, typed: re.Match[str], offset: int) -> bool:
    """In a block most words are not paths, so wait there for a slash."""
    if before.lstrip().startswith(("```", "~~~")) or before[: typed.start()].endswith("``"):
        return False
    if before.count("`") % 2:
        return bool(typed[0]) or before.endswith("`")
    return "/" in typed[0] and skill.document.body.code_at(offset - 1) is not None


def _paths(skill: CheckedSkill, typed: str, offset: int, in_link: bool) -> Iterator[Completion]:
    """Everything below the folder typed so far, so that a file's own name finds it too."""
    folder, _, partial = typed.rpartition("/")
    prefix = f"{composed(unquote(folder))}/".removeprefix("./").lstrip("/")
    span, bundle = _with_rest(skill, offset - len(partial), offset), skill.bundle
    folders = (f"{path}/" for path in bundle.folders if path not in bundle.unentered)
    paths = (composed(path) for path in (*bundle.files, *folders))
    below = [path[len(prefix) :] for path in paths if path.startswith(prefix)]
    for path in sorted(filter(None, below), key=lambda path: (path.rstrip("/").count("/"), path)):
        is_hidden = "/." in f"/{path}" and not partial.startswith(".")
        if not is_hidden and unquote(partial).casefold() in path.casefold() and path.isprintable():
            text = link_target(path) if in_link else path
            yield Completion(path, "folder" if path.endswith("/") else "file", span, text)


def _anchors(skill: CheckedSkill, path: str, span: Span, files: Files) -> Iterator[Completion]:
    document = skill.document
    if path:
        spelt = skill.bundle.find(composed(unquote(path)).removeprefix("./"))
        document = parse((spelt and files.text(f"{skill.bundle.directory}/{spelt}")) or "")
    for heading in document.body.headings:
        if heading.anchor:
            yield Completion(
                heading.anchor, "value", span, heading.anchor, printable(heading.title)
            )


def _signed(skill: CheckedSkill, typed: str, span: Span) -> Iterator[Completion]:
    """Placeholders, and skills as `/name` or `$name`."""
    names = declared_arguments(skill.document)
    positions = {f"${name}": position for position, name in enumerate(names)}
    sign = typed[:2] if typed.startswith("${") else typed[0]
    if sign.endswith("{") and skill.document.text.startswith("}", span.end):
        span = Span(span.start, span.end + 1)  # the editor has closed the brace
    for token in ("$ARGUMENTS", *positions, *VARIABLES):
        if token.startswith(sign):
            meaning = placeholder_meaning(token, positions.get(token, 0))
            yield Completion(token, "variable", span, token, "", meaning)
    if sign in ("/", "$"):
        yield from _skills(skill, sign, typed[1:], span)


def _skills(checked: CheckedSkill, sign: str, typed: str, span: Span) -> Iterator[Completion]:
    seen = {checked.name}
    for skill in checked.snapshot.skills:
        if skill.name not in seen and typed.casefold() in skill.name.casefold():
            seen.add(skill.name)
            detail = printable(shorten(skill.summary.pitch, 100))
            yield Completion(sign + skill.name, "skill", span, sign + skill.name, detail)

"""The parts of a body that assistants replace or run: variables, arguments, shell directives."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import Literal, NamedTuple

from skills_ls.syntax.body import CodeBlock
from skills_ls.syntax.document import Document
from skills_ls.syntax.tool_lists import list_items
from skills_ls.text.edits import Edit, Span, apply_edits
from skills_ls.text.lines import LINE_END

VARIABLES = {
    "{baseDir}": "The skill's folder.",
    "${CLAUDE_SKILL_DIR}": "The skill's folder.",
    "${CLAUDE_PROJECT_DIR}": "The workspace folder.",
    "${CLAUDE_PLUGIN_ROOT}": "The folder of the plugin that holds the skill.",
}

_PLACEHOLDER = re.compile(
    "|".join(map(re.escape, VARIABLES))
    + r"|\$(?:ARGUMENTS\[(?P<indexed>[0-9]{1,6})\]|(?P<position>[0-9]{1,6}+)(?![0-9A-Za-z_])"
    + r"|(?P<name>[^\W\d][\w-]*+))"
)
_PERIOD = r"(?:mo|month|yr|year|week|day|hr|hour|user|seat|GB|월|년)\b"
_PRICE = (
    rf"(?<=US)\$|\$[0-9]++(?:[.,][0-9]|(?:/| per | an? ){_PERIOD}| (?:[mb]illion|USD|dollars)\b)"
)
_AWK_PROGRAM = re.compile(r"awk\b[^'\r\n]{0,80}+'[^']{0,2000}+'")
_DIRECTIVE = re.compile(r"!(?<!\S!)`([^`\r\n]++)`")


LookAlike = Literal["a price", "an awk field"]


class Placeholder(NamedTuple):
    span: Span
    kind: Literal["variable", "all", "indexed", "position", "name"]
    """`${CLAUDE_SKILL_DIR}`, `$ARGUMENTS`, `$ARGUMENTS[0]`, `$0` or a declared `$name`."""
    text: str
    position: int = 0
    escaped: bool = False
    """An argument token with a backslash before it."""
    look_alike: LookAlike | None = None
    """What a `$N` is, if it is certainly no argument."""


class Directive(NamedTuple):
    span: Span
    command: str
    quoted: bool
    """Inside other code, so probably an example."""


def find_placeholders(text: str, span: Span, names: Collection[str] = ()) -> Iterator[Placeholder]:
    """The placeholders in `span`. `names` are the declared arguments, in order."""
    positions = {name: position for position, name in enumerate(names)}
    awk_programs = _AWK_PROGRAM.finditer(text, *span)
    awk_span = Span(0, 0)
    for found in _PLACEHOLDER.finditer(text, *span):
        start, end = found.span()
        escaped = start > span.start and text[start - 1] == "\\"
        if found["indexed"]:
            position = int(found["indexed"])
            yield Placeholder(Span(start, end), "indexed", found[0], position, escaped)
        elif found["position"]:
            while awk_span.end <= start:
                program = next(awk_programs, None)
                awk_span = Span(*program.span()) if program else Span(span.end, span.end)
            look_alike: LookAlike | None = "an awk field" if awk_span.start < start else None
            if not look_alike and re.compile(_PRICE).match(text, start):
                look_alike = "a price"
            position = int(found["position"])
            yield Placeholder(Span(start, end), "position", found[0], position, escaped, look_alike)
        elif found["name"] is None:
            # `${baseDir}` is a variable of the skill's own shell or JavaScript code.
            if found[0] != "{baseDir}" or not text.endswith("$", span.start, start):
                yield Placeholder(Span(start, end), "variable", found[0])
        elif name := _declared(found["name"], positions):
            token = Span(start, start + 1 + len(name))
            kind: Literal["all", "name"] = "all" if name == "ARGUMENTS" else "name"
            yield Placeholder(token, kind, f"${name}", positions.get(name, 0), escaped)


def expand_variables(text: str, variables: Mapping[str, str]) -> str:
    found = find_placeholders(text, Span(0, len(text)))
    edits = (Edit(each.span, variables[each.text]) for each in found if each.text in variables)
    return apply_edits(text, edits)


def declared_arguments(document: Document) -> list[str]:
    """The names in `arguments`, in order."""
    return [item.text for item in list_items(document.frontmatter, "arguments")]


def takes_arguments(document: Document) -> bool:
    """Whether the skill shows that it expects some, so that a `$1` is likely meant."""
    is_declared = document.frontmatter and document.frontmatter.get("arguments")
    return bool("$ARGUMENTS" in document.text or document.field("argument-hint") or is_declared)


def find_directives(document: Document) -> list[Directive]:
    """Each `` !`command` `` and each block fenced with three backticks and `!`."""
    text = document.text
    directives = []
    for found in _DIRECTIVE.finditer(text, *document.body_span):
        quoted = document.body.code_at(found.start()) is not None
        directives.append(Directive(Span(*found.span()), found[1], quoted))
    if "```!" in text:
        blocks = (block for block in document.body.code_blocks if block.info == "!")
        directives += (Directive(block.span, _script(text, block), False) for block in blocks)
    return sorted(directives)


def _declared(word: str, positions: Collection[str]) -> str | None:
    """The name that `word` starts with: a hyphen or a Korean particle may follow it."""
    ascii_part = re.match(r"[\w-]*", word, re.ASCII)
    stems = (word, ascii_part[0] if ascii_part else "", word.partition("-")[0])
    return next((stem for stem in stems if stem == "ARGUMENTS" or stem in positions), None)


def _script(text: str, block: CodeBlock) -> str:
    lines = LINE_END.split(block.span.of(text).rstrip())
    return "\n".join(lines[1:-1] if block.closed else lines[1:])

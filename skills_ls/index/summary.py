"""What the rest of the workspace can see of one skill: its header, never its body."""

import json
import re
from hashlib import sha256
from typing import Literal, NamedTuple

from skills_ls.index.invocation import invocation_of
from skills_ls.syntax.document import Document
from skills_ls.syntax.nodes import Mapping, Scalar, Sequence
from skills_ls.syntax.placeholders import find_directives
from skills_ls.syntax.tool_lists import list_items
from skills_ls.syntax.values import to_json
from skills_ls.text.escape import printable
from skills_ls.text.lines import line_spans
from skills_ls.text.tokens import estimate_tokens
from skills_ls.text.words import collapse, composed, shorten

Kind = Literal["skill", "command"]

_FIRST_LINE_LENGTH = 250


class Summary(NamedTuple):
    source: str
    """A hash of the file's bytes."""
    problem: str | None
    """Why it cannot be loaded, as a clause."""
    name: str | None
    description: str | None
    when_to_use: str | None
    argument_hint: str | None
    model_invocable: bool
    user_invocable: bool
    mode: bool
    body_tokens: int
    has_grants: bool = False
    """It pre-approves tools, registers hooks or embeds shell commands."""
    slip: str | None = None
    """A sentence, if a field on who may invoke it has a slip in it."""
    paths: tuple[str, ...] = ()
    """Globs for the files that it is meant for."""
    metadata: str = "{}"
    """As JSON, which can be hashed and takes little memory."""

    @property
    def pitch(self) -> str:
        """What the catalog says of the skill, on one line."""
        pitch = collapse(f"{self.description or ''} {self.when_to_use or ''}")
        # The same string, where it will do, spares a large catalog a copy of every description.
        return self.description if self.description == pitch else pitch


def summarize(document: Document, source: str = "", kind: Kind = "skill") -> Summary:
    name = document.field("name") if kind == "skill" else None
    description = document.field("description")
    if kind == "command" and not description:
        description = _first_line(document)
    invocation = invocation_of(document.frontmatter)
    return Summary(
        source=source,
        problem=_problem(document, kind) or (None if description else _undescribed(document)),
        name=name and clean_name(name),
        description=description,
        when_to_use=document.field("when_to_use"),
        argument_hint=document.field("argument-hint"),
        model_invocable=invocation.by_model,
        user_invocable=invocation.by_user,
        mode=bool(document.flag("mode")),
        body_tokens=estimate_tokens(document.body_span.of(document.text)),
        has_grants=_has_grants(document),
        slip=invocation.slip,
        paths=_paths(document) if kind == "skill" else (),
        metadata=_metadata(document),
    )


def clean_name(written: str) -> str:
    """A name in the one spelling that it is listed and looked up by."""
    return printable(collapse(composed(written)))


def fingerprint(data: bytes) -> str:
    return sha256(data).hexdigest()[:32]


def _has_grants(document: Document) -> bool:
    hooks = document.frontmatter and document.frontmatter.get("hooks")
    return bool(
        list_items(document.frontmatter, "allowed-tools")
        or (hooks and isinstance(hooks.value, Mapping) and to_json(hooks.value))
        or any(not directive.quoted for directive in find_directives(document))
    )


def _paths(document: Document) -> tuple[str, ...]:
    """A list, or a string with commas. A comma in braces is part of its glob."""
    if not (entry := document.frontmatter and document.frontmatter.get("paths")):
        return ()
    values = entry.value.items if isinstance(entry.value, Sequence) else (entry.value,)
    written = [value.value for value in values if isinstance(value, Scalar) and not value.is_null]
    globs = re.findall(r"(?:\{[^{}]*\}|[^,\n])+", "\n".join(written))
    return tuple(filter(None, map(str.strip, globs)))


def _metadata(document: Document) -> str:
    entry = document.frontmatter and document.frontmatter.get("metadata")
    if entry and isinstance(entry.value, Mapping):
        return json.dumps(to_json(entry.value), ensure_ascii=False)
    return "{}"


def _problem(document: Document, kind: Kind) -> str | None:
    frontmatter = document.frontmatter
    if document.fault:
        return document.fault.message
    if frontmatter is None:
        return "it has no frontmatter, and so no description" if kind == "skill" else None
    if frontmatter.fences.closing is None:
        return "its frontmatter has no closing `---`"
    if error := frontmatter.error:
        if error.past_limit:
            return f"its frontmatter is past a limit: {error.problem}"
        line = document.lines.line_of(error.offset) + 1
        return f"its frontmatter is not valid YAML near line {line}; `skills-ls check` says why"
    return None


def _undescribed(document: Document) -> str:
    entry = document.frontmatter and document.frontmatter.get("description")
    is_block = entry and not isinstance(entry.value, Scalar)
    return "its description is a list or a mapping" if is_block else "it has no description"


def _first_line(document: Document) -> str | None:
    for span in line_spans(document.text, *document.body_span):
        line = re.sub(r"^#+\s", "", span.of(document.text).strip()).strip()
        if re.search(r"\w", line) and not line.startswith("<!--"):
            return shorten(line, _FIRST_LINE_LENGTH)
    return None

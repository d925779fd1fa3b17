"""Writes a new path in place of an old one, as a link, a command or a JSON string needs it."""

import json
import os
import re
from urllib.parse import quote

from skills_ls.ide.files import SCRIPT_SUFFIXES
from skills_ls.spec.file_names import is_markdown
from skills_ls.syntax.body import SHELLS, CodeBlock
from skills_ls.syntax.document import Document
from skills_ls.syntax.references import PathReference, variable_before
from skills_ls.text.edits import Edit, Span

_SPECIAL_TO_SHELLS = re.compile(r"[^\w./@+,:=%-]")
_SHELLS = SHELLS | {"powershell", "pwsh"}
_TOLD_TO_RUN = re.compile(r"(?i)(?:!|\b(?:run|execute):? )\Z")
_JSON_MEMBER = re.compile(r'(?:"(?P<key>\w+)"\s*:\s*)?"(?P<value>(?:[^"\\]|\\.)*+)"')
_YAML_COMMAND = re.compile(r"(?:\bcommand: *+|[\"']?Bash\()(?P<head>(?:(?!\)).)*)\Z")


def respelt(file: str, document: Document, reference: PathReference, path: str) -> Edit | None:
    """The edit that makes `reference` say `path`, in the style of the old one.

    None where no spelling is known to work.
    """
    text, span = document.text, reference.span
    old = span.of(text)
    if old.startswith("./") and not path.startswith("../"):
        path = f"./{path}"
    if old.endswith("/"):
        path += "/"
    if reference.is_link or text.endswith("](/", 0, span.start):
        return Edit(span, path if text[span.start - 1] == "<" else link_target(path))
    if not _SPECIAL_TO_SHELLS.search(path):
        return Edit(span, path)
    if file.endswith(SCRIPT_SUFFIXES):
        return None  # each language quotes in its own way
    if is_import(file, text, span):
        # Claude Code 2.1.358 reads `\ ` as a space there, and any other sign as itself.
        is_claudes = os.path.basename(file).startswith("CLAUDE.")
        return Edit(span, path.replace(" ", "\\ ")) if is_claudes or " " not in path else None
    if file.endswith(".json"):
        return _in_json(file, text, span, path)
    if not is_markdown(file) or span.start < document.body_span.start:
        return _in_yaml(document, span, path)
    return _in_markdown(document, span, path)


def is_import(file: str, text: str, span: Span) -> bool:
    """Whether the path is an `@path`, by which one Markdown file takes in another."""
    return is_markdown(file) and text.endswith("@", 0, span.start)


def link_target(path: str) -> str:
    return "".join(quote(sign) if sign in " ()<>#%" else sign for sign in path)


def _in_markdown(document: Document, span: Span, path: str) -> Edit:
    text, code = document.text, document.body.code_at(span.start)
    line = document.lines.span_at(span.start)
    word = _with_variable(text, span)
    if code is None:
        # In prose, nothing else would show where the path ends.
        is_set_off = text.endswith(('"', "'", "[", "*"), 0, word.start)
        return Edit(span, path) if is_set_off else _wrapped(text, span, path, "`")
    bounds = line if isinstance(code, CodeBlock) else code
    before = text[bounds.start : word.start].lstrip("`")
    after = text[span.end : bounds.end].rstrip("`")
    has_other_words = bool(re.search(r"\w", before) or re.match(r" +[^\s#]", after))
    if isinstance(code, CodeBlock):
        language = code.language
        is_tree = "─" in before
        is_command = language in _SHELLS or (not language and has_other_words and not is_tree)
    else:
        is_command = has_other_words or bool(_TOLD_TO_RUN.search(text[line.start : code.start]))
    return _wrapped(text, span, path, '"') if is_command and _is_bare(before) else Edit(span, path)


def _in_json(file: str, text: str, span: Span, path: str) -> Edit:
    path = json.dumps(path, ensure_ascii=False)[1:-1]
    members = _JSON_MEMBER.finditer(text)
    member = next((found for found in members if found.end() > span.start), None)
    if member is None:
        return Edit(span, path)
    # With `args` beside it, and for a server, the command is a path that no shell reads.
    beside = text[member.end() : text.find("}", member.end())]
    is_program = '"args"' in beside or re.search(r"(?:mcp|lsp)\.json$", file)
    is_command = (member["key"] == "command" and not is_program) or member["value"][:5] == "Bash("
    is_bare = _is_bare(text[member.start("value") : span.start])
    return _wrapped(text, span, path, '\\"') if is_command and is_bare else Edit(span, path)


def _in_yaml(document: Document, span: Span, path: str) -> Edit:
    text, word = document.text, _with_variable(document.text, span)
    before = text[document.lines.span_at(span.start).start : word.start]
    if not (command := _YAML_COMMAND.search(before)):
        return Edit(span, path)
    head, is_rule = command["head"], "Bash(" in command[0]
    if not (head or is_rule):  # a quote here would be YAML's, and not reach the shell
        return Edit(span, _SPECIAL_TO_SHELLS.sub(r"\\\g<0>", path))
    outer = re.search(r"[\"']", before[: command.start("head")] if is_rule else head[:1])
    if outer and not is_rule:  # the quote that opens the value is YAML's
        head = head[1:]
    if not _is_bare(head):
        return Edit(span, path)
    return _wrapped(text, span, path, '\\"' if outer and outer[0] == '"' else '"')


def _is_bare(command_so_far: str) -> bool:
    """Whether no quote is open."""
    return not re.search(r"[\"']", re.sub(r"\"[^\"]*\"|'[^']*'", "", command_so_far))


def _with_variable(text: str, span: Span) -> Span:
    """The path with the `${FOLDER}/` before it."""
    variable = variable_before(text, span)
    is_quoted_apart = text.endswith('"/', 0, span.start)
    return Span(variable.start, span.end) if variable and not is_quoted_apart else span


def _wrapped(text: str, span: Span, path: str, mark: str) -> Edit:
    word = _with_variable(text, span)
    return Edit(word, f"{mark}{text[word.start : span.start]}{path}{mark}")

"""The simple commands of a shell script, read with tree-sitter-bash. Nothing is run."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from skills_ls.text.edits import Span

_SIMPLE_COMMANDS = frozenset(
    {"command", "declaration_command", "unset_command", "test_command"}
    | {"variable_assignment", "variable_assignments"}
)
_REDIRECTS = frozenset({"file_redirect", "heredoc_redirect", "herestring_redirect"})
# A redirection after one of these belongs to its last command alone.
_CHAINS = frozenset({"list", "pipeline", "negated_command", "redirected_statement"})
_NESTING = frozenset(
    {"list", "pipeline", "negated_command", "subshell", "compound_statement", "function_definition"}
    | {"if_statement", "case_statement", "for_statement", "c_style_for_statement"}
    | {"while_statement", "command_substitution", "process_substitution"}
)
_DEEPEST = 100

_QUOTING = r"""(?s)'(?P<single>[^']*)'|"(?P<double>(?:\\.|[^"\\])*)"|\\(?P<escaped>.)"""
_CONTINUATION = r"\\\r?\n"


class Word(NamedTuple):
    span: Span
    """With its quotes."""
    text: str
    """Without quotes and escapes. Variables, substitutions and `{baseDir}` stay as written."""
    is_literal: bool
    """The shell passes on exactly `text`: it has no variable, substitution, glob, brace or `~`."""


class Redirection(NamedTuple):
    span: Span
    operator: str
    """Such as `>`, `>>`, `<`, `>&` or `<<`, without the number of a descriptor."""
    target: Word | None

    @property
    def writes_file(self) -> bool:
        if self.target is None or ">" not in self.operator:
            return False
        return not (self.operator == ">&" and re.fullmatch("[0-9]+", self.target.text))


class Command(NamedTuple):
    span: Span
    words: tuple[Word, ...]
    """The program and its arguments. Empty for a bare assignment or redirection."""
    assignments: tuple[Word, ...]
    """Each `NAME=value` before the program."""
    redirections: tuple[Redirection, ...]
    """Its own, and those of the groups and loops around it."""
    nesting: tuple[str, ...]
    """What holds it, outermost first, in the grammar's terms: `pipeline`, `subshell` and so on."""

    @property
    def program(self) -> str:
        return self.words[0].text if self.words else ""


class Script(NamedTuple):
    commands: tuple[Command, ...]
    """In the order of the text, with those inside substitutions, functions and loops."""
    variables: tuple[Span, ...]
    """Each `$name` and `${name}` that the shell expands: none in single quotes or comments."""
    has_error: bool
    """It is not valid shell, or is nested too deeply to read."""
    is_misread: bool
    """The parser took a line break for a blank, and so joined two commands or split a word.

    tree-sitter-bash 0.25.1 does that, and reports no error, after a pipeline of three or before a
    backslash. `commands` are split at the break again, but are only a guess.
    """

    @property
    def is_clean(self) -> bool:
        """A guard must refuse a script that is not."""
        return not (self.has_error or self.is_misread)


class Arm(NamedTuple):
    patterns: tuple[str, ...]
    """Without quotes."""
    body: str


class Case(NamedTuple):
    """A `case` statement."""

    subject: str
    arms: tuple[Arm, ...]
    is_in_loop: bool
    function: str
    """The name of the one that holds it, if any."""


def parse_shell(source: str, start: int = 0) -> Script:
    """Parse any text. Spans count from `start`, the offset of `source` in its file."""
    root = Parser(_bash()).parse(_masked(source).encode()).root_node
    reader = _Reader(source, start)
    reader.visit(root, nesting=(), outer=(), trailing=())
    commands = tuple(sorted(reader.commands, key=lambda command: command.span))
    return Script(
        commands=commands,
        variables=tuple(reader.variables),
        has_error=root.has_error or reader.is_too_deep,
        is_misread=reader.is_misread,
    )


def find_cases(source: str) -> list[Case]:
    """None at all in a script that the parser cannot read."""

    def text(node: Node | None) -> str:
        return source[node.start_byte : node.end_byte] if node else ""

    def arm(item: Node) -> Arm:
        values = item.children_by_field_name("value")
        patterns = tuple(re.sub(_QUOTING, _unquoted, text(value)) for value in values)
        return Arm(patterns, source[values[-1].end_byte : item.end_byte] if values else "")

    root = Parser(_bash()).parse(_masked(source).encode()).root_node
    if root.has_error:
        return []
    cases = []
    pending = [(root, False, "")]
    while pending:
        node, is_in_loop, function = pending.pop()
        if node.type == "case_statement":
            arms = tuple(arm(item) for item in node.named_children if item.type == "case_item")
            cases.append(Case(text(node.child_by_field_name("value")), arms, is_in_loop, function))
        elif node.type == "function_definition":
            function = text(node.child_by_field_name("name"))
        is_in_loop = is_in_loop or node.type in ("while_statement", "for_statement")
        if node.type not in _SIMPLE_COMMANDS:
            pending += ((child, is_in_loop, function) for child in node.named_children)
    return cases


@cache
def _bash() -> Language:
    return Language(tree_sitter_bash.language())


def _masked(source: str) -> str:
    """ASCII of the same length, so that byte offsets are ours, and `{baseDir}` is no brace."""
    return re.sub(r"(?<!\$)\{baseDir\}", "/baseDir_", re.sub(r"[^\x00-\x7f]", ".", source))


class _Assignment(Word):
    """Marks a word that the grammar reads as `NAME=value`."""


_Part = Word | Redirection


class _Reader:
    def __init__(self, source: str, start: int) -> None:
        self._source, self._start = source, start
        self.commands: list[Command] = []
        self.variables: list[Span] = []
        self.is_misread = self.is_too_deep = False

    def visit(
        self,
        node: Node,
        *,
        nesting: tuple[str, ...],
        outer: tuple[Redirection, ...],
        trailing: tuple[_Part, ...],
        depth: int = 0,
    ) -> None:
        """`outer` redirects everything in `node`. `trailing` is what the grammar put after it."""
        if depth > _DEEPEST:
            self.is_too_deep = True
            return
        kind, children = node.type, node.named_children
        if kind in ("simple_expansion", "expansion"):
            self.variables.append(Span(self._start + node.start_byte, self._start + node.end_byte))
        heir = None  # the child that `trailing` belongs to
        if kind == "redirected_statement":
            trailing = (*self._redirects_of(node), *trailing)
            heir = node.child_by_field_name("body")
            if heir is None:
                self._add(list(trailing), nesting, outer)
        elif kind in _CHAINS and children:
            heir = children[-1]
        elif _is_simple_command(node):
            self._add([*self._parts(node), *trailing], nesting, outer)
        elif kind not in _REDIRECTS:
            parts = (*self._redirects_of(node), *trailing)
            outer += tuple(part for part in parts if isinstance(part, Redirection))
            # No word may follow a group or a loop, so these are another command's.
            self.is_misread |= any(isinstance(part, Word) for part in trailing)
        if kind in _NESTING:
            nesting += (kind,)
        for child in children:
            if child.named_child_count or child.type in _SIMPLE_COMMANDS:
                self.visit(
                    child,
                    nesting=nesting,
                    outer=outer,
                    trailing=trailing if child == heir else (),
                    depth=depth + 1,
                )

    def _parts(self, node: Node) -> Iterator[_Part]:
        if node.type in _REDIRECTS:
            yield from self._redirect_parts(node)
        elif node.type == "variable_assignment":
            yield _Assignment(*self._word(node))
        elif node.type == "test_command":
            yield from map(self._word, _leaves_of_test(node))
        else:
            for child in node.children:
                if child.type in _REDIRECTS or child.type == "variable_assignment":
                    yield from self._parts(child)
                elif child.type != "comment" and not child.is_missing:
                    yield self._word(child)

    def _redirects_of(self, node: Node) -> Iterator[_Part]:
        for child in node.named_children:
            if child.type in _REDIRECTS:
                yield from self._redirect_parts(child)

    def _redirect_parts(self, node: Node) -> Iterator[_Part]:
        """The grammar gives a redirection all the words after it. Only the first is its target."""
        sign = next((child for child in node.children if not child.is_named), node)
        rest = [
            child
            for child in node.named_children
            if child.start_byte >= sign.end_byte and child.type != "comment"
        ]
        closes_descriptor = sign.type.endswith("&-")
        target = self._word(rest[0]) if rest and not closes_descriptor else None
        end = self._start + sign.end_byte
        if target and self._breaks_line(end, target.span.start):
            target = None
        span = Span(self._start + node.start_byte, target.span.end if target else end)
        yield Redirection(span, sign.type, target)
        if node.type != "heredoc_redirect":
            yield from map(self._word, rest[1:] if target else rest)
            return
        yield from map(self._word, node.children_by_field_name("argument"))
        for redirect in node.children_by_field_name("redirect"):
            yield from self._redirect_parts(redirect)

    def _word(self, node: Node) -> Word:
        written = self._source[node.start_byte : node.end_byte].lstrip("\r\n")
        # The parser also reads a lone `$` and the word after it as one variable.
        self.is_misread |= bool(re.search(r"\$\s", re.sub(_QUOTING, "_", written)))
        end = self._start + node.end_byte
        text = re.sub(_QUOTING, _unquoted, written)
        return Word(Span(end - len(written), end), text, _is_literal(written))

    def _add(
        self, parts: list[_Part], nesting: tuple[str, ...], outer: tuple[Redirection, ...]
    ) -> None:
        for line in self._lines(parts):
            words: list[Word] = []
            assignments: list[Word] = []
            redirections = list(outer)
            for part in line:
                if isinstance(part, Redirection):
                    redirections.append(part)
                elif isinstance(part, _Assignment) and not words:
                    assignments.append(Word(*part))
                else:
                    words.append(Word(*part))
            span = Span(line[0].span.start, line[-1].span.end)
            self.commands.append(
                Command(span, tuple(words), tuple(assignments), tuple(redirections), nesting)
            )

    def _lines(self, parts: list[_Part]) -> list[list[_Part]]:
        """The parts of what should be one command, split where the parser overran a line."""
        lines = [parts[:1]] if parts else []
        for part in parts[1:]:
            if self._breaks_line(lines[-1][-1].span.end, part.span.start):
                lines.append([])
            lines[-1].append(part)
        return lines

    def _breaks_line(self, start: int, end: int) -> bool:
        """Whether the gap between two parts of a command ends a line. Notes any misreading."""
        gap = self._source[start - self._start : end - self._start]
        blanks = re.sub(_CONTINUATION, "", gap)
        is_break = any(sign in blanks for sign in "\r\n#")
        splits_word = bool(gap) and not blanks
        self.is_misread |= is_break or splits_word
        return is_break


def _leaves_of_test(test: Node) -> Iterator[Node]:
    """The grammar reads the words of `[ -f a ]` as an expression."""
    pending = test.children[::-1]
    while pending:
        node = pending.pop()
        if node.type in ("unary_expression", "binary_expression"):
            pending += node.children[::-1]
        else:
            yield node


def _is_simple_command(node: Node) -> bool:
    is_part_of_one = node.parent is not None and node.parent.type in _SIMPLE_COMMANDS
    return node.type in _SIMPLE_COMMANDS and not is_part_of_one


def _unquoted(quoting: re.Match[str]) -> str:
    if quoting["single"] is not None:
        return quoting["single"]
    if quoting["double"] is not None:
        return re.sub(r'\\([$`"\\])|\\\n', lambda escape: escape[1] or "", quoting["double"])
    return quoting["escaped"].replace("\n", "")


def _is_literal(written: str) -> bool:
    def live_signs(quoting: re.Match[str]) -> str:
        """Double quotes leave `$` and backticks at work, and other quoting leaves nothing."""
        return re.sub(r"(?s)\\.|[^$`]", "", quoting["double"] or "") or "_"

    bare = re.sub(_QUOTING, live_signs, _masked(written))
    return not re.search(r"[$`*?\[{(]|(?:^|[=:])~", bare) or written in ("[", "[[")

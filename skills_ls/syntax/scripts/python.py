"""A Python script's syntax tree, with spans in its text."""

import ast
import re
import warnings
from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from skills_ls.spec.limits import SCRIPT_CHARACTERS
from skills_ls.text.edits import Span
from skills_ls.text.lines import BOM, LineIndex


class Import(NamedTuple):
    span: Span
    module: str
    """The top-level name: `PIL` in `from PIL.Image import open`."""
    is_optional: bool
    """It stands in a `try` or under an `if`."""


class PythonScript:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tree = ast.Module(body=[], type_ignores=[])
        """Empty if the text does not parse, or is past a limit."""
        self.error: SyntaxError | None = None
        if len(text) > SCRIPT_CHARACTERS:
            return
        try:
            with warnings.catch_warnings(action="ignore"):  # such as for a stray backslash
                self.tree = ast.parse(text.removeprefix(BOM))
        except SyntaxError as error:
            self.error = error
        except (ValueError, RecursionError, MemoryError):
            pass

    @cached_property
    def lines(self) -> LineIndex:
        return LineIndex(self.text, origin=self.text.startswith(BOM))

    def nodes_with(self, *words: str) -> list[ast.AST]:
        """As `ast.walk`, less the statements that hold none of the words.

        Those are nearly all, and a walk through them takes longer than the parse.
        """
        has_a_word = self.test_for(*words)
        nodes: list[ast.AST] = [self.tree]
        for node in nodes:
            for child in ast.iter_child_nodes(node):
                if not isinstance(child, ast.stmt) or has_a_word(child):
                    nodes.append(child)
        return nodes

    def calls_with(self, *words: str) -> list[ast.Call]:
        """The calls among those nodes, in the order of the text."""
        calls = (node for node in self.nodes_with(*words) if isinstance(node, ast.Call))
        return sorted(calls, key=lambda call: (call.lineno, call.col_offset))

    def test_for(self, *words: str) -> Callable[[ast.stmt], bool]:
        """A test of whether any of the words stands on the lines of a statement."""
        places = (found for word in words for found in re.finditer(re.escape(word), self.text))
        numbers = sorted(self.lines.line_of(found.start()) + 1 for found in places)

        def has_a_word(statement: ast.stmt) -> bool:
            decorators = getattr(statement, "decorator_list", None)
            first = decorators[0].lineno if decorators else statement.lineno
            at = bisect_left(numbers, first)
            return at < len(numbers) and numbers[at] <= (statement.end_lineno or first)

        return has_a_word

    @cached_property
    def imports(self) -> list[Import]:
        """The absolute ones, in the order of the text."""
        return sorted(self._imports())

    def span_of(self, node: ast.expr | ast.stmt | ast.keyword) -> Span:
        end = self._offset(node.end_lineno or node.lineno, node.end_col_offset or 0)
        return Span(self._offset(node.lineno, node.col_offset), end)

    def _offset(self, line_number: int, utf8_column: int) -> int:
        line = self.lines.span(line_number - 1)
        return line.start + len(line.of(self.text).encode()[:utf8_column].decode(errors="ignore"))

    def _imports(self) -> Iterator[Import]:
        has_an_import = self.test_for("import")
        pending: list[tuple[ast.AST, bool]] = [(self.tree, False)]
        while pending:
            node, is_optional = pending.pop()
            if isinstance(node, ast.Import):
                for alias in node.names:
                    yield Import(self.span_of(node), alias.name.partition(".")[0], is_optional)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                yield Import(self.span_of(node), node.module.partition(".")[0], is_optional)
            is_optional = is_optional or isinstance(node, ast.Try | ast.If)
            for child in ast.iter_child_nodes(node):
                is_a_branch = isinstance(child, ast.ExceptHandler | ast.match_case)
                if is_a_branch or (isinstance(child, ast.stmt) and has_an_import(child)):
                    pending.append((child, is_optional))


@lru_cache(maxsize=16)
def read_python(text: str) -> PythonScript:
    """Cached, as the skill's text and then several rules ask for each of its scripts."""
    return PythonScript(text)


def called(call: ast.Call) -> str:
    """The last name of what is called: `join` in `os.path.join(a)`."""
    if isinstance(call.func, ast.Attribute):
        return call.func.attr
    return call.func.id if isinstance(call.func, ast.Name) else ""


def dotted(node: ast.AST) -> str:
    """Such as `self.parser`. Empty for anything but names and dots."""
    names = []
    while isinstance(node, ast.Attribute):
        names.append(node.attr)
        node = node.value
    return ".".join([node.id, *reversed(names)]) if isinstance(node, ast.Name) else ""


def keyword(call: ast.Call, name: str | None) -> ast.expr | None:
    """With None, a `**spread`."""
    return next((each.value for each in call.keywords if each.arg == name), None)


def string(node: ast.AST | None) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None

"""A Python script's syntax tree, with spans in its text."""

import ast
import warnings
from collections.abc import Iterator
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

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return list(ast.walk(self.tree))

    @cached_property
    def calls(self) -> list[ast.Call]:
        """In the order of the text."""
        calls = (node for node in self.nodes if isinstance(node, ast.Call))
        return sorted(calls, key=lambda call: (call.lineno, call.col_offset))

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
        pending: list[tuple[ast.AST, bool]] = [(self.tree, False)]
        while pending:
            node, is_optional = pending.pop()
            if isinstance(node, ast.Import):
                for alias in node.names:
                    yield Import(self.span_of(node), alias.name.partition(".")[0], is_optional)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                yield Import(self.span_of(node), node.module.partition(".")[0], is_optional)
            is_optional = is_optional or isinstance(node, ast.Try | ast.If)
            inner = (each for each in ast.iter_child_nodes(node) if not isinstance(each, ast.expr))
            pending += ((each, is_optional) for each in inner)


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

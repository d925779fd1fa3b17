"""The folders that a Python script adds to `sys.path`, where they start from its own place."""

import ast
import os

from skills_ls.syntax.scripts.python import PythonScript, called, dotted, string

_SAME_PATH = ("str", "Path", "fspath", "abspath", "realpath", "normpath")
_DEEPEST = 30


def added_folders(script: PythonScript, path: str) -> list[str | None]:
    """Absolute, for a script at `path`. None for each that cannot be worked out."""
    if "sys.path" not in script.text:
        return []
    variables: dict[str, ast.expr | None] = {"__file__": ast.Constant(path)}
    for node in script.nodes_with("="):
        if isinstance(node, ast.Assign) and (name := dotted(node.targets[0])):
            variables[name] = None if name in variables else node.value
    adding = ("sys.path.insert", "sys.path.append")
    calls = script.calls_with("sys.path")
    given = (call.args[-1] for call in calls if dotted(call.func) in adding and call.args)
    folders = (_path_of(each, variables, _DEEPEST) for each in given)
    return [os.path.normpath(each) if each and os.path.isabs(each) else None for each in folders]


def _path_of(node: ast.expr | None, variables: dict[str, ast.expr | None], left: int) -> str | None:
    if not left or (steps := _steps(node, variables)) is None:
        return string(node)
    start, *rest = steps
    base, names = _path_of(start, variables, left - 1), [string(each) for each in rest]
    return os.path.join(base, *filter(None, names)) if base and all(names) else None


def _steps(node: ast.expr | None, variables: dict[str, ast.expr | None]) -> list[ast.expr] | None:
    """An expression as another one, followed by the names that are joined to it."""
    up = ast.Constant(os.pardir)
    match node:
        case ast.Name(id=name) if value := variables.get(name):
            return [value]
        case ast.BinOp(left, ast.Div(), right):
            return [left, right]
        case ast.Attribute(value, "parent"):
            return [value, up]
        case ast.Subscript(ast.Attribute(value, "parents"), ast.Constant(int(level))):
            return [value, *[up] * (min(level, _DEEPEST) + 1)]
        case ast.Call(ast.Attribute(value, "resolve" | "absolute"), []):
            return [value]
        case ast.Call(args=[first]) if called(node) == "dirname":
            return [first, up]
        case ast.Call(args=[_, *_] as parts) if called(node) in (*_SAME_PATH, "join"):
            return list(parts)
    return None

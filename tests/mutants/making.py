"""Makes a module's mutants with mutmut, each as new code for one function."""

import ast
import gc
import re
from collections import Counter
from types import CodeType, FunctionType
from typing import NamedTuple

import libcst
from mutmut.mutation.file_mutation import create_mutations


class Mutant(NamedTuple):
    name: str
    """The file, the function and the changed line. It holds when lines move."""
    lines: set[int]
    """A test must run one of these to notice the change."""
    function: FunctionType
    code: CodeType


def mutants_of(file):
    """The module must be imported. Constants and default values are not mutated."""
    # mutmut passes over a function that has a decorator.
    source = re.sub(r"(?m)^( *)@", r"\1#", file.read_text(encoding="utf-8"))
    module, mutations, *_ = create_mutations(str(file), source)
    functions = _functions_in(file)
    for name in _makers_of_constants(source):
        functions.pop(name, None)
    originals = _code_by_name(source, file)
    titles = Counter()
    for mutation in mutations:
        if not mutation.contained_by_top_level_function or _is_prose(mutation.original_node):
            continue
        span = mutation.source_span
        mutated = _mutated(source, module, mutation)
        for name, code in _code_by_name(mutated, file).items():
            has_it = span.start_line in _extent(originals.get(name, code))
            if name in functions and has_it and code != originals[name]:
                lines = set(range(span.start_line, span.end_line + 1))
                running = _lines_of(originals[name])
                title = f"{title_of(file)} {name}: {_change(source, mutated)}"
                titles[title] += 1
                title += f" ({titles[title]})" if titles[title] > 1 else ""
                yield Mutant(title, lines & running or running, functions[name], code)


def title_of(file):
    return f"{file.parent.name}/{file.name}"


def _is_prose(node):
    if isinstance(node, libcst.SimpleString):
        return bool(re.search("[a-z] [a-z`]", node.value))
    return False


def _mutated(source, module, mutation):
    if isinstance(mutation.original_node, libcst.Match):
        return module.deep_replace(mutation.original_node, mutation.mutated_node).code
    # Five times as fast as rebuilding the tree.
    lines, span = source.splitlines(keepends=True), mutation.source_span
    before = "".join(lines[: span.start_line - 1]) + lines[span.start_line - 1][: span.start_column]
    after = lines[span.end_line - 1][span.end_column :] + "".join(lines[span.end_line :])
    return before + module.code_for_node(mutation.mutated_node).strip() + after


def _change(source, mutated):
    for old, new in zip(source.splitlines(), [*mutated.splitlines(), ""], strict=False):
        if old != new:
            is_shorter = mutated.count("\n") < source.count("\n")
            is_gone = is_shorter and old.strip().startswith("case ")
            return f"without {old.strip()}" if is_gone else new.strip()
    return ""


def _functions_in(file):
    functions = (each for each in gc.get_objects() if isinstance(each, FunctionType))
    return {
        function.__qualname__: function
        for function in functions
        if function.__code__.co_filename == str(file) and "<" not in function.__qualname__
    }


def _makers_of_constants(source):
    """The private functions that only the module's top level calls, before a mutant is planted."""
    at_the_top, later = set(), set()
    for statement in ast.parse(source).body:
        calls = (node for node in ast.walk(statement) if isinstance(node, ast.Call))
        names = {call.func.id for call in calls if isinstance(call.func, ast.Name)}
        is_definition = isinstance(statement, ast.FunctionDef | ast.ClassDef)
        (later if is_definition else at_the_top).update(names)
    return {name for name in at_the_top - later if name.startswith("_")}


def _code_by_name(source, file):
    return {code.co_qualname: code for code in _nested(compile(source, str(file), "exec"))}


def _nested(code):
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _lines_of(code):
    return {line for each in _nested(code) for _, _, line in each.co_lines() if line}


def _extent(code):
    return range(code.co_firstlineno, max(_lines_of(code)) + 1)

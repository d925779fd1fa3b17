"""What a Python script's `argparse` parser takes. In doubt, the interface is left open."""

import ast
import re

from skills_ls.syntax.scripts.python import PythonScript, called, dotted, keyword, string
from skills_ls.syntax.scripts.usage import FLAG, Flag, Interface, Usage

_SAME_PARSER = ("add_subparsers", "add_argument_group", "add_mutually_exclusive_group")
_BUILDING = ("ArgumentParser", "add_parser", "add_argument", *_SAME_PARSER)
_WITHOUT_VALUE = ("store_true", "store_false", "store_const", "append_const", "count", "help")
_HELP = Flag(0, "Show the script's help")
# The script takes words that its parser does not list, or looks at them before the parser does.
_OPENING_WORDS = ("parse_known", "REMAINDER", "prefix_chars")
_OPENING_ON_A_LINE = re.compile(
    r"\bargv\.(?:remove|pop|insert|index)\b"
    r"|\b(?:argv|args|raw\w*)\[(?:[1-9]\]|[2-9]:)|(?<!\.)\b(?:argv|args|raw\w*)\[0\]"
    r"|\bsys\.argv(?:\[1?:\])? *=(?!=)|\bfor \w+ in (?:sys\.)?argv\b"
)
_Bindings = dict[str, Usage]


def argparse_interface(script: PythonScript) -> Interface:
    try:
        return _Reader(script).read()
    except RecursionError:
        return Interface()


def _takes_other_words(text: str) -> bool:
    if any(word in text for word in _OPENING_WORDS):
        return True
    lines = (line for line in text.splitlines() if "argv" in line or "[" in line)
    return any(map(_OPENING_ON_A_LINE.search, lines))


class _Reader:
    """Goes through the script in order, and keeps which parser each variable holds."""

    def __init__(self, script: PythonScript) -> None:
        self._script = script
        self._anywhere = Usage()
        self._parsers: list[Usage] = []
        self._is_closed = not _takes_other_words(script.text)
        definitions = script.nodes_with("def ")
        self._functions = {node.name for node in definitions if isinstance(node, ast.FunctionDef)}
        self._may_build_a_parser = script.test_for(*_BUILDING)

    def read(self) -> Interface:
        self._visit(self._script.tree, {})
        if len(self._parsers) != 1:
            return Interface(anywhere=self._anywhere)
        self._add_flags_tested_by_hand()
        calls = self._script.calls_with("parse_")
        is_used = any(called(call).startswith("parse_") for call in calls)
        is_closed = self._is_closed and is_used
        takes_prefixes = "allow_abbrev=False" not in self._script.text
        return Interface(self._parsers[0], self._anywhere, is_closed, takes_prefixes)

    def _visit(self, node: ast.AST, bindings: _Bindings) -> Usage | None:
        """The parser that an expression stands for, if it is known to be one."""
        match node:
            case ast.stmt() if not (bindings or self._may_build_a_parser(node)):
                return None
            case ast.Name() | ast.Attribute() if name := dotted(node):
                return bindings.get(name)
            case ast.Call():
                return self._call(node, bindings)
            case ast.Assign(targets=[target], value=value) | ast.AnnAssign(target, _, value):
                self._bind(target, self._visit(value, bindings) if value else None, bindings)
                return None
            case ast.For(target=target):
                self._bind(target, None, bindings)
            case ast.FunctionDef(args=parameters) | ast.Lambda(args=parameters):
                own = {each.arg for each in ast.walk(parameters) if isinstance(each, ast.arg)}
                bindings = {name: usage for name, usage in bindings.items() if name not in own}
            case ast.ListComp() | ast.GeneratorExp():
                bindings = {}
        for child in ast.iter_child_nodes(node):
            self._visit(child, bindings)
        return None

    def _bind(self, target: ast.expr, usage: Usage | None, bindings: _Bindings) -> None:
        for each in ast.walk(target) if isinstance(target, ast.Tuple) else [target]:
            bindings.pop(dotted(each), None)
        if usage and (name := dotted(target)):
            bindings[name] = usage

    def _call(self, call: ast.Call, bindings: _Bindings) -> Usage | None:
        name, function = called(call), call.func
        holder = function.value if isinstance(function, ast.Attribute) else None
        receiver = (holder and self._visit(holder, bindings)) or self._anywhere
        given = [self._visit(each, bindings) for each in (*call.args, *call.keywords)]
        given += (bindings.get(dotted(each.value)) for each in call.keywords)
        if name.endswith("ArgumentParser") or name == "add_parser":
            self._check_parents(call, bindings)
            return self._subparser(receiver, call) if name == "add_parser" else self._parser(call)
        if name in _SAME_PARSER:
            return receiver
        if name == "add_argument":
            self._add_argument(receiver, call)
        elif any(given) and name not in (*self._functions, "set_defaults"):
            self._is_closed = False  # another module may add to the parser
        return None

    def _parser(self, call: ast.Call) -> Usage:
        if keyword(call, "add_help"):  # one that lends its flags to others, as their parent
            return self._anywhere
        self._parsers.append(Usage({"-h": _HELP, "--help": _HELP}))
        return self._parsers[-1]

    def _subparser(self, parent: Usage, call: ast.Call) -> Usage:
        aliases = keyword(call, "aliases")
        others = aliases.elts if isinstance(aliases, ast.List | ast.Tuple) else [aliases]
        names = [string(each) for each in (*call.args[:1], *others) if each]
        if parent is self._anywhere or not names or None in names:
            parent.has_other_subcommands = True
            return self._anywhere
        usage = Usage({"-h": _HELP, "--help": _HELP}, help=string(keyword(call, "help")) or "")
        parent.subcommands.update(dict.fromkeys(filter(None, names), usage))
        return usage

    def _check_parents(self, call: ast.Call, bindings: _Bindings) -> None:
        if (parents := keyword(call, "parents")) is None:
            return
        for each in parents.elts if isinstance(parents, ast.List) else [parents]:
            is_own = isinstance(each, ast.Call) and called(each) in self._functions
            if not is_own and bindings.get(dotted(each)) is not self._anywhere:
                self._is_closed = False

    def _add_argument(self, usage: Usage, call: ast.Call) -> None:
        names = [name for each in call.args if (name := string(each))]
        if not names or len(names) < len(call.args) or string(keyword(call, "nargs")) == "...":
            self._is_closed = False
        action = keyword(call, "action")
        is_switch = action is not None and dotted(action).endswith("BooleanOptionalAction")
        values = 0 if is_switch or string(action) in _WITHOUT_VALUE else 1
        is_plain = string(action) in (*_WITHOUT_VALUE, "store", "append") or is_switch or not action
        is_known = is_plain and not (keyword(call, "nargs") or keyword(call, None))
        flag = Flag(values if is_known else None, string(keyword(call, "help")) or "")
        for name in names:
            if not name.startswith("-"):
                usage.has_operands = True
                continue
            usage.flags[name] = flag
            if is_switch:
                usage.flags[f"--no-{name[2:]}"] = flag

    def _add_flags_tested_by_hand(self) -> None:
        """As in `if "--self-test" in sys.argv`."""
        for node in self._script.nodes_with('"-', "'-"):
            if not isinstance(node, ast.Compare):
                continue
            for part in ast.walk(node):
                if (text := string(part)) and FLAG.fullmatch(text):
                    self._anywhere.flags.setdefault(text, Flag())
        if self._anywhere.has_other_subcommands:
            self._parsers[0].has_other_subcommands = True

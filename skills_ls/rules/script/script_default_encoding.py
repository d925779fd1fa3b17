import ast
from collections.abc import Iterator

from skills_ls.index.checked import CheckedFile
from skills_ls.rules.body.repeats import also_at
from skills_ls.rules.examples import with_script
from skills_ls.rules.rule import Finding, Rule
from skills_ls.rules.script.reading import own_python
from skills_ls.syntax.scripts.python import called, dotted, keyword, string
from skills_ls.text.edits import Fix, insert

_CALLS = ("open(", "read_text(", "write_text(")
_MESSAGE = "This names no encoding, so a Korean Windows takes the file for CP949, not UTF-8"


def check(file: CheckedFile) -> Iterator[Finding]:
    if not (script := own_python(file)):
        return
    spans, edits = [], []
    for call in filter(_uses_the_locale, script.calls_with(*_CALLS)):
        span = script.span_of(call)
        if not script.text.endswith(")", 0, span.end):  # Python 3.11 misplaces one in an f-string
            continue
        ends = [script.span_of(each).end for each in call.args]
        ends += (script.span_of(each).end for each in call.keywords)
        spans.append(span)
        if not ends:
            edits.append(insert(span.end - 1, 'encoding="utf-8"'))
        elif not script.text[max(ends) : span.end - 1].strip().startswith(")"):
            edits.append(insert(max(ends), ', encoding="utf-8"'))
    if spans:
        is_in_f_string = any(map(_has_call, script.nodes_with(*_CALLS)))
        is_fixable = len(edits) == len(spans) and not is_in_f_string
        fixes = (Fix('Add `encoding="utf-8"`', tuple(edits)),) if is_fixable else ()
        yield Finding(spans[0], _MESSAGE, fixes, related=also_at(file.document, spans))


def _uses_the_locale(call: ast.Call) -> bool:
    if keyword(call, "encoding") or keyword(call, None):
        return False
    if any(isinstance(each, ast.Starred | ast.GeneratorExp) for each in call.args):
        return False
    if dotted(call.func) == "open" and 1 <= len(call.args) <= 3:
        mode = call.args[1] if call.args[1:] else keyword(call, "mode")
        is_system_file = (string(call.args[0]) or "").startswith(("/dev/", "/proc/", "/etc/"))
        return not is_system_file and (mode is None or "b" not in (string(mode) or "b"))
    is_method = isinstance(call.func, ast.Attribute) and dotted(call.func.value) != "self"
    return is_method and (called(call), len(call.args)) in (("read_text", 0), ("write_text", 1))


def _has_call(node: ast.AST) -> bool:
    """In an f-string, where the fix's quotes could end the string."""
    calls = ast.walk(node) if isinstance(node, ast.JoinedStr) else ()
    return any(isinstance(each, ast.Call) and _uses_the_locale(each) for each in calls)


RULE = Rule(
    id="script-default-encoding",
    severity="info",
    doc="""A bundled Python script reads or writes text without naming its encoding.

Before Python 3.15, that is the locale's: CP949 on a Korean Windows, and CP1252 on an English one.
Korean text, a dash or an emoji in a UTF-8 file then ends the script with `UnicodeDecodeError`, or
is garbled. See [PEP 686](https://peps.python.org/pep-0686/). A script gets one note for all its
calls.""",
    check=check,
    bad=with_script('print(open("form.txt").read())\n'),
    good=with_script('print(open("form.txt", encoding="utf-8").read())\n'),
    fix='Adds `encoding="utf-8"` to each call',
    reads=("bundled", "script"),
)

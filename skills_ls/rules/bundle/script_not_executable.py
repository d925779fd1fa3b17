import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator

from skills_ls.index.checked import CheckedSkill
from skills_ls.rules.body.repeats import also_at
from skills_ls.rules.bundle.commands import argument_at
from skills_ls.rules.bundle.context import context_of
from skills_ls.rules.bundle.paths import shown_path
from skills_ls.rules.rule import Finding, Rule
from skills_ls.syntax.body import CodeBlock
from skills_ls.syntax.document import Document
from skills_ls.syntax.references import SKILL_FOLDER_PREFIXES
from skills_ls.text.edits import Fix, MakeExecutable, Span
from skills_ls.text.words import composed

_LEADS = ("", "./", *SKILL_FOLDER_PREFIXES)
_INTERPRETER = r"\b(?:python[\d.]*|node|bash|sh|uv run) \S*\Z"
_TOLD_TO_RUN = r"(?i)(?:\b(?:run|execute):?|运行|执行|실행\w*:) `?[^\s`]*\Z"
_TOLD_AFTERWARDS = re.compile(r"`[을를]? ?실행")


def check(skill: CheckedSkill) -> Iterator[Finding]:
    document, bundle = skill.document, skill.bundle
    if not bundle.not_executable:
        return
    runs = defaultdict[str, list[Span]](list)
    for path, span in _mentions(skill):
        if bundle.find(path) in bundle.not_executable and _is_run(document, path, span):
            runs[path].append(span)
    # A body that says to set the bit has seen to it.
    if runs and not re.search(r"chmod +(?:-R +)?(?:\w*\+x|[57]\d\d)", document.text):
        for path, spans in runs.items():
            message = f"{shown_path(path)} is run directly, but lacks the execute bit"
            file = bundle.absolute(bundle.find(path) or path)
            fix = Fix(f"Make {shown_path(path)} executable", files=(MakeExecutable(file),))
            yield Finding(spans[0], message, (fix,), related=also_at(document, spans))


def runs_directly(skill: CheckedSkill, path: str) -> bool:
    spans = (span for mentioned, span in _mentions(skill) if mentioned == path)
    return any(_is_run(skill.document, path, span) for span in spans)


def _mentions(skill: CheckedSkill) -> Iterator[tuple[str, Span]]:
    text = skill.document.text
    for found in skill.own_references:
        if not found.is_link:
            dot = len("./") if text.startswith("./", found.span.start) else 0
            yield found.path, Span(found.span.start + dot, found.span.end)
    # References need an extension, which a script may lack.
    if any("." not in posixpath.basename(path) for path in skill.bundle.not_executable):
        pattern = re.compile(r"(?:scripts|bin)/[\w-]++(?![/.]\w)")
        for bare in pattern.finditer(text, *skill.document.body_span):
            yield composed(bare[0]), Span(*bare.span())


def _is_run(document: Document, path: str, span: Span) -> bool:
    text = document.text
    before = text[max(span.start - 60, 0) : span.start]
    is_told = bool(re.search(_TOLD_TO_RUN, before) or _TOLD_AFTERWARDS.match(text, span.end))
    is_only_named = before.endswith("`") and text.startswith("`", span.end) and not is_told
    # Most mentions are of these two kinds, and need no parsing.
    if is_only_named or re.search(_INTERPRETER, before):
        return False
    code = document.body.code_at(span.start)
    if code is None:
        return is_told and before.endswith("./")
    argument = argument_at(document, span.start)
    if argument is None or not argument.is_program:
        return False
    lead = argument.word.text.removesuffix(span.of(text))
    if lead not in _LEADS or not (lead or "/" in path):
        return False
    if isinstance(code, CodeBlock):
        is_command_line = bool(lead or argument.has_arguments or code.language)
        return is_command_line and not context_of(document, span).is_printed
    # Told only to "run" a Python file, a model reaches for the interpreter.
    is_direct = lead == "./" or path.endswith(".sh")
    return argument.has_arguments or (is_told and is_direct)


RULE = Rule(
    id="script-not-executable",
    severity="warning",
    doc="""\
The body runs a bundled script directly, but the file lacks the execute bit.

The shell answers "Permission denied". Set the bit with `chmod +x` and commit it, or name the
interpreter, as in `bash scripts/fill.sh`, which also survives archives that lose file modes.
Nothing is reported on Windows, which has no such bit, or if the body itself says to `chmod`.
""",
    check=check,
    bad=None,
    good=None,
    fix="Sets the bit, in an editor",
)

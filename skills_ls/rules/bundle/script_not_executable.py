import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator

from skills_ls.index.subject import Subject
from skills_ls.rules.body.repeats import also_at
from skills_ls.rules.bundle.context import SHELLS, context_of, lines_above
from skills_ls.rules.bundle.paths import quoted
from skills_ls.rules.entries import is_command
from skills_ls.rules.rule import Finding, Rule
from skills_ls.syntax.document import Document
from skills_ls.text.edits import Span
from skills_ls.text.words import composed

_LEAD = r"\"?(?P<lead>\./|\{baseDir\}/|\$\{CLAUDE_SKILL_DIR\}\"?/)?\Z"
_WRAPPERS = r"(?:(?:sudo|nohup|exec|time|[A-Z_]+=\S*) +)*"
_IN_BLOCK = rf"(?:^\s*(?:\$ +)?|(?<=\S) *(?:\||&&|;) +|\$\(){_WRAPPERS}{_LEAD}"
_IN_SPAN = rf"(?:`|\| +|&& +){_WRAPPERS}{_LEAD}"
_TOLD_TO_RUN = r"(?i)(?:\b(?:run|execute):?|运行|执行) `?\Z"
_ARGUMENT = r"\"? +(?![#—→←(|]|-+ )[^\s`]"


def check(subject: Subject) -> Iterator[Finding]:
    document, bundle = subject.document, subject.bundle
    if not bundle.not_executable or is_command(subject):
        return
    runs = defaultdict[str, list[Span]](list)
    for path, span in _mentions(subject):
        if bundle.find(path) in bundle.not_executable and _is_run(document, path, span):
            runs[path].append(span)
    # A body that says to set the bit has seen to it.
    if runs and not re.search(r"chmod +(?:-R +)?(?:\w*\+x|[57]\d\d)", document.text):
        for path, spans in runs.items():
            message = f"{quoted(path)} is run directly, but lacks the execute bit"
            yield Finding(spans[0], message, related=also_at(spans))


def _mentions(subject: Subject) -> Iterator[tuple[str, Span]]:
    text = subject.document.text
    for found in subject.references:
        if not found.is_link:
            dot = 2 * text.startswith("./", found.span.start)
            yield found.path, Span(found.span.start + dot, found.span.end)
    # References need an extension, which a script may lack.
    if any("." not in posixpath.basename(path) for path in subject.bundle.not_executable):
        pattern = re.compile(r"(?:scripts|bin)/[\w-]++(?![/.]\w)")
        for bare in pattern.finditer(text, *subject.document.body_span):
            yield composed(bare[0]), Span(*bare.span())


def _is_run(document: Document, path: str, span: Span) -> bool:
    context = context_of(document, span)
    before, after, language = context
    has_arguments = bool(re.match(_ARGUMENT, after))
    if language is not None:
        command = re.search(_IN_BLOCK, before)
        if not command or not (language in SHELLS or language == ""):
            return False
        if any(line.endswith("\\") for line in lines_above(document, span.start, 1)):
            return False
        return bool(command["lead"] or ("/" in path and (has_arguments or language)))
    is_told = bool(re.search(_TOLD_TO_RUN, re.sub(_LEAD, "", before)))
    if document.body.code_at(span.start) is None:
        return is_told and before.endswith("./")
    if not (command := re.search(_IN_SPAN, before)) or not (command["lead"] or "/" in path):
        return False
    # Told only to "run" a Python file, a model reaches for the interpreter.
    is_direct = command["lead"] == "./" or path.endswith(".sh")
    return has_arguments or (is_told and is_direct)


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
)

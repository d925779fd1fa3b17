import posixpath
from collections.abc import Iterator

from skills_ls.index.checked import CheckedFile
from skills_ls.index.kinds import PROMPTS
from skills_ls.index.scripts import interface_run_by
from skills_ls.rules.body.repeats import also_at
from skills_ls.rules.bundle.commands import folder_entered
from skills_ls.rules.bundle.context import context_of
from skills_ls.rules.entries import shown
from skills_ls.rules.examples import with_script
from skills_ls.rules.rule import Finding, Rule
from skills_ls.spec.file_names import is_changelog, is_markdown
from skills_ls.syntax.document import Document
from skills_ls.syntax.scripts.runs import Run, find_runs
from skills_ls.syntax.scripts.usage import Interface, Refusal, read_words
from skills_ls.text.edits import Edit, Fix
from skills_ls.text.words import first_few, nearest

_MOST_LISTED = 8
_WRONG_SIGNS = ("❌", "✗", "wrong", "incorrect", "bad:", "don't", "do not", "never", "잘못", "错误")


def check(file: CheckedFile) -> Iterator[Finding]:
    if not is_markdown(file.path) or file.is_sample or is_changelog(file.own_path):
        return
    found: dict[tuple[str, tuple[str, ...], str], tuple[Interface, list[Refusal]]] = {}
    for run in find_runs(file.document):
        interface = interface_run_by(file, run.script)
        if not (interface and interface.is_closed):
            continue
        refusals = read_words(interface, run.arguments).refusals
        if not (refusals and _is_meant(file.document, run)):
            continue
        for refusal in refusals:
            key = posixpath.basename(run.script.text), refusal.subcommands, refusal.word
            found.setdefault(key, (interface, []))[1].append(refusal)
    for (script, _, _), (interface, refusals) in found.items():
        yield _finding(file.document, script, interface, refusals)


def _is_meant(document: Document, run: Run) -> bool:
    """Not shown as a mistake, and not run in a folder that may have a script of that name too."""
    start, lines = run.script.span.start, document.lines
    line = lines.line_of(start)
    nearby = document.text[lines.span(max(line - 1, 0)).start : lines.span(line).end].lower()
    if context_of(document, run.script.span).is_printed or any(s in nearby for s in _WRONG_SIGNS):
        return False
    folder = folder_entered(document, start)
    return folder is None or not run.script.is_literal or "skill" in folder.lower()


def _finding(
    document: Document, script: str, interface: Interface, refusals: list[Refusal]
) -> Finding:
    span, word, usage, subcommands = refusals[0]
    spans = [refusal.span for refusal in refusals]
    program, is_flag = shown(" ".join([script, *subcommands])), word.startswith("-")
    message = f"{program} has no {'flag' if is_flag else 'subcommand'} {shown(word)}"
    known = list(interface.flags_of(usage) if is_flag else usage.subcommands)
    known = [name for name in known if name not in ("-h", "--help")]
    fixes: tuple[Fix, ...] = ()
    if subcommands and word in interface.top.flags:
        message += f"; it must stand before {shown(subcommands[0])}"
    elif (near := nearest(word, known, limit=1, cutoff=0.8)) and near[0].isprintable():
        message += f"; did you mean {shown(near[0])}?"
        if all(each.of(document.text) == word for each in spans):
            fixes = (Fix(f"Change to {shown(near[0])}", tuple(Edit(s, near[0]) for s in spans)),)
    elif known:
        message += f"; it takes {_listed(known)}"
    return Finding(span, message, fixes, related=also_at(document, spans))


def _listed(names: list[str]) -> str:
    names = [name for name in names if name.startswith("--")] or names
    return first_few([shown(name) for name in names], _MOST_LISTED)


_SCRIPT = """import argparse

parser = argparse.ArgumentParser()
parser.add_argument("--flatten", action="store_true")
parser.parse_args()
"""

RULE = Rule(
    id="script-flag-unknown",
    severity="warning",
    doc="""A command gives a script a flag or a subcommand that its parser lacks.

The script ends with a usage error. It is read, never run, and may be the skill's, its plugin's or
its project's. Two kinds of parser are known: Python's `argparse`, and a shell loop over `case` that
refuses other flags. Nothing is reported for a script that computes the names of its flags, hands
its parser to another module, or accepts unknown arguments.""",
    check=check,
    bad=with_script(_SCRIPT, "Run `python scripts/fill.py --flaten`."),
    good=with_script(_SCRIPT, "Run `python scripts/fill.py --flatten`."),
    fix="Changes it to the flag or the subcommand that is nearly the same",
    reads=(*PROMPTS, "bundled"),
)

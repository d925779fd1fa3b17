import re
from collections.abc import Iterator

from skills_ls.index.checked import CheckedFile
from skills_ls.rules.examples import with_script
from skills_ls.rules.rule import Finding, Rule
from skills_ls.rules.script.reading import own_python
from skills_ls.text.escape import printable
from skills_ls.text.words import shorten

# The user's Python may be newer than ours. These are what 3.12 to 3.15 added to the grammar.
_NEWER_SYNTAX = re.compile(
    r"""(?i:\b(?:r?[ft]|[ft]r))["']|^\s*(?:type \w+|lazy |except\b.*,)|\b(?:def|class) \w+\["""
    r"|[\[{(]\*.* for "
)
_TEMPLATE = re.compile(r"\{\{|\{%|\$\{|<%")


def check(file: CheckedFile) -> Iterator[Finding]:
    script = own_python(file)
    if not (script and (error := script.error) and error.lineno):
        return
    text, lines = script.text, script.lines
    line = lines.span(min(error.lineno, len(lines)) - 1)
    is_python_2 = "python2" in lines.span(0).of(text)
    may_be_newer = "f-string" in error.msg or _NEWER_SYNTAX.search(line.of(text))
    if not (is_python_2 or may_be_newer or _TEMPLATE.search(line.of(text))):
        yield Finding(line, f"Python cannot run this script: {printable(shorten(error.msg, 100))}")


RULE = Rule(
    id="script-invalid",
    severity="warning",
    doc="""A bundled Python script does not parse.

It fails before its first line runs. Templates and samples are left alone, and so is a line that a
newer Python than the one running skills-ls may accept. Other languages are not checked.""",
    check=check,
    bad=with_script('print "Filled"\n'),
    good=with_script('print("Filled")\n'),
    reads=("bundled", "script"),
)

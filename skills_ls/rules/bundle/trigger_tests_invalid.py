from collections.abc import Iterator

from skills_ls.index.checked import CheckedFile
from skills_ls.rules.examples import pdf_skill
from skills_ls.rules.rule import Example, Finding, Rule
from skills_ls.syntax.trigger_tests import STARTER_FILE, read_trigger_tests


def check(file: CheckedFile) -> Iterator[Finding]:
    if not file.path.endswith(".json"):
        return
    if tests := read_trigger_tests(file.own_path, file.document.text):
        yield from (Finding(fault.span, fault.message) for fault in tests.faults)


RULE = Rule(
    id="trigger-tests-invalid",
    severity="warning",
    doc="""\
A file of trigger tests has a case that cannot be run.

`skills-ls eval` refuses such a file. Each case needs a `query` and a `should_trigger` that is true
or false, and no request may expect both. A bundled JSON file is taken for
trigger tests by its shape, or if it is named `trigger-evals.json`.
""",
    check=check,
    bad=Example(pdf_skill(), {STARTER_FILE: '[{"query": "Sign it.", "should_trigger": "no"}]\n'}),
    good=Example(pdf_skill(), {STARTER_FILE: '[{"query": "Sign it.", "should_trigger": false}]\n'}),
    reads=("bundled",),
)

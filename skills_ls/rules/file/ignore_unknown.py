import re
from collections.abc import Iterator

from skills_ls.index.checked import CheckedFile
from skills_ls.index.kinds import PROMPTS
from skills_ls.rules.entries import shown
from skills_ls.rules.examples import pdf_skill
from skills_ls.rules.ignore_comments import ignore_comments
from skills_ls.rules.registry import all_rules
from skills_ls.rules.rule import Example, Finding, Rule
from skills_ls.text.edits import Edit, Fix, Span
from skills_ls.text.words import nearest

_ID = re.compile(r"[\w-]+")


def check(file: CheckedFile) -> Iterator[Finding]:
    for comment in ignore_comments(file.document):
        for written in _ID.finditer(file.document.text, *comment.span("ids")):
            if written[0] in all_rules():
                continue
            span = Span(*written.span())
            message = f"There is no rule {shown(written[0])}, so this silences nothing"
            if near := nearest(written[0], all_rules(), limit=1):
                fix = Fix(f"Change to `{near[0]}`", (Edit(span, near[0]),))
                yield Finding(span, f"{message}; did you mean `{near[0]}`?", (fix,))
            else:
                yield Finding(span, message)


RULE = Rule(
    id="ignore-unknown",
    severity="warning",
    doc="""An `ignore` comment names a rule that does not exist.

The comment has no effect. `skills-ls rule` lists the ids.""",
    check=check,
    bad=Example(pdf_skill("# skills-ls: ignore-file[file-not-fuond]")),
    good=Example(pdf_skill("# skills-ls: ignore-file[file-not-found]")),
    fix="Changes it to the nearest id",
    reads=PROMPTS,
)

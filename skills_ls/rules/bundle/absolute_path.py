import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from skills_ls.index.checked import CheckedSkill
from skills_ls.rules.body.repeats import also_at
from skills_ls.rules.bundle.commands import argument_at
from skills_ls.rules.bundle.context import Context, context_of
from skills_ls.rules.bundle.paths import make_relative, shown_path
from skills_ls.rules.examples import with_body
from skills_ls.rules.rule import Finding, Rule
from skills_ls.syntax.document import Document
from skills_ls.text.edits import Edit, Fix, Span
from skills_ls.text.words import composed

_START = r"(?:(?<![^\s`\"'(=\[<*|,])|(?<=file://))"
_HOME = rf"{_START}(?:/Users/|/home/|[A-Z]:[\\/]{{1,2}}Users[\\/]{{1,2}})(\w[\w.-]*+)(?=[\\/])"
_ABSOLUTE = rf"{_START}(?:/|~/|\$HOME/|\$\{{HOME\}}/|[A-Z]:[\\/])[\w./\\@+-]*+\Z"
# A stand-in is made of these words alone, as `myuser` is and `myriam` is not.
_STAND_IN_WORD = (
    r"my|your?|the|some|an?|any|other|current|local|new|test|dev|app|web|mac|own|real|actual|full"
    r"|first|last|users?|name|example|sample|account|login|home|self|project|computer|here|x{3}"
)
# Stand-ins, and the accounts that images and services come with.
_NO_PERSON = (
    rf"(?i)(?:(?:{_STAND_IN_WORD})[._-]?){{1,4}}\d*|(?:.*[._-])?(?:user|name|example)(?:[._-].*)?"
    r"|your[._-].*|\w+username|x+|.|me|someone|foo|developer|demo"
    r"|(?:john|jane)[._-]?(?:doe|smith)?|jdoe|alice|bob|admin|administrator|shared|public|default"
    r"|ubuntu|debian|pi|runner|node|app|agent|claude|sandbox|vscode|codespace|coder|linuxbrew"
    r"|jovyan|vagrant|git|deploy|jenkins|circleci|site|www|oai|work|workspace|projects?"
    r"|www-data|postgres|mysql|redis|gradle|nonroot|airflow|hadoop|spark|oracle|docker|\d.*"
)
_STAND_IN_PATH = r"(?i)path[-_/]to|^/(?:(?:abs(?:olute)?|full|some|your)[-_/])?path/|\.\.\.|^//"
_ASKS_FOR_ABSOLUTE = r"(?i)\b(?:absolute|full)(?: \w+)? paths?\b|절대 ?경로|绝对路径"
_ROUTE = r"\b(?:GET|POST|PUT|PATCH|DELETE|URL)\b|(?i:\b(?:routes?|endpoints?|href)\b)"
_NEEDS_ABSOLUTE = r"(?i)\b(?:cp|mv|ln|rsync|curl|wget|cron\w*|install\w*|alias)\b|\* \*"
_SAMPLE_BLOCKS = ("json", "jsonc")
_REACH = 250
_MOST_HOMES = 1000


def check(skill: CheckedSkill) -> Iterator[Finding]:
    document, text = skill.document, skill.document.text
    own = _own_folder_spans(skill)
    if own:
        yield Finding(
            own[0],
            "This path holds only while the skill is installed in that very place",
            () if re.search(_ASKS_FOR_ABSOLUTE, text) else make_relative(document, own),
            related=also_at(document, own),
        )
    covered = {span.start for span in own}
    homes = defaultdict[str, list[Span]](list)
    for home in islice(_homes(text, document.body_span.start), _MOST_HOMES):
        if home.start() in covered or re.fullmatch(_NO_PERSON, home[1]):
            continue
        context = context_of(document, span := Span(*home.span()))
        if not (_is_shown(context) or re.search(_ROUTE, context.sentence)):
            homes[home[0]].append(span)
    for folder, spans in homes.items():
        yield Finding(
            spans[0],
            f"{shown_path(folder)} is one person's home directory, which other machines lack",
            _use_tilde(document, spans),
            related=also_at(document, spans),
        )


def _homes(text: str, start: int) -> Iterator[re.Match[str]]:
    """Tried only near the folder's name, which is many times quicker than at every word."""
    for name in ("/home/", "Users"):
        at = start
        while (at := text.find(name, at) + 1) > 0:
            home = re.compile(_HOME).search(text, max(at - 5, start), at + 50)
            if home and home.start() < at:
                yield home


def _own_folder_spans(skill: CheckedSkill) -> list[Span]:
    """Each absolute spelling of the skill's folder that goes on to a bundled file."""
    document, text = skill.document, skill.document.text
    name = f"/{composed(skill.placement.folder_name)}/"
    if not skill.bundle.files:
        return []
    spans = []
    at = document.body_span.start
    while (at := text.find(name, at) + 1) > 0:
        end = at + len(name) - 2
        if not _starts_with_file(skill, text[end + 1 : end + _REACH]):
            continue
        floor = max(at - _REACH, document.body_span.start)
        path = re.compile(_ABSOLUTE).search(text, floor, end)
        if not path or re.search(_STAND_IN_PATH, path[0]):
            continue
        context = context_of(document, span := Span(*path.span()))
        line = context.before.rpartition("\n")[2]
        if _is_shown(context) or context.is_output or re.search(_NEEDS_ABSOLUTE, line):
            continue
        if not ((argument := argument_at(document, span.start)) and argument.is_written):
            spans.append(span)
    return spans


def _is_shown(context: Context) -> bool:
    return context.is_example or context.is_printed or context.language in _SAMPLE_BLOCKS


def _starts_with_file(skill: CheckedSkill, text: str) -> bool:
    path = re.match(r"[\w./@+-]*?\.[A-Za-z0-9]+(?![A-Za-z0-9_/-]|\.\w)", text)
    return bool(path and skill.bundle.find(composed(path[0])))


def _takes_tilde(document: Document, start: int) -> bool:
    """In quotes, after `=`, in a URL, in a program or on Windows, nothing expands `~`."""
    text = document.text
    if text[start - 1] in "\"'=/(" or text[start] != "/":
        return False
    if document.body.code_at(start) is None:
        return True
    argument = argument_at(document, start)
    return argument is not None and argument.word.span.start == start


def _use_tilde(document: Document, homes: list[Span]) -> tuple[Fix, ...]:
    if not all(_takes_tilde(document, home.start) for home in homes):
        return ()
    return (Fix("Change to `~`", tuple(Edit(home, "~") for home in homes)),)


RULE = Rule(
    id="absolute-path",
    severity="warning",
    doc="""\
A path holds only on the author's machine.

It names a person's home directory, or reaches a bundled file through the place where the skill
happens to be installed. That place differs by assistant and by scope, which is why the
[specification](https://agentskills.io/specification) has paths start at the skill's folder.
Stand-ins such as `/home/user`, common service accounts, web routes, examples, blocks introduced as
output and installation commands are left alone. No relative path is offered after a `cd`, or
where the text asks for an absolute one.
""",
    check=check,
    bad=with_body("Run `python ~/.claude/skills/pdf/scripts/fill.py`.", "scripts/fill.py"),
    good=with_body("Run `python scripts/fill.py`.", "scripts/fill.py"),
    fix="Makes the path relative to the skill's folder, or starts it with `~`",
)

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from skills_ls.index.subject import Subject
from skills_ls.rules.body.example import with_body
from skills_ls.rules.body.repeats import also_at
from skills_ls.rules.bundle.context import context_of
from skills_ls.rules.bundle.paths import make_relative, quoted
from skills_ls.rules.entries import is_command
from skills_ls.rules.rule import Finding, Rule
from skills_ls.text.edits import Edit, Fix, Span
from skills_ls.text.words import composed

_START = r"(?:(?<![^\s`\"'(=\[<*|,])|(?<=file://))"
_HOME = rf"{_START}(?:/Users/|/home/|[A-Z]:[\\/]{{1,2}}Users[\\/]{{1,2}})(\w[\w.-]*+)(?=[\\/])"
_ABSOLUTE = rf"{_START}(?:/|~/|\$HOME/|\$\{{HOME\}}/|[A-Z]:[\\/])[\w./\\@+-]*+\Z"
# Stand-ins, and the accounts that images and services come with.
_NOBODY = (
    r"(?i).*(?:user|name|example|your|xxx).*|.|you|me|my\w*|someone|foo|dev|developer|test|demo"
    r"|(?:john|jane)[._-]?(?:doe|smith)?|jdoe|alice|bob|admin|administrator|shared|public|default"
    r"|ubuntu|debian|pi|runner|node|app|agent|claude|sandbox|vscode|codespace|coder|linuxbrew"
    r"|jovyan|vagrant|git|deploy|jenkins|circleci|site|www|oai|work|workspace|projects?"
    r"|www-data|postgres|mysql|redis|gradle|nonroot|airflow|hadoop|spark|oracle|docker|\d.*"
)
_ROUTE = r"\b(?:GET|POST|PUT|PATCH|DELETE|URL)\b|(?i:\b(?:routes?|endpoints?|href)\b)"
_NEEDS_ABSOLUTE = r"(?i)\b(?:cp|mv|ln|rsync|curl|wget|cron\w*|install\w*|alias)\b|\* \*"
_SAMPLE_BLOCKS = ("json", "jsonc", "log", "output")
_REACH = 250
_MOST_HOMES = 1000


def check(subject: Subject) -> Iterator[Finding]:
    document, text = subject.document, subject.document.text
    own = _own_folder_spans(subject)
    if own:
        yield Finding(
            own[0],
            "This path holds only while the skill is installed in that very place",
            make_relative(text, own),
            related=also_at(own),
        )
    covered = {span.start for span in own}
    homes = defaultdict[str, list[Span]](list)
    for home in islice(_homes(text, document.body_span.start), _MOST_HOMES):
        if home.start() in covered or re.fullmatch(_NOBODY, home[1]):
            continue
        context = context_of(document, span := Span(*home.span()))
        is_shown = context.is_example or context.language in _SAMPLE_BLOCKS
        if not (is_shown or re.search(_ROUTE, context.clause)):
            homes[home[0]].append(span)
    for folder, spans in homes.items():
        yield Finding(
            spans[0],
            f"{quoted(folder)} is one person's home directory, which other machines lack",
            _use_tilde(text, spans),
            related=also_at(spans),
        )


def _homes(text: str, start: int) -> Iterator[re.Match[str]]:
    """Tried only near the folder's name, which is many times quicker than at every word."""
    for name in ("/home/", "Users"):
        at = start
        while (at := text.find(name, at) + 1) > 0:
            home = re.compile(_HOME).search(text, max(at - 5, start), at + 50)
            if home and home.start() < at:
                yield home


def _own_folder_spans(subject: Subject) -> list[Span]:
    """Each absolute spelling of the skill's folder that goes on to a bundled file."""
    document, text = subject.document, subject.document.text
    name = f"/{composed(subject.placement.folder_name)}/"
    if not subject.bundle.files or is_command(subject):
        return []
    spans = []
    at = document.body_span.start
    while (at := text.find(name, at) + 1) > 0:
        end = at + len(name) - 2
        if not _starts_with_file(subject, text[end + 1 : end + _REACH]):
            continue
        floor = max(at - _REACH, document.body_span.start)
        path = re.compile(_ABSOLUTE).search(text, floor, end)
        if not path or re.search(r"(?i)path[-_/]to|\.\.\.|^//", path[0]):
            continue
        context = context_of(document, span := Span(*path.span()))
        is_shown = context.is_example or context.language in _SAMPLE_BLOCKS
        if not (is_shown or context.is_output or re.search(_NEEDS_ABSOLUTE, context.before)):
            spans.append(span)
    return spans


def _starts_with_file(subject: Subject, text: str) -> bool:
    path = re.match(r"[\w./@+-]*?\.[A-Za-z0-9]+(?![A-Za-z0-9_/-]|\.\w)", text)
    return bool(path and subject.bundle.find(composed(path[0])))


def _use_tilde(text: str, homes: list[Span]) -> tuple[Fix, ...]:
    """In quotes, after `=`, in a URL or on Windows, nothing expands `~`."""
    if any(text[start - 1] in "\"'=/(" or text[start] != "/" for start, _ in homes):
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
Stand-ins such as `/home/user`, common service accounts, web routes, examples and installation
commands are left alone.
""",
    check=check,
    bad=with_body("Run `python ~/.claude/skills/pdf/scripts/fill.py`.", "scripts/fill.py"),
    good=with_body("Run `python scripts/fill.py`.", "scripts/fill.py"),
    fix="Makes the path relative to the skill's folder, or starts it with `~`",
)

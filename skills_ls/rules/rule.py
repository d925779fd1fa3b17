"""What a rule is, and what it reports."""

from collections.abc import Callable, Iterable, Mapping, Set
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from skills_ls.assistants import Reason
from skills_ls.config.settings import Severity
from skills_ls.index.checked import CheckedFile
from skills_ls.index.kinds import FileKind
from skills_ls.text.edits import Fix, Span

File = TypeVar("File", bound=CheckedFile)


class Related(NamedTuple):
    """Another place that bears on a finding: a span of this file, or the top of another."""

    message: str
    span: Span | None = None
    path: str | None = None


class Finding(NamedTuple):
    span: Span
    message: str
    """Plain text, without a full stop. The remedy is the fix's title."""
    fixes: tuple[Fix, ...] = ()
    severity: Severity | None = None
    """In place of the rule's own."""
    related: tuple[Related, ...] = ()
    explains: tuple[Reason, ...] = ()
    """The targets' reasons to drop or misread the skill that this finding accounts for."""
    is_doubtful: bool = False
    """The text may be right as it is, so its fixes are offered but never applied in bulk."""


class Example(NamedTuple):
    """A skill for the documentation, which the tests run as `.agents/skills/<folder>/SKILL.md`."""

    text: str
    files: Mapping[str, str] | None = None
    """Other files, by path from the skill's folder."""
    settings: Mapping[str, object] | None = None
    folder: str = "pdf"
    path: str | None = None
    """Where the text lies if it is no skill. `files` are then from the workspace's folder too."""


class Fallback(NamedTuple):
    """A check that runs last, and is given the reasons that other findings explain."""

    run: Callable[[Any, Set[Reason]], Iterable[Finding]]


@dataclass(frozen=True, kw_only=True)
class Rule(Generic[File]):
    id: str
    severity: Severity
    doc: str
    """Markdown: one line naming the fault, then its effect and the source of that claim."""
    check: Callable[[File], Iterable[Finding]] | Fallback
    bad: Example | None
    """None only where text cannot show the fault, as with a file's size or encoding."""
    good: Example | None
    by_target: bool = False
    """Whether its findings take their severity from what the target assistants do.

    A rule whose findings explain their reasons needs it, since only then does it run while off.
    """
    roams: bool = False
    """Its finding concerns many skills, and may move from one to another while the fault stays."""
    fix: str = ""
    """What its fixes do, for the documentation: "Safe: quotes the value"."""
    reads: tuple[FileKind, ...] = ("skill",)
    """The kinds of file that it checks."""

    @property
    def summary(self) -> str:
        return self.doc.strip().partition("\n")[0]


AnyRule = Rule[Any]


class Diagnostic(NamedTuple):
    """A finding that settings and suppression comments let through."""

    rule: str
    severity: Severity
    finding: Finding
    path: str
    """The file that it lies in."""

    @property
    def fixable(self) -> bool:
        return any(fix.safe for fix in self.finding.fixes)

"""The values that go into a profile and come out of it."""

from typing import Literal, NamedTuple

from skills_ls.assistants.causes import Cause
from skills_ls.text.edits import Span

Verdict = Literal["loads", "altered", "dropped", "unknown"]
Outcome = Literal[Verdict, "absent"]
"""The verdict on a file, together with whether the assistant finds it."""
Area = Literal["project", "user", "plugin", "elsewhere"]


class Reason(NamedTuple):
    """Why an assistant does something other than plainly load a skill."""

    cause: Cause
    effect: Verdict
    message: str
    """The cause, as a clause without the assistant's name: "an unquoted value holds `: `"."""
    remedy: str
    key: str | None = None
    """The top-level frontmatter key at fault, as the author spelt it."""
    span: Span | None = None
    certain: bool = True
    """False where the effect is inferred or unverified, which caps the severity at a warning."""
    loses_every_field: bool = False
    """It loads the file without any of its frontmatter, which is as grave as a drop."""
    loses_restriction: bool = False
    """It misses a setting that it honours and that limits the skill, which is as grave."""
    culprit: str = ""
    """The very text at fault in the key's value, to which the span is narrowed."""


class Prediction(NamedTuple):
    """What an assistant's loader makes of a file's content."""

    verdict: Verdict
    name: str | None = None
    description: str | None = None
    reasons: tuple[Reason, ...] = ()
    model_invocable: bool | None = None
    """Whether the model is offered the skill when a session starts; None if that is unknown."""


class Place(NamedTuple):
    """One route to a skill file, as an assistant started in the workspace folder meets it."""

    area: Area
    root: str
    """The root by its usual name (`.claude/skills`), even if relocated.

    Elsewhere it is the workspace's top folder that holds the skill, such as `skills`, or empty.
    """
    folders: tuple[str, ...]
    """From below the root down to the skill's own folder; without a root, only the latter."""
    file_name: str = "SKILL.md"
    level: int = 0
    """Folders from the workspace folder up to the one holding the root; negative below it."""
    linked_folder: bool = False
    linked_file: bool = False
    inside_skill: bool = False
    left_by: tuple[tuple[str, str], ...] = ()
    """The assistants, by id, that a variable keeps from this root, each with its name."""


class DroppedError(Exception):
    """A loader gives up on a skill, for each of these reasons."""

    def __init__(self, *reasons: Reason, line: int | None = None) -> None:
        super().__init__(*reasons)
        self.reasons = reasons
        self.line = line
        """The line of the YAML at which a parser stopped, counted from 0."""

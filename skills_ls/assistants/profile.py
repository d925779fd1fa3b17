"""What we know of one assistant. Each module in `profiles/` holds one, as `PROFILE`."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from skills_ls.assistants.bodies import Call, Sent
from skills_ls.assistants.listings import Lister
from skills_ls.assistants.model import Reason, Verdict
from skills_ls.assistants.parsers.tree import Scalar, Table, Value
from skills_ls.assistants.skill_file import SkillFile
from skills_ls.assistants.switches import Switch
from skills_ls.spec.fields import BOOLEANS
from skills_ls.text.edits import Span


def any_boolean(value: Value) -> bool | None:
    """For an assistant that takes `yes`, `"true"` and `1` too."""
    return BOOLEANS.get(value.text.strip().lower()) if isinstance(value, Scalar) else None


class Loaded(NamedTuple):
    """What a loader ends up with. A loader that drops the skill raises DroppedError."""

    name: str | None
    description: str | None
    fields: Table
    reasons: tuple[Reason, ...] = ()
    quirk: Reason | None = None
    """What to blame should the name or description not be the author's."""
    shown: str | None = None
    """The description as the model is shown it, where that is not as it was read."""
    is_withheld: bool | None = False
    """The model is not offered the skill, whatever its settings say. None if that depends."""


class Search(NamedTuple):
    """Where an assistant looks. None stands for "not known"."""

    project: tuple[str, ...] = ()
    """Its roots in a project, strongest first."""
    user: tuple[str, ...] = ()
    anywhere: bool = False
    """It is handed a folder, so no root matters."""
    plugins: bool = False
    """It reads installed Claude Code plugins."""
    parents: bool | tuple[str, ...] | None = False
    """It reads all its roots, or these, in the folders above the workspace up to the repository."""
    subfolders: tuple[str, ...] = ()
    """The roots that it also reads in folders below the workspace."""
    depth: int | None = None
    """How many folders below a root a skill may be; None for any number."""
    root_file: bool | None = None
    """A `SKILL.md` directly in a root counts."""
    hidden_folders: bool | tuple[str, ...] | None = None
    """It enters folders whose name starts with a dot: anywhere, or in these roots."""
    linked_folders: bool | Literal["at home"] | None = None
    linked_files: bool | None = None
    inside_skills: bool | None = None
    clash: Literal["project", "user", "all"] | None = None
    """Which copy it keeps of skills that share a name."""
    clash_by_folder: bool = False
    nearest_wins: bool = False
    """A project's root wins over the same root in the folders above it."""


class PluginReading(NamedTuple):
    """Which manifests an assistant reads, by their ids in `spec/manifests`."""

    formats: tuple[str, ...] = ()
    """Of the plugin's manifests, and of the marketplaces, it reads only the first that exists."""
    own_formats: tuple[str, ...] = ()
    """Those that show that a plugin is meant for it."""
    skills_key_adds: bool = False
    """A manifest's `skills` adds to `skills/`, and does not replace it."""
    depth: int | None = 1
    """How many folders below those a skill may be; None for any number."""


class Upload(NamedTuple):
    """What an upload takes of a skill's files."""

    bytes: int
    """Their total size must be less."""
    stricter_place: str
    """Where it also refuses a second skill file, and more than `files` files."""
    files: int


@dataclass(frozen=True, eq=False, kw_only=True)
class Profile:
    id: str
    title: str
    needs_article: bool = False
    """Its title takes "the" inside a sentence."""
    role: Literal["assistant", "upload", "standard"] = "assistant"
    """An assistant drops a skill, an upload refuses it, and a standard is breached by it."""
    rank: int = 1000
    """Its position in tables."""
    version: str
    evidence: Literal["measured", "documented"]
    warns_unless_named: bool = False
    """A drop by it alone is an error only if `targets` names it."""
    is_library_target: bool = False
    """Skills outside every root are checked for it, as they are often published for it."""
    sources: tuple[str, ...]
    summary: str
    """How it reads a file, for the manual."""
    load: Callable[[SkillFile], Loaded]
    boolean: Callable[[Value], bool | None] = any_boolean
    """What it takes an invocation setting's value for; None if it counts as unset."""
    search: Search
    switch: Switch | None = None
    plugins: PluginReading = PluginReading()  # noqa: RUF009
    reads_commands: bool = False
    """It reads the commands and agents in `.claude` and in Claude Code's plugins."""
    validator: str = ""
    """Its own command for checking a plugin, which fails a wrong value in `validated_fields`."""
    validated_fields: frozenset[str] = frozenset()
    upload: Upload | None = None
    lists_by_folder: bool = False
    """It shows a skill under its folder's name, whatever `name` says."""
    bad_bytes: Verdict = "unknown"
    """Its verdict on a file that is not UTF-8; `altered` if it replaces the bad bytes."""
    utf_16: Verdict = "unknown"
    other_file_case: Verdict = "dropped"
    """Its verdict on `skill.md`, where the file system tells the two apart."""
    fields: frozenset[str]
    """The top-level keys that it honours."""
    ignores_others: bool = False
    """There is evidence that it passes over every other key."""
    instead: Mapping[str, str] = field(default_factory=dict)
    """What to do in place of a key that it ignores."""
    reads_sidecar: bool = False
    """It reads `agents/openai.yaml`, whose policy can make a skill manual-only."""
    has_listed_tools: bool = False
    """Its tools are those of `spec/tools.py`."""
    reserved_names: frozenset[str] = frozenset()
    """Its built-in commands."""
    expands: frozenset[str] | None = None
    """The variables that it expands in a body; None if that is not known."""
    substitutes_arguments: bool = False
    takes_for_argument: Callable[[str, int], bool] = lambda text, offset: True
    """Whether it replaces the `$N` at this offset, given enough arguments."""
    careless_release: str = ""
    """An older release that replaces every `$N` for which it has an argument."""
    honours_dollar_escape: bool = False
    """It reads `\\$1` as the text `$1`."""
    runs_shell_directives: bool = False
    shell_directives: Callable[[str, Span], Iterable[tuple[Span, str]]] | None = None
    """Those that it runs, if that is not every `!` before text in backticks."""
    expands_only_when_typed: bool = False
    """Arguments and directives apply only when the user types `/name`."""
    listing: Lister | None = None
    activation: Callable[[Call], Sent] | None = None
    """With `listing`, what it sends to its model; None where that was not measured."""

    @property
    def in_sentence(self) -> str:
        return f"the {self.title}" if self.needs_article else self.title

    def ignores(self, key: str) -> bool:
        return self.ignores_others and key not in self.fields

"""GitHub Copilot in VS Code."""

import re

from skills_ls.assistants import reasons
from skills_ls.assistants.model import Reason
from skills_ls.assistants.parsers.javascript_values import length, sliced
from skills_ls.assistants.parsers.libyaml import from_node
from skills_ls.assistants.parsers.tree import Scalar, Table, Value
from skills_ls.assistants.profile import Loaded, PluginReading, Profile, Search
from skills_ls.assistants.skill_file import SkillFile
from skills_ls.syntax import nodes
from skills_ls.syntax.frontmatter import Frontmatter
from skills_ls.syntax.repair import fold
from skills_ls.text.words import composed

_SWITCHES = ("disable-model-invocation", "user-invocable")
_CLOSED_EARLY = re.compile(r"""\[[^\[\]]*+\]|"([^"\\]*+)"|'([^']*+)'(?!')""")
_TAG = re.compile(r"<[^>]++>")
_LENGTH = 1024
_UNKNOWN = reasons.differs(
    "unknown", "its own parser reads this in a way that is not known", "Write plain, valid YAML."
)


def _load(file: SkillFile) -> Loaded:
    fields = file.agreed or _read(file)
    if fields is None:
        return Loaded(file.folder, None, Table(), (_UNKNOWN,))
    found = []
    name = file.document.field("name") or file.folder
    if name != file.folder and composed(name) != composed(file.folder):
        name = file.folder
        found.append(reasons.mismatch(name, "altered"))
    written = fields.get("description")
    description = written.text if isinstance(written, Scalar) else ""
    if not description:
        reason = reasons.unless_scalar(fields, "description") or reasons.UNLISTED
        found.append(reason._replace(effect="altered"))
    description = _as_listed(description, found)
    return Loaded(name, description or None, fields, tuple(found), is_withheld=not description)


def _read(file: SkillFile) -> Table | None:
    """The fields by its lenient parser; None where what we know of that ends."""
    frontmatter = file.document.frontmatter
    if file.document.has_bom or (frontmatter is None and file.text.startswith("---")):
        return None
    if frontmatter is None or frontmatter.fences.preamble.of(file.text):
        return Table()
    if frontmatter.error or re.search(r"\r(?!\n)", frontmatter.fences.content.of(file.text)):
        return None
    return _entries(frontmatter)


def _entries(frontmatter: Frontmatter) -> Table | None:
    fields = Table()
    repairs = {repair.span: repair for repair in frontmatter.repairs}
    for entry in frontmatter.entries:
        written, value = entry.value.span.of(frontmatter.source), entry.value
        if entry.name in fields:
            return None
        fields[entry.name] = from_node(value)
        if value.span in repairs:
            if closed := _CLOSED_EARLY.match(written):  # It reads no further keys.
                fields[entry.name] = Scalar(closed[1] or closed[2] or "", plain=False)
                break
            if written[0] in "'\"[{|>-" or "\n" in entry.span.of(frontmatter.source):
                return None
        elif isinstance(value, nodes.Scalar) and written.startswith(("&", "*", "!")):
            fields[entry.name] = Scalar(fold(written), plain=True)
    return fields


def _boolean(value: Value) -> bool | None:
    return {"true": True, "false": False}.get(value.text) if isinstance(value, Scalar) else None


def _as_listed(description: str, found: list[Reason]) -> str:
    # Nothing after the last `>` can be in a tag, and leaving it out keeps the search linear.
    end = description.rfind(">") + 1
    text = _TAG.sub("", description[:end]) + description[end:]
    if tag := _TAG.search(description, 0, end):
        message = "everything from `<` to the next `>` is deleted from `description`"
        remedy = "Reword it without angle brackets."
        reason = reasons.differs("altered", message, remedy, "description")
        found.append(reason._replace(culprit=tag[0]))
    if length(text) <= _LENGTH:
        return text
    found.append(reasons.too_many_units(text, _LENGTH, "altered"))
    return sliced(text, _LENGTH).removesuffix("\ufffd")


PROFILE = Profile(
    id="copilot",
    title="Copilot",
    rank=70,
    version="VS Code 1.148.0",
    evidence="documented",
    sources=("microsoft/vscode, `chat/common/promptSyntax` and `base/common/yaml.ts` at 661626d",),
    summary=(
        "Copilot Chat in VS Code; the Copilot CLI has a loader of its own. The name is always the "
        "folder's. Its own lenient parser drops nothing, but loses every key after a value such "
        "as `[a] b`, and takes only `true` and `false` for booleans. Text in angle brackets is "
        "deleted from the description, which is cut at 1,024 UTF-16 units. Without one, the model "
        "never sees the skill."
    ),
    load=_load,
    boolean=_boolean,
    search=Search(
        project=(".agents/skills", ".github/skills", ".claude/skills"),
        user=(".agents/skills", ".copilot/skills", ".claude/skills"),
        depth=1,
        root_file=False,
        clash="project",
        clash_by_folder=True,
    ),
    plugins=PluginReading(
        formats=(
            *("portable-plugin", "copilot-plugin", "claude-plugin"),
            *("copilot-marketplace", "claude-marketplace"),
        ),
        own_formats=("portable-plugin", "copilot-plugin", "copilot-marketplace"),
    ),
    lists_by_folder=True,
    other_file_case="unknown",
    fields=frozenset(
        {"name", "description", "argument-hint", "context", "license", "compatibility", "metadata"}
    ).union(_SWITCHES),
    ignores_others=True,
)

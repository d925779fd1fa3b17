"""Claude Code. Its loader is not public, so this follows its manual and changelog."""

import re

from skills_ls.assistants import reasons
from skills_ls.assistants.causes import Cause
from skills_ls.assistants.model import DroppedError, Reason
from skills_ls.assistants.parsers.libyaml import from_node, valid_yaml
from skills_ls.assistants.parsers.tree import Table
from skills_ls.assistants.profile import Loaded, PluginReading, Profile, Search
from skills_ls.assistants.skill_file import SkillFile
from skills_ls.assistants.switches import Switch, Switched, setting
from skills_ls.spec.fields import FIELDS
from skills_ls.syntax.compose import YamlError
from skills_ls.syntax.repair import Repair

_OPENING = re.compile(r"\ufeff?---\r?\n")
_CLOSING = re.compile(r"\r?\n---(?:\r?\n|\Z)")
_FIRST_LINE = re.compile(r"[^\s\ufeff][^\r\n]*+")
_LISTED_LENGTH = 1536
_FIELDS_LOST = reasons.differs(
    "altered", "every field is lost, as the frontmatter cannot be read", "Correct the frontmatter."
)._replace(loses_every_field=True)


def _load(file: SkillFile) -> Loaded:
    _check_folder(file.folder)
    fields, found = (file.agreed, []) if file.agreed else _read(file)
    if found and found[0].effect == "unknown":
        return Loaded(None, None, fields, tuple(found))
    found += (
        reasons.undocumented(fault)
        for key in ("name", "description")
        if (fault := reasons.unless_scalar(fields, key))
    )
    name = reasons.text_of(fields, "name")
    if name and _is_refused(name):
        found.append(reasons.bad_name("holds a character that is refused", "altered"))
        name = None
    if too_long := reasons.too_long("name", name, 64):
        found.append(reasons.undocumented(too_long))
    description = reasons.text_of(fields, "description") or _first_line(file)
    if cut := reasons.too_long("description", description, _LISTED_LENGTH, "altered"):
        found.append(cut if "description" in fields else cut._replace(cause=Cause.NO_DESCRIPTION))
    return Loaded(name or file.folder, description[:_LISTED_LENGTH], fields, tuple(found))


def _check_folder(folder: str) -> None:
    remedy = "Rename the folder."
    if folder.lower() == "synced" or folder.partition(":")[0] == "anthropic-skills":
        message = f"the folder name `{folder}` is reserved"
        raise DroppedError(Reason(Cause.RESERVED_NAME, "dropped", message, remedy, "name"))
    if _is_refused(folder):
        message = "the folder's name holds a character that is refused"
        raise DroppedError(reasons.differs("dropped", message, remedy))


def _is_refused(name: str) -> bool:
    is_spaced = "  " in name or name != name.strip()
    return is_spaced or "<" in name or ">" in name or not name.isprintable()


def _read(file: SkillFile) -> tuple[Table, list[Reason]]:
    frontmatter = file.document.frontmatter
    if frontmatter is None and not file.text.lstrip("\ufeff").startswith("---"):
        return Table(), []
    if frontmatter and frontmatter.fences.preamble.of(file.text):
        return Table(), [_FIELDS_LOST]
    try:
        yaml = file.between(_OPENING, _CLOSING)
        if frontmatter and frontmatter.error:
            return Table(), [_FIELDS_LOST]
        is_invalid = frontmatter and isinstance(frontmatter.strict, YamlError)
        if frontmatter and is_invalid and all(map(_is_forgiven, frontmatter.repairs)):
            return Table({entry.name: from_node(entry.value) for entry in frontmatter.entries}), []
        return file.fields(valid_yaml, yaml), []
    except DroppedError as error:
        return Table(), [reasons.undocumented(r)._replace(key=None) for r in error.reasons]


def _is_forgiven(repair: Repair) -> bool:
    """The two slips on record: a colon in the description, and the manual's own `[a] [b]`."""
    is_one_line = len(repair.value) == repair.span.end - repair.span.start
    if repair.key == "argument-hint":
        return is_one_line and repair.value.startswith("[")
    return is_one_line and repair.key == "description" and repair.culprit.start > repair.span.start


def _first_line(file: SkillFile) -> str:
    frontmatter = file.document.frontmatter
    is_seen = frontmatter and not frontmatter.fences.preamble.of(file.text)
    line = _FIRST_LINE.search(file.text, file.document.body_span.start if is_seen else 0)
    return line[0] if line else ""


_COMMANDS = """
    add-dir advisor agents artifacts auto-mode-setup autocompact autofix-pr background batch branch
    btw bug cd chrome claude-api clear code-review color compact config context copy cost dataviz
    debug deep-research design-login design-sync desktop diff doctor effort exit export fast
    feedback fewer-permission-prompts focus fork goal heapdump help hooks ide import init insights
    install-github-app install-slack-app keybindings list-agents login logout loop mcp memory mobile
    model passes permissions plan plugin powerup privacy-settings radio recap release-notes
    reload-plugins reload-skills remote-control remote-env rename resume review rewind run
    run-skill-generator sandbox schedule scroll-speed security-review setup-bedrock setup-vertex
    simplify skills stats status statusline stickers stop subtask tasks team-onboarding teleport
    terminal-setup theme tui ultrareview upgrade usage usage-credits verify voice web-setup
    workflows
"""
_FORMATS = ("claude-plugin", "claude-marketplace")
_VARIABLES = ("SKILL_DIR", "PROJECT_DIR", "PLUGIN_ROOT", "PLUGIN_DATA", "SESSION_ID", "EFFORT")


def _is_off(content: object, skill: Switched) -> bool | None:
    override = setting(content, "skillOverrides", skill.folder_name)
    return None if override is None else bool(override == "off")


PROFILE = Profile(
    id="claude-code",
    title="Claude Code",
    rank=50,
    is_library_target=True,
    version="2.1.304",
    evidence="documented",
    sources=(
        "https://code.claude.com/docs/en/skills",
        "https://code.claude.com/docs/en/commands",
        "anthropics/claude-code, `CHANGELOG.md` at 5cfc0a1",
    ),
    summary=(
        "Every field is optional: the name defaults to the folder's, and the description to the "
        "body's first line. Frontmatter that is not on line 1, or is not YAML, leaves a skill "
        "with no fields. A colon in a description and `argument-hint: [a] [b]` are forgiven; "
        "whether other missing quotes are is unknown. The model is shown 1,536 characters of a "
        "description. The folder names `synced` and `anthropic-skills` are reserved."
    ),
    load=_load,
    switch=Switch(
        user_files=(".claude/settings.json",),
        project_files=(".claude/settings.json", ".claude/settings.local.json"),
        is_off=_is_off,
    ),
    search=Search(
        project=(".claude/skills",),
        user=(".claude/skills",),
        plugins=True,
        parents=True,
        subfolders=(".claude/skills",),
        depth=1,
        root_file=False,
        linked_folders=True,
        clash="user",
        clash_by_folder=True,
    ),
    plugins=PluginReading(formats=_FORMATS, own_formats=_FORMATS, skills_key_adds=True),
    reads_commands=True,
    validator="claude plugin validate",
    validated_fields=frozenset({"name", "description", "allowed-tools", "shell"}),
    other_file_case="unknown",
    fields=frozenset(FIELDS) - {"license", "compatibility", "metadata", "version", "mode"},
    ignores_others=True,
    has_listed_tools=True,
    reserved_names=frozenset(_COMMANDS.split()),
    expands=frozenset(f"${{CLAUDE_{variable}}}" for variable in _VARIABLES),
    substitutes_arguments=True,
    keeps_missing_arguments=True,
    honours_dollar_escape=True,
    runs_shell_directives=True,
    directive_needs_blank=True,
)

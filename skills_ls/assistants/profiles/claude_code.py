"""Claude Code."""

import re
from collections.abc import Iterator

from skills_ls.assistants import bodies, claude_body, listings, reasons
from skills_ls.assistants.causes import Cause
from skills_ls.assistants.model import DroppedError, Reason
from skills_ls.assistants.parsers.claude_code import Reading, read
from skills_ls.assistants.parsers.javascript_values import as_string, length, sliced, trimmed
from skills_ls.assistants.parsers.schemas import CORE
from skills_ls.assistants.parsers.tree import NOTHING, Scalar, Table
from skills_ls.assistants.profile import Loaded, PluginReading, Profile, Search, any_boolean
from skills_ls.assistants.skill_file import SkillFile
from skills_ls.assistants.switches import Level, Switch, Switched, setting
from skills_ls.spec.fields import FIELDS
from skills_ls.text.words import series

_MENU_NAME = re.compile(r"[^\s<>]{1,256}+")
_LISTED_NAME = re.compile(r"[\w.:-]{1,256}+")
_FIRST_LINE = re.compile(r"[^\s\ufeff].*+")
_HEADING = re.compile(r"^#++\s++")
_TERMINAL_CODE = re.compile(r"\x1b\[[0-?]*+[ -/]*+[@-~]")
_INVISIBLE = re.compile(
    r"(?:[\x00-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u2028-\u202e\u2060-\u206f\ue000-\uf8ff\ufeff]"
    r"|(?<=[ -~])[\u200c\u200d\ufe0f](?!\u20e3))++"  # Joiners stay inside emoji and Arabic words.
)
_LISTED_UNITS = 1536
_FIRST_LINE_UNITS = 100
_WHEN_TO_USE_CUT = reasons.differs(
    "altered",
    f"`description` and `when_to_use` together are cut at {_LISTED_UNITS:,} characters",
    "Shorten one of them.",
    "when_to_use",
)


def _load(file: SkillFile) -> Loaded:
    _check_folder(file.folder)
    reading = read(file)
    fields, found = reading.fields, list(_losses(file, reading))
    name = _text(fields, "name")
    is_manual = any_boolean(fields.get("disable-model-invocation", NOTHING))
    if name and not (_MENU_NAME if is_manual else _LISTED_NAME).fullmatch(name):
        found.append(reasons.bad_name("holds more than letters, digits and `_ : . -`", "altered"))
        name = ""
    description = trimmed(_text(fields, "description")) or _first_line(
        file.text, reading.body_start
    )
    if length(description) > _LISTED_UNITS:
        found.append(reasons.too_many_units(description, _LISTED_UNITS, "altered"))
    elif not is_manual and length(_with_when_to_use(description, fields)) > _LISTED_UNITS:
        found.append(_WHEN_TO_USE_CUT)
    if is_manual:
        shown = _visible(description)
    else:
        shown = _cut(_visible(_with_when_to_use(description, fields)), _LISTED_UNITS, "…")
    is_withheld = _waits_for_paths(fields)
    return Loaded(
        name or file.folder, description, fields, tuple(found), shown=shown, is_withheld=is_withheld
    )


def _check_folder(folder: str) -> None:
    remedy = "Rename the folder."
    if folder.lower() == "synced" or folder.partition(":")[0] == "anthropic-skills":
        message = f"the folder name `{folder}` is reserved"
        raise DroppedError(Reason(Cause.RESERVED_NAME, "dropped", message, remedy, "name"))
    is_spaced = "  " in folder or folder != folder.strip()
    if is_spaced or "<" in folder or ">" in folder or not folder.isprintable():
        message = "the folder's name holds a character that is refused"
        raise DroppedError(reasons.differs("dropped", message, remedy))


def _losses(file: SkillFile, reading: Reading) -> Iterator[Reason]:
    """What it misses of the frontmatter."""
    if not reading.body_start:
        yield from file.unread()
    elif _ends_early(file, reading.body_start):
        early_end = reasons.early_end(reading.body_start - len("---"))
        yield early_end._replace(loses_every_field=not reading.fields)
    elif reading.refusals:
        yield reading.refusals[0]._replace(effect="altered", loses_every_field=True)
    for key in "name", "description":
        if mistyped := reasons.unless_scalar(reading.fields, key):
            yield mistyped._replace(effect="altered")


def _ends_early(file: SkillFile, end: int) -> bool:
    if file.text.startswith("\n---", end - len("\n---")):
        return False
    frontmatter = file.document.frontmatter
    return bool(
        frontmatter and frontmatter.fences.closing and end <= frontmatter.fences.content.end
    )


def _text(fields: Table, key: str) -> str:
    value = fields.get(key)
    return as_string(value) if isinstance(value, Scalar) else ""


def _first_line(text: str, start: int) -> str:
    found = _FIRST_LINE.search(text, start)
    return _cut(_HEADING.sub("", trimmed(found[0])) if found else "Skill", _FIRST_LINE_UNITS, "...")


def _with_when_to_use(description: str, fields: Table) -> str:
    when = as_string(fields.get("when_to_use", NOTHING))
    return f"{description} - {when}" if when else description


def _visible(text: str) -> str:
    return _INVISIBLE.sub(" ", _TERMINAL_CODE.sub("", text))


def _cut(text: str, units: int, mark: str) -> str:
    return text if length(text) <= units else sliced(text, units - len(mark)) + mark


def _waits_for_paths(fields: Table) -> bool:
    """The model hears of such a skill only once it touches a file that matches."""
    paths = fields.get("paths", NOTHING)
    items = paths if isinstance(paths, list) else [paths]
    patterns = ",".join(as_string(item) for item in items if CORE.kind(item) == "text").split(",")
    return any(pattern.strip().removesuffix("/**") not in ("", "**") for pattern in patterns)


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


_OVERRIDES: dict[str, Level] = {
    "on": "on",
    "name-only": "name-only",
    "user-invocable-only": "hidden",
    "off": "off",
}


def _level(content: object, skill: Switched) -> Level | None:
    return _OVERRIDES.get(setting(content, "skillOverrides", skill.folder_name))


def _fault(content: object) -> str | None:
    overrides = setting(content, "skillOverrides")
    for name, value in overrides.items() if isinstance(overrides, dict) else ():
        if not (isinstance(value, str) and value in _OVERRIDES):
            return f"`skillOverrides.{name}` is not {series(list(_OVERRIDES), 'or')}"
    return None


PROFILE = Profile(
    id="claude-code",
    title="Claude Code",
    rank=50,
    is_library_target=True,
    version="2.1.358",
    evidence="measured",
    sources=(
        "npm `@anthropic-ai/claude-code`",
        "https://code.claude.com/docs/en/skills",
        "https://code.claude.com/docs/en/commands",
        "anthropics/claude-code, `CHANGELOG.md` at 5cfc0a1",
    ),
    summary=(
        "Every field is optional: the name defaults to the folder's, and the description to the "
        "body's first line. The frontmatter must start on line 1, and ends at the next `---`, "
        "even inside a value. If it is not YAML, each top-level value that holds punctuation is "
        "put in quotes for a second try. That forgives `Use when: asked`, but it also quotes the "
        "`>` of `description: >`. If the second try fails, the skill loads with no fields, so a "
        "manual-only skill is offered to the model. The model is shown the description and "
        "`when_to_use`, cut at 1,536 UTF-16 units, and a skill with `paths` only once it touches "
        "a matching file. The folder names `synced` and `anthropic-skills` are reserved."
    ),
    load=_load,
    listing=listings.CLAUDE_CODE,
    activation=bodies.claude_code,
    switch=Switch(
        user_files=(".claude/settings.json",),
        project_files=(".claude/settings.json", ".claude/settings.local.json"),
        syntax="JSON",
        level=_level,
        keys=("skillOverrides",),
        off_value="off",
        goes_by_folder=True,
        fault=_fault,
        rule_lists=(("permissions", "deny"), ("permissions", "ask")),
    ),
    search=Search(
        project=(".claude/skills",),
        user=(".claude/skills",),
        plugins=True,
        parents=True,
        subfolders=(".claude/skills",),
        depth=1,
        root_file=False,
        hidden_folders=True,
        linked_folders=True,
        linked_files=True,
        nearest_wins=True,
        clash="user",
        clash_by_folder=True,
    ),
    plugins=PluginReading(formats=_FORMATS, own_formats=_FORMATS, skills_key_adds=True),
    reads_commands=True,
    validator="claude plugin validate",
    validated_fields=frozenset({"name", "description", "allowed-tools", "shell"}),
    bad_bytes="altered",
    utf_16="altered",
    fields=frozenset(FIELDS) - {"license", "compatibility", "metadata", "version", "mode"},
    ignores_others=True,
    has_listed_tools=True,
    reserved_names=frozenset(_COMMANDS.split()),
    expands=frozenset(f"${{CLAUDE_{variable}}}" for variable in _VARIABLES),
    substitutes_arguments=True,
    takes_for_argument=claude_body.takes_for_argument,
    careless_release="2.1.304",
    honours_dollar_escape=True,
    runs_shell_directives=True,
    shell_directives=claude_body.shell_directives,
)

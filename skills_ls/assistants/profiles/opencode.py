"""OpenCode."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from skills_ls.assistants import bodies, listings, reasons
from skills_ls.assistants.model import DroppedError
from skills_ls.assistants.parsers.javascript import JS_YAML_3
from skills_ls.assistants.parsers.javascript_values import trimmed
from skills_ls.assistants.parsers.tree import Table
from skills_ls.assistants.profile import Loaded, Profile, Search
from skills_ls.assistants.skill_file import SkillFile
from skills_ls.assistants.switches import Level, Switch, Switched, setting
from skills_ls.text.words import series

_OPENING = re.compile(r"\ufeff?---(?!-)(.*+)")
_EXACT_OPENING = re.compile(r"---\r?\n")
_CLOSING = re.compile(r"\r?\n---")
_ENTRY = re.compile(r"([a-zA-Z_][a-zA-Z0-9_]*+)\s*+:\s*+([^\r\u2028\u2029]*+)")
_SCHEMA = JS_YAML_3.schema


def _load(file: SkillFile) -> Loaded:
    opening = _OPENING.match(file.text)
    if not opening:
        raise DroppedError(reasons.NO_FRONTMATTER)
    # Its reader, gray-matter, takes a word after the dashes for the name of a language.
    language = trimmed(opening[1]).lower()
    if language in ("json", "js", "javascript"):
        message = f"the frontmatter is marked as `{language}`, which skills-ls does not read"
        return Loaded(None, None, Table(), (reasons.differs("unknown", message, "Use YAML."),))
    if language not in ("", "yaml", "yml"):
        raise DroppedError(reasons.NO_FRONTMATTER)

    fields = file.agreed or _read(file, opening.end() if language else opening.start(1))
    has_description = "description" in fields
    reasons.drop_for(
        reasons.unless_text(fields, "name", _SCHEMA),
        reasons.unless_text(fields, "description", _SCHEMA) if has_description else None,
    )
    name, description = reasons.text_of(fields, "name"), reasons.text_of(fields, "description")
    found = () if has_description else (reasons.UNLISTED,)
    return Loaded(name, description, fields, found, is_withheld=not has_description)


def _read(file: SkillFile, start: int) -> Table:
    end = file.text.find("\n---", start)
    try:
        return file.fields(JS_YAML_3, file.text[start : end if end >= 0 else None])
    except DroppedError:
        if end < 0 or not _EXACT_OPENING.match(file.text):
            raise
    lines = re.split(r"\r?\n", file.between(_EXACT_OPENING, _CLOSING))
    return file.fields(JS_YAML_3, "\n".join(map(_as_block, lines)))


def _as_block(line: str) -> str:
    """A line for its second try: a top-level value with a colon becomes a block scalar."""
    entry = _ENTRY.fullmatch(line)
    if entry and ":" in (value := trimmed(entry[2])) and value[0] not in "'\"":
        return f"{entry[1]}: |-\n  {value}"
    return line


_PERMISSIONS: dict[str, Level] = {"allow": "on", "ask": "ask", "deny": "off"}


def _level(content: object, skill: Switched) -> Level | None:
    """The last pattern that matches decides, both for the tool and for the skill."""
    level = None
    for tool, rules in _patterns(setting(content, "permission")).items():
        for name, answer in _patterns(rules).items() if fnmatchcase("skill", tool) else ():
            if isinstance(answer, str) and fnmatchcase(skill.name, name):
                level = _PERMISSIONS.get(answer, level)
    return level


def _fault(content: object) -> str | None:
    """It does not start with such a file, whichever tool the value is for."""
    permission = content.get("permission", {}) if isinstance(content, dict) else {}
    for key, answer in _answers("permission", permission, depth=2):
        if not (isinstance(answer, str) and answer in _PERMISSIONS):
            return f"`{key}` is not {series(list(_PERMISSIONS), 'or')}"
    return None


def _answers(key: str, value: object, depth: int) -> Iterator[tuple[str, object]]:
    """Each with its dotted key. Tables may nest `depth` deep: by tool, and then by pattern."""
    if depth and isinstance(value, dict):
        for name, inner in value.items():
            yield from _answers(f"{key}.{name}", inner, depth - 1)
    else:
        yield key, value


def _patterns(rules: object) -> dict[str, object]:
    return rules if isinstance(rules, dict) else {"*": rules}


PROFILE = Profile(
    id="opencode",
    title="OpenCode",
    rank=30,
    version="1.19.5",
    evidence="measured",
    sources=("npm `opencode-ai`", "anomalyco/opencode, `packages/opencode/src/skill` at 01e729a"),
    summary=(
        "Reads the frontmatter with gray-matter and js-yaml 3. If that fails it turns top-level "
        "values that hold a colon into block scalars and tries again, though not for a key with a "
        "hyphen, nor after a byte-order mark. `name` must be a string. So must `description`, "
        "without which the model never sees the skill. It checks no pattern or length. Arguments "
        "and shell directives apply only when the user types `/name`."
    ),
    load=_load,
    listing=listings.OPENCODE,
    activation=bodies.opencode,
    switch=Switch(
        user_files=(".config/opencode/opencode.json", ".config/opencode/opencode.jsonc"),
        project_files=("opencode.json", "opencode.jsonc"),
        syntax="JSON with comments and last commas",
        level=_level,
        keys=("permission", "skill"),
        off_value="deny",
        takes_patterns=True,
        fault=_fault,
    ),
    search=Search(
        project=(".agents/skills", ".claude/skills", ".opencode/skills", ".opencode/skill"),
        user=(
            *(".agents/skills", ".claude/skills", ".config/opencode/skills"),
            *(".config/opencode/skill", ".opencode/skills", ".opencode/skill"),
        ),
        parents=True,
        root_file=True,
        hidden_folders=(".agents/skills", ".claude/skills"),
        linked_folders=True,
        linked_files=True,
        inside_skills=True,
    ),
    bad_bytes="altered",
    utf_16="dropped",
    fields=frozenset({"name", "description"}),
    ignores_others=True,
    reserved_names=frozenset({"init", "review"}),
    expands=frozenset(),
    substitutes_arguments=True,
    runs_shell_directives=True,
    expands_only_when_typed=True,
)

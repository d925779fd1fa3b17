"""Gemini CLI."""

import re
from contextlib import suppress

from skills_ls.assistants import bodies, listings, reasons
from skills_ls.assistants.model import DroppedError
from skills_ls.assistants.parsers.javascript import JS_YAML_4
from skills_ls.assistants.parsers.javascript_values import trimmed
from skills_ls.assistants.parsers.tree import Table
from skills_ls.assistants.profile import Loaded, PluginReading, Profile, Search
from skills_ls.assistants.skill_file import SkillFile
from skills_ls.assistants.switches import Level, Switch, Switched, listed, setting

# Its decoder takes one byte-order mark away, and its pattern another.
_OPENING = re.compile(r"\ufeff{0,2}---[ \t]*+\r?\n")
_CLOSING = re.compile(r"\r?\n---[ \t]*+(?:\r?\n|\Z)")
_KEY = re.compile(r"([ \t]*+)([\w-]++)[ \t]*+:", re.ASCII)
_NOT_IN_NAMES = re.compile(r'[:\\/<>*?"|]')
_KEYS = ("name", "description")
_SCANNED = reasons.differs(
    "altered",
    "YAML does not give `name` and `description` as text, and its fallback reads one wrongly",
    "Put both values in quotes, each on one line, in valid YAML.",
)


def _load(file: SkillFile) -> Loaded:
    yaml = file.between(_OPENING, _CLOSING)
    fields = Table()
    with suppress(DroppedError):
        fields = file.fields(JS_YAML_4, yaml)
    name = reasons.text_of(fields, "name", JS_YAML_4.schema)
    description = reasons.text_of(fields, "description", JS_YAML_4.schema)
    quirk = None
    if name is None or description is None:
        quirk = _SCANNED
        scanned = _scan(yaml)
        reasons.drop_for(*(reasons.missing(key) for key in _KEYS if key not in scanned))
        name, description = scanned["name"], scanned["description"]
    if sign := _NOT_IN_NAMES.search(name):
        changed = reasons.bad_name(f"holds `{sign[0]}`, which becomes a hyphen", "altered")
        return Loaded(_NOT_IN_NAMES.sub("-", name), description, fields, (changed,), quirk)
    return Loaded(name, description, fields, quirk=quirk)


def _scan(yaml: str) -> dict[str, str]:
    """Its fallback: the last `name:` and `description:` lines, at any depth and in any case."""
    parts: dict[str, list[str]] = {}
    description_indent = None
    for line in re.split(r"\r?\n", yaml):
        entry = _KEY.match(line)
        if entry and (key := entry[2].lower()) in _KEYS:
            value = trimmed(line[entry.end() :])
            description_indent = len(entry[1]) if key == "description" else None
            is_header = key == "description" and re.fullmatch(r"[>|][-+]?", value)
            parts[key] = [] if is_header else [value]
        elif description_indent is not None:
            is_next_key = entry and len(entry[1]) <= description_indent
            if is_next_key or line.lstrip(" \t")[:1] in ("", "#"):
                description_indent = None
            else:
                parts["description"].append(trimmed(line))
    return {key: _unquoted(" ".join(filter(None, lines))) for key, lines in parts.items()}


def _unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" else text


def _level(content: object, skill: Switched) -> Level | None:
    """The files' lists add up, so none can switch a skill on again."""
    names = [str(name).lower() for name in listed(content, "skills", "disabled")]
    is_off = skill.name.lower() in names or setting(content, "skills", "enabled") is False
    return "off" if is_off else None


PROFILE = Profile(
    id="gemini-cli",
    title="Gemini CLI",
    rank=20,
    version="0.72.0",
    evidence="measured",
    sources=("npm `@google/gemini-cli`", "google-gemini/gemini-cli at 5411f11"),
    summary=(
        "Reads the frontmatter with js-yaml 4. If that fails, or `name` and `description` are not "
        "both strings, it takes the last lines that start with those keys, at any depth, so a "
        "slip elsewhere can change either. It says nothing when it drops a skill. In a name, "
        'each of `: \\ / < > * ? " |` becomes a hyphen. Project skills need a trusted folder.'
    ),
    load=_load,
    listing=listings.GEMINI_CLI,
    activation=bodies.trimmed_body,
    switch=Switch(
        user_files=(".gemini/settings.json",),
        project_files=(".gemini/settings.json",),
        syntax="JSON with comments",
        level=_level,
        keys=("skills", "disabled"),
        ignores_case=True,
    ),
    search=Search(
        project=(".agents/skills", ".gemini/skills"),
        user=(".agents/skills", ".gemini/skills"),
        depth=1,
        root_file=True,
        hidden_folders=False,
        linked_folders=True,
        linked_files=True,
        inside_skills=True,
        clash="project",
    ),
    plugins=PluginReading(formats=("gemini-extension",), own_formats=("gemini-extension",)),
    bad_bytes="altered",
    fields=frozenset(_KEYS),
    ignores_others=True,
    expands=frozenset(),
)

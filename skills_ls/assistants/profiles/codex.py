"""OpenAI Codex."""

import re
from collections.abc import Iterator
from contextlib import suppress

from skills_ls.assistants import bodies, listings, reasons
from skills_ls.assistants.model import DroppedError, Reason
from skills_ls.assistants.parsers.libyaml import serde_yaml, valid_yaml
from skills_ls.assistants.parsers.serde import struct_faults
from skills_ls.assistants.parsers.tree import NOTHING, Table
from skills_ls.assistants.profile import Loaded, PluginReading, Profile, Search
from skills_ls.assistants.skill_file import SkillFile
from skills_ls.assistants.switches import Level, Switch, Switched, listed, setting
from skills_ls.text.words import collapse

_OPENING = re.compile(r"[^\S\n]*+---[^\S\n]*+(?=\n)")
_CLOSING = re.compile(r"\n[^\S\n]*+---[^\S\n]*+(?=\n|\Z)")
_ENTRY = re.compile(r"(\s*+[^\s:][^:]*+:\s++)([^#].*+)")
_COMMENT = re.compile(r"\s#")
_COLON = re.compile(r":\s")
_EARLY_END = reasons.differs(
    "altered", "an indented `---` ends the frontmatter early", "Remove that line."
)


def _load(file: SkillFile) -> Loaded:
    yaml = file.between(_OPENING, _CLOSING)
    if file.agreed is not None:
        return _skill(file, yaml)
    end = file.text.index("\n") + len(yaml)
    yaml = yaml.replace("\r\n", "\n").removesuffix("\r")
    if file.text.startswith("\n---", end) or not _CLOSING.search(file.text, end + 1):
        return _skill(file, yaml)
    try:
        return _skill(file, yaml)._replace(quirk=_EARLY_END)
    except DroppedError as error:
        if file.document.frontmatter and end < file.document.frontmatter.fences.content.end:
            raise DroppedError(_EARLY_END._replace(effect="dropped")) from error
        raise


def _skill(file: SkillFile, yaml: str) -> Loaded:
    fields, faults = _read(file, yaml)
    if faults and (requoted := "\n".join(_requoted(yaml))) != yaml:
        new_fields, new_faults = _read(file, requoted)
        if fields is None or new_fields is not None:
            fields, faults = new_fields, new_faults
    if fields is None:
        raise DroppedError(*faults)
    name = collapse(reasons.text_of(fields, "name") or "") or collapse(file.folder)
    description = collapse(reasons.text_of(fields, "description") or "")
    is_blank = not description and not reasons.unless_scalar(fields, "description")
    reasons.drop_for(
        *faults,
        reasons.too_long("name", name, 64),
        reasons.missing("description") if is_blank else None,
    )
    return Loaded(name, description, fields)


def _read(file: SkillFile, yaml: str) -> tuple[Table | None, list[Reason]]:
    try:
        fields = file.fields(serde_yaml, yaml)
    except DroppedError as error:
        return None, list(error.reasons)
    faults = struct_faults(fields, ("name", "description"), ("metadata",))
    metadata = fields.get("metadata", NOTHING)
    if isinstance(metadata, Table):
        inner = struct_faults(metadata, ("short-description",))
        faults += (fault._replace(key="metadata") for fault in inner)
    elif metadata != NOTHING:
        faults.append(reasons.not_a_mapping("metadata"))
    return fields, faults


def _requoted(yaml: str) -> Iterator[str]:
    """The lines for its second try, which judges each line alone."""
    block_indent = None
    for line in yaml.split("\n"):
        indent = len(line) - len(line.lstrip(" "))
        if block_indent is not None and (indent > block_indent or not line.strip()):
            yield line
            continue
        block_indent = None
        if entry := _ENTRY.match(line):
            value = _COMMENT.split(entry[2], maxsplit=1)[0].rstrip()
            if value[0] in "|>":
                block_indent = indent
            elif value[0] not in "'\"" and (_COLON.search(value) or _is_broken_markup(value)):
                escaped = value.replace("'", "''")
                line = f"{entry[1]}'{escaped}'{entry[2][len(value) :].rstrip()}"
        yield line


def _is_broken_markup(value: str) -> bool:
    if value[0] not in "[{@`":
        return False
    with suppress(DroppedError):
        valid_yaml(value)
        return False
    return True


def _level(content: object, skill: Switched) -> Level | None:
    for entry in reversed(listed(content, "skills", "config")):
        if skill.is_named_by(entry):
            return "off" if setting(entry, "enabled") is False else "on"
    return None


PROFILE = Profile(
    id="codex",
    title="Codex",
    rank=10,
    version="0.177.3",
    evidence="measured",
    sources=("npm `@openai/codex`", "openai/codex, `codex-rs/skills/src/parser.rs` at 12d34f8"),
    summary=(
        "Reads the frontmatter with serde_yaml. If that fails it quotes, line by line, the values "
        "that hold `: ` or start with a bracket, `@` or a backtick, and tries again. It needs a "
        "description, takes the folder's name if `name` is missing, and drops a name of over 64 "
        "characters. A byte-order mark hides the frontmatter, and an indented `---` ends it. A "
        "description loads whole, though the model is shown only 1,024 characters."
    ),
    load=_load,
    listing=listings.CODEX,
    activation=bodies.whole_file,
    switch=Switch(
        user_files=(".codex/config.toml",),
        project_files=(),
        syntax="TOML",
        level=_level,
        keys=("skills", "config"),
    ),
    search=Search(
        project=(".agents/skills", ".codex/skills"),
        user=(".agents/skills", ".codex/skills"),
        parents=True,
        depth=6,
        root_file=True,
        hidden_folders=False,
        linked_folders=True,
        linked_files=False,
        inside_skills=True,
        clash="all",
    ),
    plugins=PluginReading(
        formats=(
            *("portable-plugin", "codex-plugin", "claude-plugin", "cursor-plugin"),
            *("codex-marketplace", "claude-marketplace"),
        ),
        own_formats=("portable-plugin", "codex-plugin", "codex-marketplace"),
        depth=6,
    ),
    bad_bytes="dropped",
    utf_16="dropped",
    fields=frozenset({"name", "description", "metadata"}),
    ignores_others=True,
    instead={
        "disable-model-invocation": (
            "Set `policy.allow_implicit_invocation: false` in `agents/openai.yaml`."
        )
    },
    reads_sidecar=True,
    expands=frozenset(),
)

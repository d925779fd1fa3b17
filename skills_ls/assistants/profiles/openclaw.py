"""OpenClaw."""

import json
import re

from skills_ls.assistants import reasons
from skills_ls.assistants.model import DroppedError
from skills_ls.assistants.parsers.javascript import YAML_PACKAGE
from skills_ls.assistants.parsers.javascript_values import as_string, trimmed
from skills_ls.assistants.parsers.schemas import CORE
from skills_ls.assistants.parsers.tree import NOTHING, Scalar, Table, Value
from skills_ls.assistants.profile import Loaded, Profile, Search
from skills_ls.assistants.skill_file import SkillFile
from skills_ls.assistants.switches import setting

_OPENING = re.compile(r"\ufeff?---[^\S\r\n]*+(?=[\r\n])")
_CLOSING = re.compile(r"(?:\r\n?|\n)---[^\S\r\n]*+(?=[\r\n]|\Z)")
_PROSE_LINE = re.compile(r"""(?m)^(["']?)(description|read_when|summary)\1:(.*+)""")
_BLOCK_HEADER = re.compile(r"[|>](?:[1-9][-+]?|[-+][1-9]?)?")
_OPEN_QUOTE = re.compile(r""""(?:[^"\\]|\\.)*+|'(?:[^']|'')*+""")
_FILE_BYTES = 256_000


def _load(file: SkillFile) -> Loaded:
    reasons.drop_for(reasons.too_large(file.text, _FILE_BYTES, "256,000 bytes"))
    yaml = file.with_line_feeds(file.between(_OPENING, _CLOSING))
    fields = _read(file, yaml)
    reasons.drop_for(None if fields else reasons.missing("description"))
    name, description = (_text(fields, key, yaml) for key in ("name", "description"))
    reasons.drop_for(None if description else reasons.missing("description"))
    mistyped = (reasons.unless_scalar(fields, key) for key in ("name", "description"))
    found = tuple(reason._replace(effect="altered") for reason in mistyped if reason)
    is_withheld = None if _has_requirements(fields) else False
    return Loaded(name or file.folder, description, fields, found, is_withheld=is_withheld)


def _has_requirements(fields: Table) -> bool:
    """Then it depends on the machine whether the model is offered the skill."""
    own = (setting(fields, "metadata", key) for key in ("openclaw", "clawdbot"))
    return any(setting(table, "requires") or setting(table, "os") for table in own)


def _read(file: SkillFile, yaml: str) -> Table:
    """It quotes the line that YAML stops at, if that is prose, and tries again."""
    try:
        return file.fields(YAML_PACKAGE, yaml)
    except DroppedError as error:
        key = error.reasons[0].key
        line = next((line for line in _PROSE_LINE.finditer(yaml) if line[2] == key), None)
        if not line or not (value := trimmed(line[3])) or _BLOCK_HEADER.fullmatch(value):
            raise
        mended = f"{key}: {json.dumps(_unquoted(value))}"
        if mended == line[0] or (key != "description" and ": " not in value):
            raise
        # An open quote is noticed only on the next line.
        is_late = _OPEN_QUOTE.fullmatch(value) and line.end() < len(yaml)
        if is_late or error.line != yaml.count("\n", 0, line.start()):
            raise
    return _read(file, yaml[: line.start()] + mended + yaml[line.end() :])


def _text(fields: Table, key: str, yaml: str) -> str:
    """Where YAML gives no text, it falls back on what the key's line says."""
    value = fields.get(key, NOTHING)
    if isinstance(value, Scalar) and CORE.kind(value) != "null":
        return trimmed(as_string(value))
    lines = re.findall(rf"(?m)^{key}:(.*+)((?:\n(?:[ \t].*+)?$)*+)", yaml)
    same_line, below = lines[-1] if lines else ("", "")
    if isinstance(value, Scalar) or ":" in same_line:
        return trimmed(_unquoted(trimmed(same_line)) or below)
    return json.dumps(_as_json(value), ensure_ascii=False, separators=(",", ":"))


def _unquoted(text: str) -> str:
    return text[1:-1] if text[:1] in ("'", '"') and text[0] == text[-1] else text


def _as_json(value: Value) -> object:
    if isinstance(value, Table):
        return {key: _as_json(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_as_json(item) for item in value]
    return value.text if CORE.kind(value) == "text" else json.loads(as_string(value) or "null")


PROFILE = Profile(
    id="openclaw",
    title="OpenClaw",
    rank=140,
    version="2026.9.2",
    evidence="measured",
    warns_unless_named=True,
    sources=("npm `openclaw`",),
    summary=(
        "Reads the frontmatter with the `yaml` package. If that stops on the line of "
        "`description`, it quotes that line and tries again; any other fault drops the skill. It "
        "needs a description, takes the folder's name if `name` is missing, and turns a number or "
        "a list into text. Requirements under `metadata.openclaw` can keep a skill from the model "
        "on a machine that lacks them, so `modelInvocable` is then `null`. Its project is the "
        "folder that is set as its workspace."
    ),
    load=_load,
    search=Search(
        project=("skills", ".agents/skills"),
        user=(".agents/skills", ".openclaw/skills"),
        depth=6,
        root_file=True,
        hidden_folders=False,
        linked_folders="at home",
        linked_files=False,
        inside_skills=False,
        clash="project",
    ),
    bad_bytes="altered",
    utf_16="dropped",
    fields=frozenset(
        {"name", "description", "metadata", "disable-model-invocation", "user-invocable"}
    ),
    ignores_others=True,
)

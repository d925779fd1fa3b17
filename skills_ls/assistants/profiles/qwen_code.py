"""Qwen Code."""

import re
from collections.abc import Iterator
from itertools import pairwise

from skills_ls.assistants import reasons
from skills_ls.assistants.causes import Cause
from skills_ls.assistants.model import DroppedError, Reason
from skills_ls.assistants.parsers.javascript import YAML_PACKAGE
from skills_ls.assistants.parsers.javascript_values import as_string, trimmed
from skills_ls.assistants.parsers.schemas import CORE
from skills_ls.assistants.parsers.tree import NOTHING, Scalar, Table, Value
from skills_ls.assistants.profile import Loaded, Profile, Search
from skills_ls.assistants.skill_file import SkillFile

_OPENING = re.compile(r"\ufeff?---(?:\r\n?|\n)")
_CLOSING = re.compile(r"(?:\r\n?|\n)---(?=[\r\n]|\Z)")
_NAME = re.compile(r"[\w:.-]++")
_LEAVES_PROJECT = re.compile(r"^[/\\]|^[A-Za-z]:|(?:^|[/\\])\.\.(?:[/\\]|$)")
_ITEM = "  - "


def _load(file: SkillFile) -> Loaded:
    yaml = file.with_line_feeds(file.between(_OPENING, _CLOSING))
    try:
        fields, quirk = file.fields(YAML_PACKAGE, yaml) or _line_by_line(yaml), None
    except DroppedError as error:
        fields, quirk = _line_by_line(yaml), error.reasons[0]._replace(effect="altered")
    name, description = (as_string(fields.get(key, NOTHING)) for key in ("name", "description"))
    reasons.drop_for(*_faults(fields, name, description))
    mistyped = (reasons.unless_scalar(fields, key) for key in ("name", "description"))
    found = tuple(reason._replace(effect="altered") for reason in mistyped if reason)
    return Loaded(name, description, fields, found, quirk)


def _faults(fields: Table, name: str, description: str) -> Iterator[Reason]:
    for key, text in ("name", name), ("description", description):
        if "[object Object]" in text:
            yield reasons.mistyped(key, "mapping")
        elif not trimmed(text):
            yield reasons.missing(key)
    if name and not _NAME.fullmatch(name):
        yield reasons.bad_name("holds more than letters, digits and `_ : . -`")
    if (kind := CORE.kind(fields.get("model", NOTHING))) not in ("text", "null"):
        yield reasons.mistyped("model", kind)
    for key in "allowedTools", "paths":
        if CORE.kind(fields.get(key, NOTHING)) not in ("list", "null"):
            remedy = "Write it as a YAML list."
            yield Reason(Cause.WRONG_TYPE, "dropped", f"`{key}` is not a list", remedy, key)
    paths = fields.get("paths")
    if isinstance(paths, list) and any(_LEAVES_PROJECT.search(as_string(p)) for p in paths):
        message = "a pattern in `paths` leads out of the project"
        yield reasons.differs("dropped", message, "Make it relative to the project.", "paths")


def _line_by_line(yaml: str) -> Table:
    """Its second reader. It takes any `key: value` line at its word, however far indented."""
    lines = [line for line in yaml.split("\n") if trimmed(line)[:1] not in ("", "#")]
    fields, open_key, in_mapping = Table(), "", False
    items: list[Value] = []
    for line, following in pairwise([*lines, ""]):
        if line.startswith(_ITEM):
            items.append(_value(line.removeprefix(_ITEM)))
            if not following.startswith(_ITEM):
                fields[open_key], items, open_key = items, [], ""
            continue
        in_mapping = in_mapping and line.startswith("  ")
        key, colon, value = map(trimmed, line.partition(":"))
        if in_mapping or not colon:
            continue
        if value:
            fields[key] = _value(value)
        elif in_mapping := following.startswith("  ") and not following.startswith(_ITEM):
            fields[key], open_key = Table(), ""
        else:
            open_key = key
    return fields


def _value(text: str) -> Scalar:
    text = trimmed(text)
    if len(text) > 1 and text[0] == text[-1] == '"':
        return Scalar(text[1:-1].replace('\\"', '"').replace("\\\\", "\\"), plain=False)
    is_number = CORE.kind(Scalar(text, plain=True)) == "number" and not text[-3:].isalpha()
    return Scalar(text, plain=is_number or text in ("true", "false", "null"))


def _boolean(value: Value) -> bool | None:
    text = as_string(value) if isinstance(value, Scalar) else ""
    return {"true": True, "false": False}.get(text)


PROFILE = Profile(
    id="qwen-code",
    title="Qwen Code",
    rank=110,
    version="0.24.4",
    evidence="measured",
    warns_unless_named=True,
    sources=("npm `@qwen-code/qwen-code`",),
    summary=(
        "Reads the frontmatter with the `yaml` package. If that fails it reads each `key: value` "
        'line alone, so a slip anywhere turns `description: >` into ">" and cuts a wrapped '
        "value. It needs a description, and a name of letters, digits and `_ : . -`. It drops a "
        "skill whose `paths` is not a list, or whose `model` is not a string."
    ),
    load=_load,
    boolean=_boolean,
    search=Search(
        project=(".qwen/skills", ".agents/skills"),
        user=(".qwen/skills", ".agents/skills"),
        depth=1,
        root_file=False,
        hidden_folders=True,
        linked_folders=True,
        linked_files=True,
        clash="project",
    ),
    bad_bytes="altered",
    utf_16="dropped",
    fields=frozenset(
        {"name", "description", "when_to_use", "argument-hint", "model", "hooks", "paths"}
    ).union({"disable-model-invocation", "user-invocable"}),
    ignores_others=True,
)

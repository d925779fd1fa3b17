"""The Cline CLI."""

import re

from skills_ls.assistants import reasons
from skills_ls.assistants.causes import Cause
from skills_ls.assistants.model import DroppedError, Reason
from skills_ls.assistants.parsers.javascript import YAML_PACKAGE
from skills_ls.assistants.parsers.javascript_values import real_boolean, trimmed
from skills_ls.assistants.parsers.schemas import CORE
from skills_ls.assistants.parsers.tree import NOTHING, Table
from skills_ls.assistants.profile import Loaded, Profile, Search
from skills_ls.assistants.skill_file import SkillFile

_OPENING = re.compile(r"\ufeff?---\r?\n")
_CLOSING = re.compile(r"\r?\n---")
_TEXT = re.compile(r"[^\s\ufeff]")
_VALUE_FOR_OFF = {"disabled": True, "enabled": False}
_NO_BODY = Reason(
    Cause.NO_BODY, "dropped", "the skill has no instructions", "Write them below the frontmatter."
)


def _load(file: SkillFile) -> Loaded:
    try:
        yaml = file.between(_OPENING, _CLOSING)
    except DroppedError:
        reasons.drop_for(None if _TEXT.search(file.text) else _NO_BODY)
        return Loaded(file.folder, None, Table(), file.unread())
    fields = file.fields(YAML_PACKAGE, yaml)
    closing = _CLOSING.search(file.text, file.text.index("\n") + 1)
    body_start = closing.end() if closing else 0
    given = [key for key in fields if CORE.kind(fields[key]) != "null"]
    reasons.drop_for(
        None if _TEXT.search(file.text, body_start) else _NO_BODY,
        *(
            reasons.unless_text(fields, key, CORE)
            for key in given
            if key in ("name", "description")
        ),
        *(reasons.unless_boolean(fields, key) for key in given if key in _VALUE_FOR_OFF),
    )
    name, description = (trimmed(reasons.text_of(fields, k) or "") for k in ("name", "description"))
    switches = _VALUE_FOR_OFF.items()
    is_off = any(real_boolean(fields.get(key, NOTHING)) is off for key, off in switches)
    return Loaded(name or file.folder, description or None, fields, is_withheld=is_off)


PROFILE = Profile(
    id="cline",
    title="Cline",
    rank=130,
    version="3.0.76",
    evidence="measured",
    warns_unless_named=True,
    sources=("npm `cline`",),
    summary=(
        "The command-line program. It reads the frontmatter with the `yaml` package and repairs "
        "nothing. `name` and `description` are optional, but must be strings, and the body must "
        "not be empty. A file whose fences it does not recognise loads with no fields. It reads "
        "a project's roots only at the top of the repository."
    ),
    load=_load,
    search=Search(
        project=(".clinerules/skills", ".cline/skills", ".agents/skills", ".claude/skills"),
        user=(".cline/skills", ".agents/skills"),
        parents=None,
        depth=1,
        root_file=True,
        hidden_folders=True,
        linked_folders=True,
        linked_files=True,
    ),
    bad_bytes="altered",
    fields=frozenset({"name", "description"}),
    ignores_others=True,
)

"""pi, the coding agent."""

import re

from skills_ls.assistants import reasons
from skills_ls.assistants.parsers.javascript import YAML_PACKAGE
from skills_ls.assistants.parsers.javascript_values import as_string, real_boolean, trimmed
from skills_ls.assistants.parsers.schemas import CORE
from skills_ls.assistants.parsers.tree import NOTHING
from skills_ls.assistants.profile import Loaded, Profile, Search
from skills_ls.assistants.skill_file import SkillFile

# It skips one character after the dashes, whatever that is.
_OPENING = re.compile(r"---(?:\r\n|.)", re.DOTALL)
_CLOSING = re.compile(r"(?:\r\n?|\n)---")


def _load(file: SkillFile) -> Loaded:
    fields = file.fields(YAML_PACKAGE, file.with_line_feeds(file.between(_OPENING, _CLOSING)))
    name = fields.get("name", NOTHING)
    description = reasons.text_of(fields, "description") or ""
    is_unnamed = CORE.kind(name) != "text" and as_string(name) in ("", "0", "false", "NaN")
    reasons.drop_for(
        None if is_unnamed else reasons.unless_text(fields, "name", CORE),
        reasons.unless_text(fields, "description", CORE)
        or (None if trimmed(description) else reasons.missing("description")),
    )
    return Loaded(reasons.text_of(fields, "name", CORE) or file.folder, description, fields)


PROFILE = Profile(
    id="pi",
    title="pi",
    rank=120,
    version="0.73.1",
    evidence="measured",
    warns_unless_named=True,
    sources=("npm `@mariozechner/pi-coding-agent`",),
    summary=(
        "Reads the frontmatter with the `yaml` package and repairs nothing. A byte-order mark "
        "hides the frontmatter. It needs a description, takes the folder's name if `name` is "
        "missing, and drops a skill if either is not a string. Only an unquoted `true` makes a "
        "skill manual-only."
    ),
    load=_load,
    boolean=real_boolean,
    search=Search(
        project=(".pi/skills", ".agents/skills"),
        user=(".pi/agent/skills", ".agents/skills"),
        parents=(".agents/skills",),
        root_file=True,
        hidden_folders=False,
        linked_folders=True,
        linked_files=True,
        inside_skills=False,
        nearest_wins=True,
        clash="project",
    ),
    bad_bytes="altered",
    utf_16="dropped",
    fields=frozenset({"name", "description", "disable-model-invocation"}),
    ignores_others=True,
)

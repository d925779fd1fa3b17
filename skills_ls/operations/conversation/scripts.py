"""The tool `run_skill_script`. We say whether a script may run; the host runs it."""

import os
import shlex
from collections.abc import Mapping

from skills_ls.disk.bundles import locate_resource
from skills_ls.disk.files import explain
from skills_ls.index.summary import fingerprint
from skills_ls.operations.authorize import surroundings_of
from skills_ls.operations.conversation.rulings import allowed_by
from skills_ls.operations.conversation.state import short_hash
from skills_ls.operations.conversation.step import Step
from skills_ls.operations.opening import Opened, bare_name
from skills_ls.operations.request import InvalidParams
from skills_ls.operations.results import Needs, Reply
from skills_ls.permissions.calls import decide
from skills_ls.runtime.access import Code, Refusal
from skills_ls.runtime.substitution import split_arguments
from skills_ls.runtime.tool import Definition
from skills_ls.runtime.wrapper import defuse
from skills_ls.text.escape import printable, well_formed
from skills_ls.text.paths import relative
from skills_ls.text.words import shorten

SCRIPT_TOOL = Definition(
    "run_skill_script",
    "Runs a script that belongs to a loaded skill, when the skill's instructions call for it. "
    "It runs in the user's project, and you get its output.",
    {
        "type": "object",
        "properties": {
            "name": {"type": "string", "description": "The skill's name."},
            "path": {"type": "string", "description": "Relative to the skill's directory."},
            "arguments": {
                "type": "array",
                "items": {"type": "string"},
                "description": "The script's arguments, if any. No shell reads them.",
            },
        },
        "required": ["name", "path"],
        "additionalProperties": False,
    },
)

# How a rule may spell the start of each kind of script, the usual way first.
_PYTHONS = ("python", "python3") if os.name == "nt" else ("python3", "python")
_INTERPRETERS: Mapping[str, tuple[str, ...]] = {
    ".py": (*_PYTHONS, "uv run"),
    ".sh": ("bash", "sh"),
    ".bash": ("bash",),
    ".js": ("node",),
    ".mjs": ("node",),
    ".cjs": ("node",),
    ".rb": ("ruby",),
    ".pl": ("perl",),
    ".ps1": ("pwsh -File",),
}


def run_script(step: Step, given: Mapping[str, object]) -> None:
    """Ends in a question for the host, or in Refusal."""
    name, written, arguments = _read_input(given)
    if not (opened := step.open_loaded(name)):
        shown = shorten(printable(name), 200)
        raise Refusal(Code.DENIED, f'Load the skill "{shown}" with activate_skill first.')
    content, path = opened.resource(written), _real_path(opened, written)
    starts = _starts_of(path, content)
    if not starts:
        raise Refusal(Code.BAD_PATH, f'"{printable(written)}" is no script that can be run.')

    start = _allowed_start(step, opened, starts, path, arguments)
    command = [*(starts[0] if start is None else start), path, *arguments]
    version = short_hash(f"{fingerprint(content)}{command}")
    if start is None:
        question = f'Run this script of the skill "{name}"? {shlex.join(command)}'
        subject = f'the script "{relative(path, opened.skill.placement.directory)}" of "{name}"'
        step.require_approval(subject, version, printable(question))
    needs: Needs = {"kind": "script", "path": path, "arguments": arguments, "command": command}
    step.ask(version, {**needs, "cwd": opened.working_folder})


def script_reply(step: Step) -> Reply:
    text = defuse(well_formed(step.answer))
    return {"text": text or "The script printed nothing.", "isError": False}


def _read_input(given: Mapping[str, object]) -> tuple[str, str, list[str]]:
    name, path, arguments = given.get("name"), given.get("path"), given.get("arguments") or []
    if not isinstance(name, str) or not isinstance(path, str):
        raise InvalidParams("`name` and `path` must be strings")
    words = split_arguments(arguments) if isinstance(arguments, str) else arguments
    if not isinstance(words, list) or not all(isinstance(w, str) and "\0" not in w for w in words):
        raise InvalidParams("`arguments` must be a list of strings")
    return bare_name(name), path, list(map(well_formed, words))


def _real_path(opened: Opened, written: str) -> str:
    try:
        return locate_resource(opened.skill.placement.directory, written, opened.foreign)
    except OSError as error:
        raise Refusal(Code.BAD_PATH, f"The script cannot be run: {explain(error)}.") from error


def _starts_of(path: str, content: bytes) -> list[list[str]]:
    """The words that may stand before it. A file that runs by itself needs none."""
    runs_itself = os.name == "posix" and content.startswith(b"#!") and os.access(path, os.X_OK)
    starts = [start.split() for start in _INTERPRETERS.get(os.path.splitext(path)[1].lower(), ())]
    return [[], *starts] if runs_itself else starts


def _allowed_start(
    step: Step, opened: Opened, starts: list[list[str]], path: str, arguments: list[str]
) -> list[str] | None:
    """The first that the skill's own rules allow. Raises Refusal if any rule denies one."""
    around = surroundings_of(step.workspace, step.served())._replace(folder=opened.working_folder)
    allowed, denied = allowed_by(step, opened.skill.name), step.state.turn.denied
    inside = relative(path, opened.skill.placement.directory)
    found = None
    for start in reversed(starts):
        for spelling in (path, inside, f"./{inside}"):
            given = {"command": shlex.join([*start, spelling, *arguments])}
            ruling = decide(allowed, denied, "Bash", given, around)
            if ruling.decision == "deny":
                raise Refusal(Code.DENIED, f"The rule {ruling.rule} forbids this script.")
            found = start if ruling.decision == "allow" else found
    return found

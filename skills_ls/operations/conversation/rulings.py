"""What the loaded skills say of a call of one of the host's own tools."""

from collections.abc import Mapping
from contextlib import suppress

from skills_ls.disk.bundles import real_path_inside
from skills_ls.operations.authorize import surroundings_of
from skills_ls.operations.conversation.step import Step
from skills_ls.permissions.calls import decide, paths_in
from skills_ls.permissions.files import Surroundings, joined_path, whole_path
from skills_ls.permissions.rules import Decision
from skills_ls.text.escape import well_formed
from skills_ls.text.paths import is_within


def rule_on(step: Step, tool: str, given: Mapping[str, object]) -> Decision:
    around = surroundings_of(step.workspace, step.reach.view(step.workspace.snapshot))
    denied = step.state.turn.denied
    known_as = step.state.options.tool_names.get(tool, tool)
    if known_as == "Read" and (folder := _loaded_folder_of(step, given, around)):
        return Decision("allow", f"Read(/{well_formed(folder)}/**)")
    # A deny rule may also name the host's tool as the host does.
    if known_as != tool and (own := decide((), denied, tool, given, around)).decision == "deny":
        return own
    allowed = [rule for name in step.state.turn.granted for rule in allowed_by(step, name)]
    return decide(allowed, denied, known_as, given, around)


def allowed_by(step: Step, name: str) -> list[str]:
    """Read anew each time, so that an edit, a removal or a loss of trust ends a grant."""
    opened = step.open_loaded(name) if name in step.state.turn.granted else None
    is_granted = opened and opened.version == step.state.turn.granted[name]
    return opened.payload().allowed_tools if opened and is_granted else []


def _loaded_folder_of(step: Step, given: Mapping[str, object], around: Surroundings) -> str | None:
    """The folder of the loaded skill whose own file this reads."""
    match paths_in(given):
        case [str(written)] if "\0" not in written:
            path = whole_path(written, around)
        case _:
            return None
    snapshot = step.served()
    for name in step.state.loaded:
        folders = (skill.placement.directory for skill in snapshot.named(name))
        if not any(is_within(path, folder) for folder in folders):
            continue
        opened = step.open_loaded(name)
        if opened and opened.has_bundle:
            folder = opened.skill.placement.directory
            with suppress(OSError):
                real_path_inside(folder, joined_path(written, around), opened.foreign)
                return folder
    return None

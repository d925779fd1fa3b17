"""A skill's way into a conversation: approval, directives, a fork, and only then its grants."""

import json
import re

from skills_ls.operations.authorize import surroundings_of
from skills_ls.operations.conversation.state import Loaded, State, Turn, dump, short_hash
from skills_ls.operations.conversation.step import Step
from skills_ls.operations.opening import Opened
from skills_ls.operations.results import Needs, Reply
from skills_ls.permissions.calls import decide
from skills_ls.runtime.access import Code, Refusal
from skills_ls.runtime.carry import as_past
from skills_ls.runtime.payload import Payload
from skills_ls.runtime.wrapper import defuse, pointer
from skills_ls.text.escape import well_formed, xml_attribute
from skills_ls.text.words import shorten

DEEPEST_FORK = 3

_ARGUMENT_BYTES = 400
_PLAIN_ARGUMENTS = re.compile(r"[\w ./:@+=,-]*")
_NOT_RUN = "Some commands in this skill, such as !`this`, were not run. They stand there as text."


def load_for_user(step: Step, name: str, arguments: str) -> Reply:
    return _load(step, step.open(name, "user"), arguments, is_users=True)


def load_for_model(step: Step, name: str, arguments: str) -> Reply:
    try:
        opened = step.open(name, "model")
    except Refusal as refusal:
        if refusal.code == Code.NOT_FOR_MODEL and (kept := step.open_loaded(name)):
            return _read_again(step, kept)
        raise
    if opened.needs_approval:
        if not step.can("approval") and step.open_loaded(name):
            return _read_again(step, opened)
        require_approval(step, opened)
    return _load(step, opened, arguments, is_users=False)


def require_approval(step: Step, opened: Opened) -> None:
    """The user's own invocation counts as one for the rest of its turn."""
    name, version = opened.skill.name, opened.version
    if version not in step.state.approved and step.state.turn.granted.get(name) != version:
        step.require_approval(f'the skill "{name}"', version, opened.question())
        step.state.approved.append(version)


def fork_reply(step: Step) -> Reply:
    text = defuse(well_formed(step.answer)) or "(nothing)"
    return {"text": f"The skill has run in a subagent, which answered:\n\n{text}", "isError": False}


def _load(step: Step, opened: Opened, arguments: str, *, is_users: bool) -> Reply:
    name, version, state = opened.skill.name, opened.version, step.state
    if step.asked and step.answers("shell") and step.asked.about != version:
        raise Refusal(Code.CANNOT_LOAD, f'The skill "{name}" changed while it was loading.')
    payload = opened.payload(arguments)
    before = state.loaded.get(name)
    is_held = before is not None and before.digest == payload.digest
    was_users = before is not None and before.is_users and before.version == version
    loaded = Loaded(version, payload.digest, _kept(arguments), is_users or was_users)

    # A user who invokes a skill again wants its commands' output of now.
    if is_held and not (is_users and payload.shell_commands and step.can("shell")):
        text = pointer(name, payload.digest) + payload.trailer
    else:
        text = _whole_text(step, opened, payload, arguments, is_users=is_users)
        if payload.agent and step.can("fork") and state.depth < DEEPEST_FORK:
            step.ask(version, _fork(state, name, loaded, payload, text))
    _note(state, name, loaded, payload)
    reply: Reply = {"text": text, "isError": False, "skill": name}
    if payload.model:
        reply["model"] = payload.model
    if payload.effort:
        reply["effort"] = payload.effort
    return reply


def _whole_text(
    step: Step, opened: Opened, payload: Payload, arguments: str, *, is_users: bool
) -> str:
    to_run = _commands_to_run(step, opened, payload, arguments, is_users=is_users)
    outputs = {}
    if to_run:
        commands = list(dict.fromkeys(to_run.values()))
        needs: Needs = {"kind": "shell", "commands": commands, "cwd": opened.working_folder}
        given = dict(step.ask(opened.version, needs))
        for directive, command in to_run.items():
            if command in given:
                outputs[directive] = well_formed(given[command])
        payload = opened.payload(arguments, outputs)
    text = payload.wrapper + payload.trailer
    return text if set(payload.shell_commands) <= set(outputs) else f"{text}\n\n{_NOT_RUN}"


def _commands_to_run(
    step: Step, opened: Opened, payload: Payload, arguments: str, *, is_users: bool
) -> dict[str, str]:
    """By directive, without those that are forbidden or cannot safely take their arguments."""
    if not payload.shell_commands or not step.can("shell"):
        return {}
    around = surroundings_of(step.workspace, step.served())._replace(folder=opened.working_folder)
    to_run = {}
    for directive in payload.shell_commands:
        takes_arguments = directive in payload.filled_commands
        command = payload.filled_commands.get(directive, directive)
        given = {"command": command}
        ruling = decide(payload.allowed_tools, step.state.turn.denied, "Bash", given, around)
        if ruling.decision == "deny":
            continue
        if takes_arguments and not _PLAIN_ARGUMENTS.fullmatch(arguments):
            continue  # a shell would take some of them for code
        if takes_arguments and not is_users and ruling.decision != "allow":
            continue  # the user approved the directive, and not the words that the model put in
        to_run[directive] = command
    return to_run


def _fork(state: State, name: str, loaded: Loaded, payload: Payload, prompt: str) -> Needs:
    """The subagent is bound by its parent's restrictions, and has none of its grants."""
    forked = State(
        options=state.options,
        roots=state.roots,
        called_for=state.called_for,
        approved=state.approved,
        turn=Turn(denied=list(state.turn.denied), declined=state.turn.declined),
        depth=state.depth + 1,
        task=short_hash(prompt),
    )
    _note(forked, name, loaded, payload)
    return {
        "kind": "fork",
        "prompt": prompt,
        "agent": payload.agent or "",
        "model": payload.model,
        "effort": payload.effort,
        "state": dump(forked),
    }


def _note(state: State, name: str, loaded: Loaded, payload: Payload) -> None:
    state.loaded.pop(name, None)  # so that it becomes the newest
    state.loaded[name] = loaded
    state.turn.granted[name] = loaded.version
    _restrict(state, payload)


def _restrict(state: State, payload: Payload) -> None:
    state.turn.denied = list(dict.fromkeys([*state.turn.denied, *payload.disallowed_tools]))


def _read_again(step: Step, opened: Opened) -> Reply:
    """The text of a skill that the user invoked earlier. It grants nothing."""
    name, payload = opened.skill.name, opened.payload(None)
    loaded = step.state.loaded[name]
    _restrict(step.state, payload)
    if loaded.digest:
        text = pointer(name, loaded.digest)
    else:
        text, loaded.digest = as_past(payload, loaded.arguments), payload.digest
    note = f'Only the user can invoke "{xml_attribute(name)}" anew.'
    return {"text": f"{text}\n\n{note}", "isError": False, "skill": name}


def _kept(arguments: str) -> str:
    """Enough to remind the model. JSON may spell one character with twelve bytes."""
    kept = shorten(arguments, _ARGUMENT_BYTES)
    while len(json.dumps(kept)) > _ARGUMENT_BYTES:
        kept = shorten(kept, len(kept) - 1)
    return kept

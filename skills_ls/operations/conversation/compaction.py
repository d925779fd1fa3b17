"""What a conversation keeps of its skills when the host drops its messages."""

from skills_ls.operations.conversation.step import Step
from skills_ls.runtime.access import Refusal
from skills_ls.runtime.carry import Carried, build_carry


def carry_over(step: Step, budget: int) -> str | None:
    loaded = step.state.loaded
    skills = [_carried(step, name) for name in reversed(loaded)]
    carry = build_carry(skills, budget)
    for name, payload, _, fate in skills:
        if fate != "loadable":
            del loaded[name]
        else:
            loaded[name].digest = payload.digest if payload and name in carry.whole else ""
    return carry.text


def _carried(step: Step, name: str) -> Carried:
    loaded = step.state.loaded[name]
    if not (opened := step.open_loaded(name)):
        # An edited skill goes on as it is now, if the model could load that without a question.
        try:
            opened = step.open(name, "model")
        except Refusal:
            return Carried(name, fate="gone")
        if opened.needs_approval:
            return Carried(name, fate="changed")
        loaded.version, loaded.is_users = opened.version, False
    return Carried(name, opened.payload(None), loaded.arguments)

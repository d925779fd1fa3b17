"""The logs of Copilot CLI 1.0.102."""

from collections.abc import Iterator, Mapping

from skills_ls.usage.json_lines import LogFormat
from skills_ls.usage.records import Invoker, UnknownShape, Use, time_of

_INVOKERS: Mapping[str, Invoker] = {"agent-invoked": "model", "user-invoked": "user"}


def _uses_of(record: object, _: object) -> Iterator[Use]:
    match record:
        case {"type": "skill.invoked" | "skill.invoked_ref"}:  # the second is for a repeat
            yield _use_of(record)


def _use_of(event: object) -> Use:
    match event:
        case {
            "id": str(id),
            "timestamp": time,
            "data": {"name": str(name), "path": str(path), "trigger": str(trigger)},
        } if trigger in _INVOKERS:
            return Use(id, _INVOKERS[trigger], time_of(time), name, path)
    raise UnknownShape


LOGS = LogFormat(
    folders=[".copilot/session-state"],
    pattern="*/events.jsonl",
    markers=[b'"skill.invoked'],
    uses_of=_uses_of,
)

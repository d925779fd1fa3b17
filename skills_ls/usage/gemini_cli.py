"""The logs of Gemini CLI 0.72.0. It writes a message again whenever one of its calls moves on."""

from collections.abc import Iterator

from skills_ls.usage.json_lines import LogFormat
from skills_ls.usage.records import UnknownShape, Use, time_of


def _uses_of(record: object, _: object) -> Iterator[Use]:
    match record:
        case {"toolCalls": list(calls)}:
            yield from filter(None, map(_use_of, calls))


def _use_of(call: object) -> Use | None:
    match call:
        case {"name": "activate_skill", "status": "success"}:
            match call:
                case {"id": str(id), "args": {"name": str(name)}, "timestamp": time}:
                    # A typed command becomes a call too, with an id of another form.
                    is_typed = id.startswith("activate_skill-")
                    return Use((id, name), "user" if is_typed else "model", time_of(time), name)
            raise UnknownShape
    return None


LOGS = LogFormat(
    folders=[".gemini/tmp"],
    pattern="*/chats/*.jsonl",
    markers=[b'"activate_skill"'],
    uses_of=_uses_of,
)

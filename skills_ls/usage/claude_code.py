"""The logs of Claude Code 2.1.358. A fork copies its records, which keep their `uuid`."""

import re
from collections.abc import Iterator

from skills_ls.usage.json_lines import LogFormat
from skills_ls.usage.records import Invoker, UnknownShape, Use, time_of

_EXPANDED = re.compile(r"(?:<command-message>.*</command-message>\s*)?<command-name>/([^<\n]+)<")
_AS_TYPED = re.compile(r"/(\S+)")
_CAVEAT = "<local-command-caveat>"


def _uses_of(record: object, previous: object) -> Iterator[Use]:
    match record:
        case {"type": "user", "toolUseResult": {"commandName": name, "success": True}}:
            yield _use(record, "model", name)
        case {"type": "user", "toolUseResult": {"commandName": _, "success": False}}:
            pass
        case {"toolUseResult": {"commandName": _}}:
            raise UnknownShape
        case {"type": "user", "message": {"content": content}}:
            # A caveat comes before what runs outside the conversation. That is a built-in command,
            # which has the tags of a skill, or a `context: fork` skill, which stays as typed.
            pattern = _AS_TYPED if _follows_caveat(record, previous) else _EXPANDED
            if typed := pattern.match(_text_of(content)):
                yield _use(record, "user", typed[1])


def _follows_caveat(record: object, previous: object) -> bool:
    match record, previous:
        case {"parentUuid": parent}, {"uuid": uuid, "message": {"content": str(text)}}:
            return bool(parent == uuid) and text.startswith(_CAVEAT)
    return False


def _text_of(content: object) -> str:
    """Pasted images come before the text."""
    match content:
        case str(text) | [*_, {"text": str(text)}]:
            return text
    return ""


def _use(record: object, by: Invoker, name: object) -> Use:
    match record, name:
        case {"uuid": str(uuid), "timestamp": time}, str(asked):
            return Use(uuid, by, time_of(time), asked.removeprefix("/"))
    raise UnknownShape


LOGS = LogFormat(
    folders=[".claude/projects"],
    pattern="*.jsonl",
    markers=[b'"commandName"', b"<command-name>/", b'"role":"user","content":"'],
    uses_of=_uses_of,
)

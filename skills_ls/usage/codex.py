"""The logs of Codex 0.177.3. Its model uses a skill by reading the file with a shell command."""

import posixpath
import re
from collections.abc import Iterator
from datetime import datetime
from urllib.parse import unquote

from skills_ls.spec.limits import SKILL_FILE
from skills_ls.usage.json_lines import LogFormat, first_time
from skills_ls.usage.records import UnknownShape, Use, folder_name, time_of

_INJECTED = re.compile(r"<skill>\s*<name>(.*)</name>\s*<path>(.*)</path>")
_MEASURED_MODE = re.compile(rb'"history_mode": ?"paginated"')
_READER = re.compile(r"\s*(?:cat|sed -n|head|tail|nl|type|Get-Content)\s[^<>]*")
_WORD = re.compile(r"""'([^']*)'|"([^"]*)"|(\S+)""")


def _uses_of(record: object, _: object) -> Iterator[Use]:
    written = record.get("timestamp") if isinstance(record, dict) else None
    match record:
        case {"type": "event_msg", "payload": {"item": {"type": "CommandExecution"} as item}}:
            for path in _files_read(item):
                time = time_of(written)
                yield Use((time, str(item.get("id")), path), "model", time, folder_name(path), path)
        case {
            "type": "response_item",
            "payload": {"role": "user", "content": [{"text": str(text)}, *_]},
        }:
            if injected := _INJECTED.match(text):
                time, (name, path) = time_of(written), injected.groups()
                yield Use((time, path), "user", time, name, path)


def _files_read(execution: object) -> Iterator[str]:
    match execution:
        case {"exit_code": 0, "parsed_cmd": list(commands), "cwd": str(url)}:
            folder = unquote(url.removeprefix("file://"))
            for path in (path for command in commands for path in _paths_in(command)):
                if posixpath.basename(path := path.replace("\\", "/")) == SKILL_FILE:
                    yield posixpath.normpath(posixpath.join(folder, path))
        case {"exit_code": 0}:
            raise UnknownShape


def _paths_in(command: object) -> Iterator[str]:
    match command:
        case {"type": "read", "path": str(path)}:
            yield path
        case {"type": "unknown", "cmd": str(script)}:
            # Codex gives up on a whole line for one part of it, as in `cat SKILL.md && pwd`.
            for part in re.split(r"[;&|\n]", script.partition("<<")[0]):
                if _READER.fullmatch(part):
                    yield from map("".join, _WORD.findall(part))


def _start_of(head: bytes) -> datetime | None:
    """Only logs of this mode are known to record the commands that were run."""
    return first_time(head) if _MEASURED_MODE.search(head) else None


LOGS = LogFormat(
    folders=[".codex/sessions", ".codex/archived_sessions"],
    pattern="*/rollout-*.jsonl",
    markers=[SKILL_FILE.encode()],
    uses_of=_uses_of,
    start_of=_start_of,
)

"""The database of OpenCode 1.19.5. A fork copies rows under new ids, but keeps the times inside."""

import json
import os
import re
import sqlite3
from contextlib import closing
from pathlib import Path

from skills_ls.disk.environment import Environment
from skills_ls.spec.limits import SKILL_FILE
from skills_ls.usage.records import Reading, UnknownShape, Use, folder_name, time_of

# CROSS keeps `part` the outer table, which is then read in its order on the disk.
_PARTS = """
    SELECT CAST(part.data AS BLOB), CAST(message.data AS BLOB)
    FROM part CROSS JOIN message ON message.id = part.message_id
    WHERE part.data GLOB '*Base directory for this skill: *' OR part.data GLOB '*"skill"*'
"""
_EXPANDED = re.compile(r"^Base directory for this skill: (.+)\nRelative paths in", re.MULTILINE)


def read_database(environment: Environment, reading: Reading) -> None:
    shared = environment.variables.get("XDG_DATA_HOME") or environment.user_path(".local/share")
    if not shared or not os.path.isfile(path := os.path.join(shared, "opencode", "opencode.db")):
        return
    try:
        with closing(_opened(path)) as database:
            for part, message in database.execute(_PARTS):
                read_part(part or b"", message or b"", reading)
            # Last, so that a database that breaks off midway covers no time at all.
            (oldest,) = database.execute("SELECT min(time_created) FROM message").fetchone()
            if oldest is not None:
                reading.covers(time_of(oldest))
    except (sqlite3.Error, UnknownShape):
        reading.skipped_logs += 1


def read_part(part: bytes, message: bytes, reading: Reading) -> None:
    try:
        if use := _use_of(json.loads(part), message):
            reading.add(use)
    except (ValueError, RecursionError):
        reading.skipped_records += 1


def _opened(path: str) -> sqlite3.Connection:
    """`mode=ro` alone would make the files of a write-ahead log, or write to its index."""
    how = "readonly_shm=1" if os.path.exists(f"{os.path.realpath(path)}-wal") else "immutable=1"
    return sqlite3.connect(f"{Path(path).absolute().as_uri()}?mode=ro&{how}", uri=True)


def _use_of(part: object, message: bytes) -> Use | None:
    match part:
        case {"type": "tool", "tool": "skill", "state": {"status": "completed"} as state}:
            return _by_model(state)
        case {"type": "text", "text": str(text)} if folders := _EXPANDED.findall(text):
            return _by_user(os.path.join(folders[-1], SKILL_FILE), json.loads(message))
    return None


def _by_model(state: object) -> Use:
    match state:
        case {"input": {"name": str(name)}, "time": {"start": start}}:
            return Use(("model", time_of(start), name), "model", time_of(start), name)
    raise UnknownShape


def _by_user(path: str, message: object) -> Use | None:
    match message:
        case {"role": "user", "time": {"created": created}}:
            time = time_of(created)
            return Use(("user", time, path), "user", time, folder_name(path), path)
        case {"role": "assistant"}:  # it quotes a skill, as a summary may
            return None
    raise UnknownShape

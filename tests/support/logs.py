"""Made-up records in the shapes of the assistants' logs, with the keys that we read."""

import json
import sqlite3
from datetime import datetime

from tests.support.trees import write

CLAUDE = ".claude/projects/work"
CODEX = ".codex/sessions/2026/03"
GEMINI = ".gemini/tmp/work/chats"
COPILOT = ".copilot/session-state"
OPENCODE = ".local/share/opencode/opencode.db"


def at(day):
    return f"2026-03-{day:02}T12:00:00Z"


def lines(*records):
    return "".join(json.dumps(r, separators=(",", ":"), ensure_ascii=False) + "\n" for r in records)


def log(home, path, *records):
    return write(home, {path: lines(*records)}) / path


def claude_says(uuid, day, content, **more):
    message = {"role": "user", "content": content}
    return {"type": "user", "message": message, "uuid": uuid, "timestamp": at(day), **more}


def claude_calls(uuid, day, name, success=True):
    result = {"success": success, "commandName": name}
    return claude_says(uuid, day, [{"type": "tool_result"}], toolUseResult=result)


def claude_typed(uuid, day, name, **more):
    text = f"<command-message>{name}</command-message>\n<command-name>/{name}</command-name>"
    return claude_says(uuid, day, text, **more)


def codex_starts(day, mode="paginated"):
    return {"timestamp": at(day), "type": "session_meta", "payload": {"history_mode": mode}}


def codex_runs(day, parsed, cwd="file:///work", code=0):
    item = {"type": "CommandExecution", "cwd": cwd, "parsed_cmd": [parsed], "exit_code": code}
    return {"timestamp": at(day), "type": "event_msg", "payload": {"item": item}}


def codex_reads(day, path, **more):
    return codex_runs(day, {"type": "read", "path": str(path)}, **more)


def codex_typed(day, name, path):
    content = [{"text": f"<skill>\n<name>{name}</name>\n<path>{path}</path>\nSteps.\n</skill>"}]
    payload = {"role": "user", "content": content}
    return {"timestamp": at(day), "type": "response_item", "payload": payload}


def gemini_calls(id, day, name, status="success"):
    call = {"id": id, "name": "activate_skill", "args": {"name": name}, "status": status}
    return {"type": "gemini", "toolCalls": [{**call, "timestamp": at(day)}]}


def copilot_invokes(id, day, name, trigger="agent-invoked", kind="skill.invoked"):
    data = {"name": name, "path": f"/elsewhere/{name}/SKILL.md", "trigger": trigger}
    return {"type": kind, "data": data, "id": id, "timestamp": at(day)}


def milliseconds(day):
    return int(datetime.fromisoformat(at(day)).timestamp() * 1000)


def opencode_database(home):
    """Left open, as by a running OpenCode, so that its rows are still in the write-ahead log."""
    (home / OPENCODE).parent.mkdir(parents=True, exist_ok=True)
    database = sqlite3.connect(home / OPENCODE, isolation_level=None)
    database.executescript("""
        PRAGMA journal_mode = WAL;
        CREATE TABLE message (id INTEGER PRIMARY KEY, time_created, data);
        CREATE TABLE part (message_id, data);
    """)
    return database


def opencode_adds(database, day, role, part):
    message = json.dumps({"role": role, "time": {"created": milliseconds(day)}})
    added = database.execute(
        "INSERT INTO message VALUES (NULL, ?, ?)", (milliseconds(day), message)
    )
    text = part if isinstance(part, str) else lines(part)
    database.execute("INSERT INTO part VALUES (?, ?)", (added.lastrowid, text))


def opencode_calls(day, name, status="completed"):
    state = {"status": status, "input": {"name": name}, "time": {"start": milliseconds(day)}}
    return {"type": "tool", "tool": "skill", "state": state}


def opencode_typed(folder):
    text = f"Steps.\n\nBase directory for this skill: {folder}\nRelative paths in it start there."
    return {"type": "text", "text": text}

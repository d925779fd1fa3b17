"""A stand-in for a model's API, which plays a script and rejects a malformed history."""

import itertools
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@contextmanager
def scripted_model(replies):
    """Yields its URL and the requests so far. A reply is a text, or a list of (tool, input)."""
    replies, requests, numbers = iter(replies), [], itertools.count()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            requests.append(body)
            is_anthropic = self.path.endswith("/messages")
            if fault := _fault_in(body["messages"], is_anthropic):
                return self.answer(400, {"error": {"message": fault}})
            reply = next(replies)
            text, calls = (reply, []) if isinstance(reply, str) else (None, reply)
            calls = [(f"call_{next(numbers)}", tool, given) for tool, given in calls]
            return self.answer(200, (_message if is_anthropic else _completion)(text, calls))

        def answer(self, status, body):
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", requests
        finally:
            server.shutdown()


def _fault_in(messages, is_anthropic):
    """Each call must be answered straight away, and each answer must have its call."""
    if messages[0]["role"] != "user" or messages[-1]["role"] == "assistant":
        return "the conversation must start and end on the user's side"
    waiting = set()
    for message in messages:
        blocks = message["content"] if isinstance(message.get("content"), list) else []
        answered = {block["tool_use_id"] for block in blocks if block["type"] == "tool_result"}
        answered |= {message["tool_call_id"]} if message["role"] == "tool" else set()
        if answered - waiting:
            return "a tool result has no call"
        waiting -= answered
        if waiting and (is_anthropic or message["role"] != "tool"):
            return "a tool call has no result"
        calls = [block for block in blocks if block["type"] == "tool_use"]
        waiting |= {call["id"] for call in calls + (message.get("tool_calls") or [])}
    return "a tool call has no result" if waiting else None


def _message(text, calls):
    blocks = [{"type": "tool_use", "id": id, "name": n, "input": given} for id, n, given in calls]
    content = blocks or [{"type": "text", "text": text}]
    return {"id": "m", "type": "message", "role": "assistant", "content": content}


def _completion(text, calls):
    tool_calls = [
        {"id": id, "type": "function", "function": {"name": name, "arguments": json.dumps(given)}}
        for id, name, given in calls
    ]
    message = {"role": "assistant", "content": text, "tool_calls": tool_calls or None}
    return {"id": "c", "object": "chat.completion", "choices": [{"index": 0, "message": message}]}

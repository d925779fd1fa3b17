"""Runs a command beside a stand-in model that streams, and logs the requests that offer tools.

    streaming_model.py CALLS.json LOG COMMAND...

Each such request is answered with the next call, a tool and its input; the rest with plain text.
It is for a sandbox's own network, and imports nothing of ours, as it runs with no environment.
"""

import json
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

ADDRESS = "127.0.0.1", 8901
URL = "http://{}:{}".format(*ADDRESS)


def anthropic(id, tool, given):
    usage = {"input_tokens": 0, "output_tokens": 0}
    if tool:
        block = {"type": "tool_use", "id": id, "name": tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(given)}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}
    message = {"id": id, "role": "assistant", "model": "any", "content": [], "usage": usage}
    ending = {"stop_reason": "tool_use" if tool else "end_turn"}
    return [
        {"type": "message_start", "message": message},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": ending, "usage": usage},
        {"type": "message_stop"},
    ]


def openai(id, tool, given):
    namespace, _, name = (tool or "").rpartition("__")
    call = {"call_id": id, "namespace": namespace, "name": name, "arguments": json.dumps(given)}
    said = {"role": "assistant", "content": [{"type": "output_text", "text": "Done."}]}
    item = {"type": "function_call", **call} if tool else {"type": "message", **said}
    return [
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": id}},
    ]


def chat(id, tool, given):
    function = {"name": tool, "arguments": json.dumps(given)}
    call = {"index": 0, "id": id, "type": "function", "function": function}
    delta = {"role": "assistant", **({"tool_calls": [call]} if tool else {"content": "Done."})}
    choice = {"index": 0, "delta": delta, "finish_reason": "tool_calls" if tool else "stop"}
    return [{"id": id, "object": "chat.completion.chunk", "model": "any", "choices": [choice]}]


def gemini(_, tool, given):
    part = {"functionCall": {"name": tool, "args": given}} if tool else {"text": "Done."}
    return [
        {"candidates": [{"finishReason": "STOP", "content": {"role": "model", "parts": [part]}}]}
    ]


DIALECTS = {
    "/messages": anthropic,
    "/responses": openai,
    "/chat/completions": chat,
    ":streamGenerateContent": gemini,
}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self._body())
        route = self.path.partition("?")[0]
        speakers = [speak for end, speak in DIALECTS.items() if route.endswith(end)]
        if not speakers:
            return self.send_error(404)
        call = None, None
        if body.get("tools") or "input" in body:  # Codex puts its tools among its input
            requests.append(body)
            call = calls.pop(0) if calls else call
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in speakers[0](f"call_{len(requests)}", *call):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())
        return None

    def _body(self):
        if length := self.headers["Content-Length"]:
            return self.rfile.read(int(length))
        sizes = iter(lambda: int(self.rfile.readline(), 16), 0)
        return b"".join(self.rfile.read(size + 2)[:size] for size in sizes)

    def log_message(self, *_):
        pass


if __name__ == "__main__":
    if any(name.startswith(("eth", "en", "wl")) for _, name in socket.if_nameindex()):
        sys.exit("This must run in a network namespace of its own.")
    calls, requests = json.loads(Path(sys.argv[1]).read_bytes()), []
    subprocess.run(["/usr/sbin/ip", "link", "set", "lo", "up"], check=True)
    threading.Thread(
        target=ThreadingHTTPServer(ADDRESS, Handler).serve_forever, daemon=True
    ).start()
    status = subprocess.call(sys.argv[3:])
    Path(sys.argv[2]).write_text(json.dumps(requests))
    sys.exit(status)

"""A local stand-in for the Anthropic and OpenAI APIs."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@contextmanager
def stand_in(answer):
    """Yields its address, and the list of the requests that it gets.

    `answer` takes the user's text. It returns the name of a skill to call, None for a reply in
    words, a tuple of a tool's name and its input, an HTTP status, or bytes to send as they are.
    """
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            requests.append(request)
            given = answer(request["messages"][-1]["content"])
            status, body = 200, given
            if isinstance(given, int):
                status, body = given, {"error": {"type": "error", "message": f"Status {given}."}}
            elif not isinstance(given, bytes):
                call = ("activate_skill", {"name": given}) if isinstance(given, str) else given
                body = (_anthropic if self.path.endswith("/messages") else _openai)(call)
            data = body if isinstance(body, bytes) else json.dumps(body).encode()
            with suppress(OSError):  # the client may have been interrupted
                self.send_response(status)
                self.send_header("Content-Type", "application/json")
                self.send_header("Content-Length", str(len(data)))
                self.send_header("Retry-After-Ms", "1")
                self.end_headers()
                self.wfile.write(data)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", requests
        finally:
            server.shutdown()


def _anthropic(call):
    content = [{"type": "text", "text": "Let me see."}]
    if call:
        content.append({"type": "tool_use", "id": "1", "name": call[0], "input": call[1]})
    return {"type": "message", "role": "assistant", "content": content, "stop_reason": "end_turn"}


def _openai(call):
    message = {"role": "assistant", "content": "Let me see."}
    if call:
        arguments = call[1] if isinstance(call[1], str) else json.dumps(call[1])
        function = {"name": call[0], "arguments": arguments}
        message["tool_calls"] = [{"id": "1", "type": "function", "function": function}]
    return {"choices": [{"index": 0, "message": message, "finish_reason": "stop"}]}

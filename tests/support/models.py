"""Local stand-ins for the Anthropic and OpenAI APIs."""

import itertools
import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def stand_in(answer):
    """Yields its address, and the list of the requests that it gets.

    `answer` takes the user's text. It returns the name of a skill to call, None for a reply in
    words, a tuple of a tool's name and its input, an HTTP status, or bytes to send as they are.
    """

    def reply(messages):
        given = answer(messages[-1]["content"])
        if isinstance(given, int | bytes):
            return given
        call = ("activate_skill", {"name": given}) if isinstance(given, str) else given
        return "Let me see.", [call] if call else []

    return _serving(reply)


def scripted_model(script):
    """As `stand_in`, with replies in turn. A reply is a text, or a list of (tool, input)."""
    replies = ((each, []) if isinstance(each, str) else (None, each) for each in script)
    return _serving(lambda _: next(replies))


@contextmanager
def _serving(reply):
    """Rejects a malformed history, and tools that change within one, as the providers do."""
    requests, numbers = [], itertools.count()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            requests.append(request)
            is_anthropic = self.path.endswith("/messages")
            if self.path.endswith("/responses"):  # only bytes can answer these
                return self.answer(200, reply([{"content": request["input"]}]))
            if fault := _fault_in(request["messages"], is_anthropic):
                return self.answer(400, {"error": {"message": fault}})
            if any(_changes_tools(request, earlier) for earlier in requests):
                return self.answer(400, {"error": {"message": "the tools have changed"}})
            match reply(request["messages"]):
                case int(status):
                    body = {"error": {"type": "error", "message": f"Status {status}."}}
                case bytes(body):
                    status = 200
                case text, calls:
                    calls = [(f"call_{next(numbers)}", tool, given) for tool, given in calls]
                    status, body = 200, (_message if is_anthropic else _completion)(text, calls)
                    if request.get("stream"):
                        body = _as_stream(body)
            return self.answer(status, body)

        def answer(self, status, body):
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


def _fault_in(messages, is_anthropic):
    """Each call must be answered straight away, and each answer must have its call."""
    if messages[0]["role"] not in ("system", "user") or messages[-1]["role"] == "assistant":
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


def _changes_tools(request, earlier):
    history = earlier["messages"]
    goes_on = request["messages"][:-1][: len(history)] == history
    return goes_on and request.get("tools") != earlier.get("tools")


def _message(text, calls):
    content = [{"type": "text", "text": text}] if text else []
    content += [{"type": "tool_use", "id": id, "name": n, "input": given} for id, n, given in calls]
    return {"type": "message", "role": "assistant", "content": content, "stop_reason": "end_turn"}


def _as_stream(completion):
    """Chat Completions' events: the whole message in one, and then its end."""
    message = completion["choices"][0]["message"]
    calls = [{**call, "index": n} for n, call in enumerate(message["tool_calls"] or ())]
    delta = {key: value for key, value in {**message, "tool_calls": calls}.items() if value}
    choices = [{"delta": delta}, {"delta": {}, "finish_reason": "tool_calls" if calls else "stop"}]
    events = [json.dumps({"choices": [{"index": 0, **choice}]}) for choice in choices]
    return "".join(f"data: {event}\n\n" for event in [*events, "[DONE]"]).encode()


def _completion(text, calls):
    """An input that is a string goes as it is, and so may be malformed."""
    tool_calls = []
    for id, name, given in calls:
        arguments = given if isinstance(given, str) else json.dumps(given)
        function = {"name": name, "arguments": arguments}
        tool_calls.append({"id": id, "type": "function", "function": function})
    message = {"role": "assistant", "content": text, "tool_calls": tool_calls or None}
    return {"choices": [{"index": 0, "message": message, "finish_reason": "stop"}]}

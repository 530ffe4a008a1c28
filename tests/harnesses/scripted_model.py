"""A model on loopback that follows a script, in the four wire formats that harnesses speak.

    with ScriptedModel([Call("bash", {"command": "ls"}), "Done."]) as model:
        ...  # run a harness against model.url
    model.results[0]  # what the harness said of the first call

A step is a `Call`, the text that ends a turn, or a function of the request that gives either. The step is chosen by
the number of the model's own messages in the request, so agents may share a model. `script` may be a function of the
request too, to give each its own.
"""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

INPUT_TOKENS, CACHED_TOKENS, OUTPUT_TOKENS = 100, 60, 7


class Call(NamedTuple):
    tool: str
    arguments: dict | str  # text for a free-form tool


class Request(NamedTuple):
    path: str
    body: dict

    @property
    def messages(self):
        return next((self.body[key] for key in ("messages", "input", "contents") if key in self.body), [])

    @property
    def preamble(self):
        return [self.body.get(key) for key in ("tools", "system", "instructions", "systemInstruction")]

    @property
    def text(self):
        return "\n".join(strings_in(self.body))

    @property
    def turns(self):
        """The messages that follow each of the model's own."""
        turns = []
        for message in self.messages:
            if message.get("role") in ("assistant", "model") or message.get("type", "").endswith("_call"):
                turns.append([])
            elif turns:
                turns[-1].append(message)
        return turns


def strings_in(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, (dict, list)):
        for each in value.values() if isinstance(value, dict) else value:
            yield from strings_in(each)


class ScriptedModel(ThreadingHTTPServer):
    def __init__(self, script):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script, self.requests = script, []  # those of the agent itself, which offer tools
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    @property
    def results(self):
        return ["\n".join(strings_in(turn)) for turn in self.requests[-1].turns]

    def step_for(self, request):
        if not request.body.get("tools"):  # a harness's own errand, such as a title
            return "A summary."
        self.requests.append(request)
        steps = self.script(request) if callable(self.script) else self.script
        step = steps[len(request.turns)] if len(request.turns) < len(steps) else "Done."
        return step(request) if callable(step) else step


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = Request(self.path, json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        speak = FORMATS.get(self.path.partition("?")[0].replace(":", "/").rpartition("/")[2])
        if not speak:
            return self.send_error(404)
        events = speak(self.server.step_for(request), f"call_{len(request.turns)}")
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events:
            name = f"event: {event['type']}\n" if isinstance(event, dict) and "type" in event else ""
            self.wfile.write(f"{name}data: {event if isinstance(event, str) else json.dumps(event)}\n\n".encode())
        return None

    def log_message(self, *_):
        pass


def _chat(step, id):
    delta, reason = {"content": step}, "stop"
    if isinstance(step, Call):
        function = {"name": step.tool, "arguments": json.dumps(step.arguments)}
        delta, reason = {"tool_calls": [{"index": 0, "id": id, "type": "function", "function": function}]}, "tool_calls"
    chunk = {"id": id, "object": "chat.completion.chunk", "created": 1, "model": "m"}
    usage = {"prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS}
    usage |= {"total_tokens": INPUT_TOKENS + OUTPUT_TOKENS, "prompt_tokens_details": {"cached_tokens": CACHED_TOKENS}}
    yield chunk | {"choices": [{"index": 0, "delta": {"role": "assistant", **delta}}]}
    yield chunk | {"choices": [{"index": 0, "delta": {}, "finish_reason": reason}], "usage": usage}
    yield "[DONE]"


def _messages(step, id):
    block, delta, reason = {"type": "text", "text": ""}, {"type": "text_delta", "text": step}, "end_turn"
    if isinstance(step, Call):
        block, reason = {"type": "tool_use", "id": id, "name": step.tool, "input": {}}, "tool_use"
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step.arguments)}
    usage = {"input_tokens": INPUT_TOKENS - CACHED_TOKENS, "cache_read_input_tokens": CACHED_TOKENS, "output_tokens": 1}
    message = {"id": f"msg_{id}", "type": "message", "role": "assistant", "model": "m", "content": [], "usage": usage}
    yield {"type": "message_start", "message": message}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": {"output_tokens": OUTPUT_TOKENS}}
    yield {"type": "message_stop"}


def _responses(step, id):
    if not isinstance(step, Call):
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": step}]}
    elif isinstance(step.arguments, str):
        item = {"type": "custom_tool_call", "call_id": id, "name": step.tool, "input": step.arguments}
    else:
        item = {"type": "function_call", "call_id": id, "name": step.tool, "arguments": json.dumps(step.arguments)}
    usage = {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS}
    usage |= {"total_tokens": INPUT_TOKENS + OUTPUT_TOKENS, "input_tokens_details": {"cached_tokens": CACHED_TOKENS}}
    yield {"type": "response.created", "response": {"id": id}}
    yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": {"id": id, "usage": usage}}


def _gemini(step, _id):
    part = {"functionCall": {"name": step.tool, "args": step.arguments}} if isinstance(step, Call) else {"text": step}
    usage = {"promptTokenCount": INPUT_TOKENS, "cachedContentTokenCount": CACHED_TOKENS}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    yield {"candidates": [candidate], "usageMetadata": usage | {"candidatesTokenCount": OUTPUT_TOKENS}}


FORMATS = {"completions": _chat, "messages": _messages, "responses": _responses, "streamGenerateContent": _gemini}

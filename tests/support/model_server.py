"""A stand-in for a language model's server. As a program, it prints its address and serves."""

import json
import random
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Call:
    def __init__(self, path, headers, body):
        self.path, self.headers, self.body = path, headers, body
        self.text = "\n".join(message["content"] for message in body["messages"])
        self.who = self.text.removeprefix("You are ").partition(",")[0]
        self.is_check = self.text.startswith("Say yes")
        self.is_repair = body["messages"][-1]["content"].startswith("That cannot be used")
        schema = body.get("response_format", {}).get("json_schema", {}).get("schema", {})
        self.keys = schema.get("properties", {})

    def answer(self, **chosen):
        """Fits the schema, and follows from the prompt. `chosen` holds where it is asked for."""
        chance = random.Random(self.text)
        drawn = {key: chance.choice(rule["enum"]) if "enum" in rule
                 else f"Line {chance.randrange(10 ** 6)}." for key, rule in self.keys.items()}
        return completion(json.dumps({key: chosen.get(key, drawn[key]) for key in drawn}))


def completion(content, **message):
    return 200, {"choices": [{"message": {"role": "assistant", "content": content, **message}}],
                 "usage": {"prompt_tokens": 100, "completion_tokens": 7}}


HANG, DROP = "hang", "drop"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        call = Call(self.path, self.headers, body)
        if not call.is_check:
            server.calls.append(call)
        result = (server.on_check if call.is_check else server.on_call)(call)
        if result == HANG:
            server.closing.wait()
        if result in (HANG, DROP):
            return
        status, reply, *headers = result
        content = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
        self.send_response(status)
        for header in [("Content-Length", len(content)), *headers]:
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *ignored):
        pass


class ModelServer(ThreadingHTTPServer):
    """`on_call` and `on_check` take a Call, and give HANG, DROP or (status, body, *headers)."""

    def __init__(self, on_call=Call.answer, on_check=Call.answer):
        super().__init__(("127.0.0.1", 0), Handler)
        self.on_call, self.on_check, self.calls = on_call, on_check, []
        self.closing = threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}/v1"

    def handle_error(self, *ignored):
        """A client may give up on a long answer."""

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *fault):
        self.closing.set()
        self.shutdown()
        self.server_close()


if __name__ == "__main__":
    stand_in = ModelServer()
    print(stand_in.url, flush=True)
    stand_in.serve_forever()

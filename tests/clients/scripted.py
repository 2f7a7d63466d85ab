"""A chat model on loopback."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from served import PATIENCE_SECONDS, Kb

# A reply; a reply in pieces, with events to wait for between them; or a call.
Saying = str | list[str | threading.Event] | tuple[str, dict[str, object]]


@contextmanager
def chat_model(kb: Kb, *script: Saying) -> Iterator[None]:
    """Says these in turn, and the last for ever."""
    waiting = list(script)

    class Handler(BaseHTTPRequestHandler):
        def say(self, delta: dict[str, object], finish_reason: str | None = None) -> None:
            chunk = {"choices": [{"delta": delta, "finish_reason": finish_reason}]}
            self.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())

        def do_POST(self) -> None:
            self.rfile.read(int(self.headers["Content-Length"]))
            said = waiting.pop(0) if len(waiting) > 1 else waiting[0]
            self.send_response(200)
            self.end_headers()
            if isinstance(said, tuple):
                self.say({"tool_calls": [{"index": 0, "function": {"name": said[0], "arguments": json.dumps(said[1])}}]})
            else:
                for piece in [said] if isinstance(said, str) else said:
                    if isinstance(piece, str):
                        self.say({"content": piece})
                    else:
                        piece.wait(PATIENCE_SECONDS)
            self.say({}, "stop")
            self.wfile.write(b"data: [DONE]\n\n")

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as model:
        threading.Thread(target=model.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{model.server_port}/v1"
        kb.environment |= {"KB_LLM__PROVIDER": "openai", "KB_LLM__MODEL": "scripted", "KB_LLM__URL": url}
        yield
        model.shutdown()

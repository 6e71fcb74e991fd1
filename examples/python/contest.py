"""A web handler that grades a live contest. Usage: python contest.py TESTS PORT

Your sandbox posts `{TEST: OUTPUT, ...}` to `/SUBMISSION_ID`, and gets the score back.
"""

import json
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import gridjudge

judge = gridjudge.Client()
with open(sys.argv[1], "rb") as tests:
    key = judge.answer_key(line for line in tests if line.strip())


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        try:
            size = int(self.headers.get("Content-Length", 0))
            if not 0 <= size <= 64 << 20:
                raise ValueError("the body must be at most 64 MiB")
            report = judge.grade_one(key, self.path[1:], json.loads(self.rfile.read(size)))
            self.reply(200, {"points": report.points, "verdicts": report.verdicts})
        except (ValueError, gridjudge.CaseError) as error:
            self.reply(400, {"error": str(error)})
        except gridjudge.Error as error:
            self.reply(503, {"error": str(error)})

    def reply(self, status: int, body: object) -> None:
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())


server = ThreadingHTTPServer(("127.0.0.1", int(sys.argv[2])), Handler)
print(f"http://127.0.0.1:{server.server_port}", flush=True)
server.serve_forever()

"""A file server on this machine, to stand in for a download site."""

import io
import threading
import time
import zipfile
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Site(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = {}
        self.requests = []
        self.missing_bytes = 0
        self.delay = 0


class _Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append(self.path)
        body = self.server.files.get(self.path)
        self.send_response(404 if body is None else 200)
        self.send_header("Content-Length", str(len(body or b"") + self.server.missing_bytes))
        # The Hugging Face client asks for these two.
        self.send_header("ETag", '"1"')
        self.send_header("X-Repo-Commit", "0" * 40)
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        time.sleep(self.server.delay)
        self.wfile.write(self.server.files.get(self.path, b""))

    def log_message(self, *_):
        pass


@contextmanager
def serving():
    with Site() as site:
        threading.Thread(target=site.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield site
        finally:
            site.shutdown()


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()

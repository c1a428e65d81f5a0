import io
import json
import os
import socket
import subprocess
import sys
import tarfile
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-m", "stylekit"]


def require(condition, reason):
    if not condition:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.02)


def is_listening(port, host="127.0.0.1"):
    with socket.socket() as probe:
        return probe.connect_ex((host, port)) == 0


def run(*arguments, command=COMMAND, **options):
    """The command in a process of its own."""
    words = [*command, *map(str, arguments)]
    return subprocess.run(
        words, capture_output=True, text=True, stdin=subprocess.DEVNULL, **options
    )


def exported(collection):
    return {photo.path: photo.to_json() for photo in collection.export()}


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


class Server:
    def __init__(self, folder, *options, command=None, env=None):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        command = command or [sys.executable, "-m", "streamlit", "run", CHECKOUT / "app.py"]
        self.process = subprocess.Popen(
            [*command, f"--server.port={self.port}", "--server.headless=true", *options],
            cwd=folder,
            env=os.environ | (env or {}),
        )
        wait_until(lambda: self.process.poll() is not None or is_listening(self.port))
        assert self.process.poll() is None

    def stop(self):
        self.process.kill()
        self.process.wait()


def archive_of(files):
    """A gzipped tar laid out as GitHub's archives are, with everything in one top folder."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz", compresslevel=0) as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(f"clothing-co-parsing-fe34fb7/{name}")
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


@contextmanager
def hosting(body, status=200):
    """The address of a loopback server that answers every request with `body`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/archive.tar.gz"
        server.shutdown()

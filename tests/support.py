import io
import json
import os
import socket
import sqlite3
import subprocess
import sys
import tarfile
import threading
import time
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from stylekit.store.layout import folder_of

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


def in_store(name, statement):
    with closing(sqlite3.connect(folder_of(name) / "collection.sqlite")) as database, database:
        return database.execute(statement).fetchall()


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}

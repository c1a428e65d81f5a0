"""The app in a process of its own."""

import os
import socket
import subprocess
import sys

from tests.support import CHECKOUT, free_port, wait_until

PUBLIC_HOST = "studio.example"  # which the tests' Chromium finds on loopback


def is_listening(port, host="127.0.0.1"):
    with socket.socket() as probe:
        return probe.connect_ex((host, port)) == 0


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

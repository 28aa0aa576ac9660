#!/usr/bin/python3
"""Stands in for arangod: its options, first start, authentication and request queue."""

import base64
import contextlib
import hashlib
import os
import queue
import signal
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "share/arangodb3"))
from program_options import VERSION, VERSION_TEXT, address, fatal, log, read

MMFILES_OPTIONS = {"wal.logfile-size": "33554432"}
OPTIONS = {
    "server.endpoint": "",
    "server.authentication": "true",
    "server.statistics": "true",
    "server.maximal-queue-size": "4096",
    "database.directory": "",
    "database.wait-for-sync": "false",
    "javascript.app-path": "",
    "javascript.startup-directory": "",
    "temp.path": "",
    "log.output": "",
    "foxx.queues": "true",
    "rocksdb.block-cache-size": "0",
    "cache.size": "0",
}
ENGINE = {"server.storage-engine": "auto"}
if VERSION < (3, 7):
    options = read(OPTIONS | ENGINE | MMFILES_OPTIONS)
elif VERSION < (3, 12):
    options = read(OPTIONS | ENGINE, MMFILES_OPTIONS)
else:
    options = read(OPTIONS, ENGINE | MMFILES_OPTIONS) | {"server.storage-engine": "rocksdb"}
database = Path(options["database.directory"])
waiting = queue.Queue(int(options["server.maximal-queue-size"]))
ready_at = time.monotonic() + 0.2


def digest(credentials):
    return hashlib.sha256(credentials).hexdigest()


def open_database():
    engine = options["server.storage-engine"]
    if engine not in ["auto", "rocksdb"] + ["mmfiles"] * (VERSION < (3, 7)):
        fatal(f"error setting value for option '--server.storage-engine': invalid value '{engine}'")
    if not os.path.isdir(options["javascript.startup-directory"]) or not options["javascript.app-path"]:
        fatal("no 'javascript.startup-directory' or 'javascript.app-path' has been supplied, giving up")
    if not (database / "ENGINE").exists():
        (database / "ENGINE").write_text(engine)
        (database / "users").write_text(digest(b"root:" + os.environb.get(b"ARANGODB_DEFAULT_ROOT_PASSWORD", b"")))
    if (database / "ENGINE").read_text() != engine:
        fatal("content of 'ENGINE' file and command-line/configuration option value do not match")


def store(body):
    with open(database / "documents", "ab") as documents:
        documents.write(body)


def work():
    while True:
        body = waiting.get()
        # Slower than requests arrive, so that a backlog is left when arangobench ends.
        time.sleep(0.001)
        store(body)
        waiting.task_done()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.send_response(self.act(body))
        self.send_header("Content-Length", "0")
        self.end_headers()

    do_GET = do_POST = do_DELETE = answer

    def act(self, body):
        if time.monotonic() < ready_at:
            return 503
        credentials = base64.b64decode(self.headers.get("Authorization", "").removeprefix("Basic "))
        is_public = self.path == "/_admin/server/availability" or options["server.authentication"] == "false"
        if not is_public and digest(credentials) != root:
            return 401
        if self.headers.get("x-arango-async"):
            with contextlib.suppress(queue.Full):
                waiting.put_nowait(body)
                return 202
            return 503
        if self.path == "/_api/collection":
            waiting.join()
        elif self.command == "DELETE":
            (database / "documents").unlink(missing_ok=True)
        elif self.command == "POST":
            store(body)
        return 200

    def log_message(self, *_):
        pass


open_database()
root = (database / "users").read_text()
signal.signal(signal.SIGTERM, lambda *_: sys.exit())
threading.Thread(target=work, daemon=True).start()
ThreadingHTTPServer.request_queue_size = 128
try:
    server = ThreadingHTTPServer(address(options), Handler)
except OSError as error:
    fatal(f"unable to bind to endpoint '{options['server.endpoint']}': {error.strerror}")
log("INFO", f"ArangoDB (version {VERSION_TEXT} [linux]) is ready")
server.serve_forever()

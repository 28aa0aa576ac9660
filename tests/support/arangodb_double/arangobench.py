#!/usr/bin/python3
"""Stands in for arangobench: its options, output and exit code. Every test case inserts documents."""

import base64
import http.client
import json
import sys
import threading
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "share/arangodb3"))
from program_options import VERSION, address, fatal, log, read

THREADS = "concurrency" if VERSION < (3, 10) else "threads"
OPTIONS = {
    "server.endpoint": "",
    "server.username": "root",
    "server.password": None,
    "test-case": "version",
    "collection": "ArangoBenchmark",
    "requests": "1000",
    "complexity": "1",
    THREADS: "1",
    "async": "false",
    "progress": "true",
}
BATCHES = {"batch-size": "0"}
OLD_NAMES = {"concurrency": THREADS}
options = (
    read(OPTIONS | BATCHES, (), OLD_NAMES) if VERSION < (3, 12, 3) else read(OPTIONS, BATCHES, OLD_NAMES) | BATCHES
)
if options["server.password"] is None:
    options["server.password"] = input("Please specify a password: ")
requests, threads, batch_size = (int(options[name]) for name in ("requests", THREADS, "batch-size"))
credentials = base64.b64encode(f"{options['server.username']}:{options['server.password']}".encode()).decode()
headers = {"Authorization": f"Basic {credentials}"}
document = json.dumps({f"test{number}": "some value" for number in range(int(options["complexity"]))}).encode() + b"\n"
per_request = batch_size or 1
sizes = iter([min(per_request, requests - done) for done in range(0, requests, per_request)])
failures, durations = [], []


def succeeds(connection, method, path, body=None):
    try:
        connection.request(method, path, body, headers)
        response = connection.getresponse()
        response.read()
    except (OSError, http.client.HTTPException):
        connection.close()
        return False
    return response.status < 400


def client():
    connection = http.client.HTTPConnection(*address(options))
    for size in sizes:
        sent = time.monotonic()
        if not succeeds(connection, "POST", "/_api/batch" if batch_size else "/_api/document", document * size):
            failures.append(size)
        durations.append(time.monotonic() - sent)


print("starting threads...")
if not succeeds(http.client.HTTPConnection(*address(options)), "DELETE", f"/_api/collection/{options['collection']}"):
    fatal("could not set up the test")
if options["async"] == "true":
    headers["x-arango-async"] = "true"
print("executing tests...")
started = time.monotonic()
clients = [threading.Thread(target=client) for _ in range(threads)]
for thread in clients:
    thread.start()
for thread in clients:
    thread.join()
elapsed = time.monotonic() - started

print(f"""
Total number of operations: {requests}, runs: 1, keep alive: yes, \
async: {"yes" if options["async"] == "true" else "no"}, batch size: {batch_size}, replication factor: 1, \
number of shards: 1, wait for sync: false, concurrency level (threads): {threads}
Test case: {options["test-case"]}, complexity: {options["complexity"]}, database: '_system', \
collection: '{options["collection"]}'
Total request/response duration (sum of all threads): {sum(durations):f} s
Request/response duration (per thread): {sum(durations) / threads:f} s
Time needed per operation: {elapsed / requests:f} s
Time needed per operation per thread: {elapsed / requests * threads:f} s
Operations per second rate: {requests / elapsed:f}
Elapsed time since start: {elapsed:f} s
""")
if failures:
    log("WARNING", f"{sum(failures)} arangobench request(s) failed!")
if VERSION >= (3, 9):
    for label, seconds in ("Min", min(durations)), ("Avg", sum(durations) / len(durations)), ("Max", max(durations)):
        print(f"{label} request time: {seconds * 1000:.4f}ms")
if failures:
    print("At least one of the runs produced failures!")
    sys.exit(1)

import base64
import contextlib
import http.client
import os

WORK = os.environ["SCRATCH"] + "/work"
PORT = int(os.environ["ARANGODB_PORT"])


def status(password):
    credentials = base64.b64encode(f"root:{password}".encode()).decode()
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", PORT)) as connection:
        connection.request("GET", "/_api/version", headers={"Authorization": f"Basic {credentials}"})
        return connection.getresponse().status


def test_only_the_password_lets_root_in(host):
    password = host.file(f"{WORK}/arangodb/password")
    assert password.mode == 0o600
    assert [status(each) for each in (password.content_string, "", "guess")] == [200, 401, 401]


def test_it_listens_on_loopback_alone(host):
    sockets = [line.split() for line in host.check_output("cat /proc/net/tcp").splitlines()]
    assert [each[1] for each in sockets if each[3] == "0A" and each[1].endswith(f":{PORT:04X}")] == [
        f"0100007F:{PORT:04X}"
    ]


def test_the_server_is_not_root_and_shows_no_password(host):
    pid = host.check_output("pgrep -f %s", f"[d]atabase.directory={WORK}/")
    assert host.file(f"/proc/{pid}").uid != 0
    assert host.file(f"{WORK}/arangodb/password").content not in host.file(f"/proc/{pid}/cmdline").content

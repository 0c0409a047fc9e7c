import os
import re
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import httpx
import psutil
import pytest

from covary.explorer.tables import MAX_UPLOAD_BYTES

CHOICE = {"table": "file", "x": "x", "y": "y"}


def test_it_starts_on_loopback_opens_the_browser_privately_and_stops_on_ctrl_c(tmp_path):
    browser, seen = tmp_path / "browser", tmp_path / "arguments"
    browser.write_text(f'#!/bin/sh\necho "$@" > "{seen}"\n')
    browser.chmod(0o700)
    with subprocess.Popen(
        [sys.executable, "-m", "covary", "explore"],
        env=os.environ | {"BROWSER": str(browser)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as server:
        try:
            address = server.stdout.readline().strip()
            token = re.fullmatch(r"http://127\.0\.0\.1:\d+/([\w-]{32})/", address)[1]
            assert httpx.get(address, trust_env=False, timeout=30).status_code == 200
            sockets = psutil.Process(server.pid).net_connections()
            assert {s.laddr.ip for s in sockets if s.status == "LISTEN"} == {"127.0.0.1"}
            deadline = time.monotonic() + 20
            while not (seen.exists() and seen.read_text()) and time.monotonic() < deadline:
                time.sleep(0.05)
            assert token not in seen.read_text()
            doorway = Path(url2pathname(urlsplit(seen.read_text().strip()).path))
            assert address in doorway.read_text()
            assert doorway.parent.stat().st_mode & 0o077 == 0
        finally:
            server.send_signal(signal.SIGINT)
        assert server.communicate(timeout=20)[1] == ""
    assert server.returncode == 0
    assert not doorway.parent.exists()


def test_a_taken_port_or_a_wrong_name_is_refused_at_once(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        outcome = run("explore", "--no-browser", "--port", taken.getsockname()[1])
    assert (outcome.status, "is taken" in outcome.err) == (2, True)
    assert run("explore", "demo:five-points", "x", "nothing", "--no-browser").status == 1


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.test"},
        {"Host": "127.0.0.1:1"},
        {"Origin": "http://example.test"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_a_foreign_host_or_origin_is_refused(client, headers):
    assert client.post("api/open", json=CHOICE).status_code == 200
    assert client.post("api/open", json=CHOICE, headers=headers).status_code == 403
    assert client.get("", headers=headers).status_code == 403


@pytest.mark.parametrize("prefix", ["", "/wrong", "/%C3%A9"])
def test_nothing_is_served_without_the_token(client, address, prefix):
    root = f"http://{urlsplit(address).netloc}{prefix}"
    replies = [client.get(f"{root}/"), client.get(f"{root}/main.js")]
    replies.append(client.post(f"{root}/api/open", json=CHOICE))
    assert [reply.status_code for reply in replies] == [403] * 3
    assert not any(urlsplit(address).path in reply.text for reply in replies)


def test_no_path_that_a_request_names_is_read(client, tmp_path):
    private = tmp_path / "private.csv"
    private.write_text("alpha,beta\n1,2\n3,5\n4,4\n")
    table = client.post("api/upload", params={"name": str(private)}, content=b"").json()
    replies = [
        client.post("api/open", json={"table": str(private)}),
        client.post("api/open", json=table),
        client.get(str(private).replace("/", "%2F")),
        client.get("%2E%2E/guard.py"),
    ]
    assert [reply.status_code for reply in replies] == [422, 422, 404, 404]
    assert not any("alpha" in reply.text for reply in replies)


def test_an_upload_past_the_limit_is_refused_whether_or_not_it_states_its_size(client):
    megabytes = [bytes(2**20)] * (MAX_UPLOAD_BYTES // 2**20 + 1)
    for headers in ({}, {"Content-Length": str(sum(map(len, megabytes)))}):
        reply = client.post("api/upload", content=iter(megabytes), headers=headers)
        assert (reply.status_code, "100 MB" in reply.text) == (413, True)


@pytest.mark.parametrize(
    "body",
    [
        "[]",
        "{",
        '{"choice": {"table": 3}}',
        '{"choice": CHOICE, "deleted": [99]}',
        '{"choice": CHOICE, "placed": [{"row": 9999999999, "x": 1, "y": 1}]}',
        '{"choice": CHOICE, "placed": [{"row": 0, "x": NaN, "y": 1}]}',
    ],
)
def test_a_malformed_question_gets_a_message(client, body):
    body = body.replace("CHOICE", str(CHOICE).replace("'", '"'))
    reply = client.post("api/view", content=body)
    assert reply.status_code == 400
    assert reply.json()["message"]

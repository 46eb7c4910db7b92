"""`wellread up` as an operator meets it."""

import hashlib
import json
import os
import signal
import socket
import stat
import subprocess
import time
import urllib.request

from tests.processes import Site, eventually, is_listening
from tests.samples import buildup

FILE_PART = 'Content-Disposition: form-data; name="file"; filename="a.csv"'


def children(process):
    """The id of each direct child, by its wellread command."""
    table = subprocess.check_output(["ps", "-Awwo", "pid=,ppid=,args="], text=True)
    rows = (line.split(maxsplit=2) for line in table.splitlines())
    return {
        args.partition("-m worker ")[2]: int(pid) for pid, parent, args in rows if int(parent) == process.pid
    }


def alive(pids):
    table = subprocess.run(
        ["ps", "-o", "stat=", "-p", ",".join(map(str, pids))], capture_output=True, text=True
    )
    return [state for state in table.stdout.split() if not state.startswith("Z")]


def call(site, token, path, body=None, content_type="application/json"):
    headers = {"Authorization": f"Bearer {token}", "Content-Type": content_type}
    with urllib.request.urlopen(
        urllib.request.Request(f"{site.url}/api/v1/{path}", body, headers), timeout=60
    ) as reply:
        return json.load(reply)


def test_up_restarts_what_dies_keeps_its_data_and_leaves_nothing_behind(tmp_path):
    site = Site(tmp_path, WELLREAD_JOB_LEASE_S="3")
    with site.up():
        link = site.setup_link
        assert stat.S_IMODE((tmp_path / "data" / "secret-key").stat().st_mode) == 0o600
        assert "already running" in site.command("up", "--port", "0").stderr
        site.command("createsuperuser", "--noinput", "--username", "ada", "--email", "")
        token = site.command("token", "ada").stdout.strip()
        project = call(site, token, "projects", b'{"name": "P"}')["id"]
        well = call(site, token, f"projects/{project}/wells", b'{"name": "W"}')["id"]

        first = children(site.process)
        assert len(first) == 5
        for name, pid in first.items():
            if name.startswith(("serve", "work analysis")):
                os.kill(pid, signal.SIGKILL)
        time.sleep(0.5)
        form = f"--b\r\n{FILE_PART}\r\n\r\n{buildup()}\r\n--b--\r\n"
        sent = call(site, token, f"wells/{well}/uploads", form.encode(), "multipart/form-data; boundary=b")
        eventually(lambda: call(site, token, f"uploads/{sent['id']}")["state"] == "done")

        pids = children(site.process).values()
        site.process.kill()
        eventually(lambda: not alive(pids) and not is_listening(site.port), 20)

    with site.up():
        assert (
            call(site, token, f"uploads/{sent['id']}")["sha256"]
            == hashlib.sha256(buildup().encode()).hexdigest()
        )
        pids = eventually(lambda: len(found := children(site.process)) == 5 and found).values()
    assert site.process.returncode == 0 and not alive(pids)
    assert "/setup/" in link and "/setup/" not in site.log.read_text()


def test_users_and_tokens_can_be_made_before_the_first_up_in_a_private_database(tmp_path):
    site = Site(tmp_path)
    (tmp_path / "data").mkdir(mode=0o755)
    script = "User.objects.create_user('ada'); print('made')"
    assert site.command("shell", "-c", script).stdout == "made\n"
    assert site.command("token", "ada").stdout.startswith("wr_")
    assert stat.S_IMODE((tmp_path / "data" / "wellread.sqlite3").stat().st_mode) == 0o600


def test_a_port_in_use_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        run = Site(tmp_path).command("up", "--port", str(taken.getsockname()[1]))
    assert run.returncode == 1 and "Choose another --port" in run.stderr and "Traceback" not in run.stderr

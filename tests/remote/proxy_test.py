"""The recipe of docs/guides/proxy.md, with a real nginx on loopback."""

import json
import os
import re
import shutil
import socket
import ssl
import subprocess
import sys
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest
import websocket
from harness import PATIENCE, ROOT, SDKS, complaint, every_sdk, run, serve

import hamlet

PAGE = (ROOT / "docs/guides/proxy.md").read_text()
RECIPE, = re.findall(r"(?s)```nginx\n(.*?)```", PAGE)
STARTING, USING = re.findall(r"(?s)```sh\n(.*?)```", PAGE)
NGINX = shutil.which("nginx", path=os.pathsep.join(
    [os.environ["PATH"], "/usr/sbin", str(Path.home() / ".cache/hamlet/nginx/usr/sbin")]))
TEMPORARY = " ".join(f"{kind}_temp_path .;"
                     for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))

pytestmark = pytest.mark.skipif(not NGINX, reason="nginx is not installed")


class Proxy:
    """nginx with the recipe, in front of that port."""

    def __init__(self, web_port, folder, certificate, key):
        self.certificate = certificate
        self.trust = ssl.create_default_context(cafile=certificate)
        # nginx cannot listen on port 0, but takes over a socket that its variable names.
        with socket.create_server(("127.0.0.1", 0)) as listener:
            self.authority = f"127.0.0.1:{listener.getsockname()[1]}"
            recipe = RECIPE
            for theirs, ours in {"127.0.0.1:3004": f"127.0.0.1:{web_port}",
                                 "listen 443": f"listen {self.authority}",
                                 "/etc/hamlet/cert.pem": certificate,
                                 "/etc/hamlet/key.pem": key}.items():
                assert theirs in recipe
                recipe = recipe.replace(theirs, str(ours))
            # Started by root, its workers would become nobody, who cannot write to the folder.
            (folder / "nginx.conf").write_text(
                "daemon off; user root; pid nginx.pid; events {}\n"
                f"http {{ access_log off; {TEMPORARY}\n{recipe}}}")
            listener.setblocking(False)
            self._nginx = subprocess.Popen(
                [NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr"],
                pass_fds=[listener.fileno()], env={"NGINX": f"{listener.fileno()};"})

    def open(self, address, token="", wish=None):
        request = Request(address if "://" in address else f"https://{self.authority}{address}",
                          wish and json.dumps(wish).encode(),
                          {"Authorization": f"Bearer {token}"} if token else {})
        return urlopen(request, timeout=PATIENCE, context=self.trust)

    def __enter__(self):
        return self

    def __exit__(self, *fault):
        self._nginx.terminate()
        self._nginx.wait()


@pytest.fixture(scope="module")
def site(tmp_path_factory, certify):
    """The page's host behind its proxy, and the folder with the tokens."""
    folder = tmp_path_factory.mktemp("site")
    *making_tokens, hosting = STARTING.splitlines()
    run("sh", "-ec", "\n".join(making_tokens), cwd=folder, check=True)
    words = [folder / word if word.endswith(".token") else word for word in hosting.split()[1:]]
    with hamlet.LocalServer(*words, "--out", folder / "sessions") as server:
        with Proxy(server.ports["web"], folder, *certify("127.0.0.1")) as proxy:
            yield proxy, folder


def make_session(site, **wish):
    proxy, folder = site
    with proxy.open("/hamlet/api/sessions", (folder / "control.token").read_text().strip(),
                    {"world": "sandbox", "wait_for": 1, **wish}) as answer:
        return json.load(answer)


def test_the_pages_commands_start_a_session_and_play_it(site):
    proxy, folder = site
    shutil.copy(SDKS["python"][1], folder / "bot.py")
    script = USING.replace("example.org", proxy.authority).replace("python3", sys.executable)
    done = run("sh", "-ec", script, cwd=folder,
               env={**os.environ, "no_proxy": "*", "CURL_CA_BUNDLE": str(proxy.certificate),
                    "HAMLET_CA": str(proxy.certificate)})
    assert (done.returncode, done.stderr) == (0, "")
    session = json.loads((folder / "session.json").read_text())
    assert session["addresses"]["websocket"] == (
        f"wss://{proxy.authority}/hamlet/sessions/{session['id']}/agent")


def test_every_sdk_plays_the_same_history_through_it(site):
    proxy, _ = site
    outcomes = []
    for greeter in SDKS.values():
        session = make_session(site, ticks=100, speed="max", deadline="none")
        done = run(*greeter, "--connect", session["addresses"]["websocket"], "--name=Ada",
                   "--token", session["tokens"]["agent"], "--ca", proxy.certificate)
        assert (done.returncode, done.stderr) == (0, "")
        address, token = f"/hamlet/api/sessions/{session['id']}", session["tokens"]["watch"]
        with proxy.open(address, token) as answer:
            summary = json.load(answer)
        outcomes.append((summary["ticks"], summary["hash"]))
    assert outcomes == [(100, outcomes[0][1])] * len(SDKS)


def test_the_pages_load_and_the_viewer_gets_its_stream(site):
    proxy, _ = site
    session = make_session(site, wait_for=0)
    viewer = session["addresses"]["viewer"]
    for page in (f"https://{proxy.authority}/hamlet/", viewer):
        with proxy.open(page) as answer:
            parts = re.findall(r'(?:src|href)="(\w+\.(?:js|css))"', answer.read().decode())
        assert len(parts) == 2
        for part in parts:
            with proxy.open(page + part) as answer:
                assert answer.read()
    stream = websocket.create_connection(
        viewer.replace("https:", "wss:") + "events", PATIENCE, origin=f"https://{proxy.authority}",
        sslopt={"ca_certs": str(proxy.certificate)}, http_no_proxy=["*"])
    stream.send(f"HELLO {{Token {session['tokens']['watch']}}}")
    while not re.search(r"(?m)^segment ", message := stream.recv()):
        assert message and not message.startswith("refused")
    stream.shutdown()


@every_sdk
def test_a_bot_is_told_what_is_wrong(site, sdk, certify):
    proxy, _ = site
    url = make_session(site)["addresses"]["websocket"]
    trusting = ("--ca", proxy.certificate)
    assert "needs its token" in complaint(sdk, url, *trusting)
    assert "with --ca" in complaint(sdk, url)
    assert "with --ca" in complaint(sdk, url, "--ca", certify("127.0.0.1")[0])
    assert "a host name that it lists" in complaint(sdk, url.replace("127.0.0.1", "localhost"),
                                                    *trusting)
    assert "an HTTPS port has wss://" in complaint(sdk, url.replace("wss:", "ws:"))
    assert "HTTP 404" in complaint(sdk, url.replace("/hamlet/", "/hamelt/"), *trusting)


def test_a_server_with_no_token_lets_nobody_in_through_it(tmp_path, certify):
    with serve() as server, Proxy(server.ports["web"], tmp_path, *certify("127.0.0.1")) as proxy:
        url = f"wss://{proxy.authority}/hamlet/agent"
        assert re.search("may not join|token", complaint("cpp", url, "--ca", proxy.certificate))
        assert "joined" not in server.log
        with pytest.raises(HTTPError, match="40[13]"):
            proxy.open("/hamlet/session")
        server.close()
        assert "HTTP 502" in complaint("cpp", url, "--ca", proxy.certificate)

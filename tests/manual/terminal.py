"""A reader's terminal: it runs the manual's commands one after another, in one folder."""

import json
import os
import re
import shlex
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

from harness import PATIENCE, ROOT, optional_program

# A line that matches is not run, for that reason.
NOT_RUN = {
    r"^(\w+=\S+ )*(\./dev|\.ci/run|tools/\w+|cmake|ctest|cpack|pytest|build/bin/\w+)\b":
        "it builds or tests Hamlet, as the run that started this test did",
    r"^(sudo|apt|apt-get|brew|micromamba|conda|git|pip|python3 -m (pip|venv))\b":
        "it installs software; tests/python and tests/install try the packages",
    r"^(\w+=\S+ )*(docker|podman|buildah)\b": "it needs a container engine",
    r"^sbatch\b|--slurm\b": "it needs a cluster; tests/lab/slurm_test.py makes one",
    r"^java\b|-- java\b": "it needs the reader's own Java program",
}
# A line must start with one of these, so that no example does to this machine what nobody meant.
RUNS = re.compile(r"(\w+=\S* +)*(hamlet|python3|\./[\w/.-]+|\w+=|for|cat|cd|cp|curl|cut|echo|"
                  r"export|grep|grpcurl|head|jq|ls|mkdir|nc|openssl|printf|sed)(\b|(?<==))")
OPTIONAL = ("grpcurl",)
# Once it listens, such a command is left running, as in a terminal of its own.
SERVES = re.compile(r"hamlet (serve|host|class|manual)\b|--watch|=remote|--port |--as (?!.*--cast)")
# Such a server plays for minutes, so an agent is stopped once it has joined.
SLOW_TO_END = re.compile(r"hamlet serve |--watch|--speed \d")
AGENT = re.compile(r"(\w+=\S* +)*(python3 |hamlet (agent|asl|bot) )")
# Status 1 is an answer, not a fault, from these commands with this in their output.
VERDICTS = {r"hamlet diff ": r"^< ", r"hamlet grade |/run\b": r" of \d+ points|marks\.csv"}
PORTS = {"3000": "bot", "3001": "control", "3002": "observer", "3003": "grpc", "3004": "web"}


def excuse_for(command):
    return next((why for pattern, why in NOT_RUN.items() if re.search(pattern, command)), None)


def commands_of(script):
    """Its commands, each with the lines that continue it."""
    command = ""
    for line in script.splitlines(keepends=True):
        command += line
        if line.endswith("\\\n"):
            continue
        parsed = subprocess.run(["bash", "-n"], input=command, text=True, capture_output=True)
        if not parsed.stderr:
            if command.strip() and not command.startswith("#"):
                yield command.replace("\\\n", " ").strip()
            command = ""
    assert not command, f"the shell cannot read: {command}"


def matches(shown, output):
    """Whether the output has those lines in a row, where ... stands for any text."""
    lines = [re.escape(line.strip()).replace(r"\.\.\.", ".*") + r"\n" if line.strip() != "..."
             else r"(?:.*\n)*?" for line in shown if line.strip()]
    bare = "".join(line.strip() + "\n" for line in output.splitlines() if line.strip())
    return re.search("(?m)^" + "".join(lines), bare) is not None


def await_that(holds, what):
    """Output goes to files, which give no sign of growing, so this looks again and again."""
    deadline = time.monotonic() + 2 * PATIENCE
    while not holds():
        assert time.monotonic() < deadline, f"waited in vain for {what()}"
        time.sleep(0.005)


class Job:
    def __init__(self, command, log, folder, environment):
        self.command, self._log = command, log
        # The shell's folder and variables outlive it, in a file.
        script = f"set -ao pipefail\ntrap 'env -0 > {log}.env' EXIT\ntrap : INT\n{command}"
        with log.open("w") as output:
            self.process = subprocess.Popen(
                ["bash", "-c", script], cwd=folder, env=environment, text=True,
                stdin=subprocess.PIPE, stdout=output, stderr=output, start_new_session=True)

    def __str__(self):
        return f"$ {self.command}\n{self.output[-3000:]}"

    @property
    def output(self):
        return self._log.read_text(errors="replace")

    @property
    def ended(self):
        """It is not reaped here, so that its group's number is still its own in stop()."""
        return self.process.returncode is not None or bool(
            os.waitid(os.P_PID, self.process.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT))

    def environment(self):
        pairs = Path(f"{self._log}.env").read_text().split("\0")[:-1]
        return dict(pair.split("=", 1) for pair in pairs)

    def check(self):
        self.stop()
        status = self.process.returncode
        stated = re.search(r"#.*\bexits (\d+)", self.command)
        verdict = any(re.search(command, self.command) and re.search(sign, self.output, re.M)
                      for command, sign in VERDICTS.items())
        assert status == int(stated[1] if stated else 0) or (status == 1 and verdict), \
            f"exit status {status} of:\n{self}"

    def stop(self):
        """As Ctrl-C does, and then for good."""
        if self.process.returncode is not None:
            return
        os.killpg(self.process.pid, signal.SIGINT)
        try:
            await_that(lambda: self.ended, lambda: f"the end of {self}")
        finally:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
            self.process.stdin.close()


class Terminal:
    def __init__(self, home):
        self.folder, self._own = home / "reader", home / "terminal"
        self.folder.mkdir()
        self._own.mkdir()
        self.skipped = []
        self._jobs, self._server, self._ports = [], None, {}
        # With no server up, a bot meets this port, which never listens, and not a stranger's 3000.
        self._nobody = socket.socket()
        self._nobody.bind(("127.0.0.1", 0))
        self.install("hamlet", sys.executable, "-IS", Path(__file__).with_name("shim.py"))
        self.install("python3", sys.executable)
        self._environment = {
            **os.environ, "PATH": f"{self._own}:{os.environ['PATH']}", "no_proxy": "*",
            "XDG_CACHE_HOME": str(home / "cache")}
        for variable in ("HAMLET_LESSONS", "PYTHONPATH"):
            self._environment.pop(variable, None)

    def __enter__(self):
        return self

    def __exit__(self, *fault):
        for job in self._jobs:
            job.stop()
        self._nobody.close()

    def install(self, name, *command):
        (self._own / name).write_text(f'#!/bin/sh\nexec {shlex.join(map(str, command))} "$@"\n')
        (self._own / name).chmod(0o755)

    def install_client(self):
        self._environment["PYTHONPATH"] = str(ROOT / "client/python")

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    def localised(self, text):
        """With this machine and the last server's ports in place of the manual's."""
        def port(found):
            assert PORTS[found[0]] in self._ports, f"no command before it opens {found[0]}: {text}"
            return str(self._ports[PORTS[found[0]]])

        text = re.sub(r"\b(HOST|SERVER|localhost)\b", "127.0.0.1", text)
        assert set(re.findall(r"://([\w.-]+)", text)) <= {"127.0.0.1"}, f"not this machine: {text}"
        if "--token TOKEN" in text:
            tokens = (self.folder / "class/tokens.csv").read_text().splitlines()
            text = text.replace("--token TOKEN", f"--token {tokens[1].split(',')[1]}")
        return re.sub(r"(?:(?<=127\.0\.0\.1[: ])|(?<=127\.0\.0\.1\", )|(?<=\.py ))300[0-4]\b",
                      port, text)

    def run(self, command, shown=(), to_its_end=False):
        """Returns its output, which must hold the lines shown. Netcat gets those marked >."""
        if excuse_for(command):
            return ""
        assert RUNS.match(command), f"list its program in RUNS or NOT_RUN of terminal.py: {command}"
        for name in set(OPTIONAL) & set(command.split()):
            if not optional_program(name):
                self.skipped.append(f"{name} is not installed")
                return ""
            self.install(name, optional_program(name))
        command = re.sub(r" &( +#.*)?$", "", command)
        if SERVES.search(command.partition(" #")[0]):
            return self._serve(command)
        server = self._server
        joins = server.output.count(" joined") if server else 0
        is_cut_short = (server and SLOW_TO_END.search(server.command) and AGENT.match(command)
                        and not (shown or to_its_end))

        def has_joined():
            return is_cut_short and server.output.count(" joined") > joins

        # Only netcat reads what is typed; a line of another program's may start with > too.
        typed = [line for line in shown if line.startswith("> ") and command.startswith("nc ")]
        job = self._start(self.localised(command))
        self._converse(job, shown if typed else [])
        await_that(lambda: job.ended or has_joined(), lambda: job)
        if job.ended:
            job.check()
            self._environment = job.environment()
            self.folder = Path(self._environment["PWD"])
        job.stop()
        answers = [line for line in shown if line not in typed]
        assert matches(answers, job.output), "\n".join(["the page shows:", *answers, str(job)])
        return job.output

    def _start(self, command, **variables):
        url = f"gamebots://127.0.0.1:{self._ports.get('bot', self._nobody.getsockname()[1])}"
        environment = {**self._environment, "HAMLET_URL": url, "MANUAL_URL": url, **variables}
        self._jobs.append(Job(command, self._own / f"{len(self._jobs)}.log", self.folder,
                              environment))
        return self._jobs[-1]

    def stop_server(self):
        if self._server and self._server.ended:
            self._server.check()
        elif self._server:
            self._server.stop()
        self._server, self._ports = None, {}

    def _serve(self, command):
        self.stop_server()
        job = self._server = self._start(command, MANUAL_SERVES="1")

        def address():
            # A project's own script does not go through the shim, and so prints no JSON.
            return re.search(r'(?m)^(\{"ports".*|Watch at .*)\n', job.output)

        await_that(lambda: address() or job.ended, lambda: job)
        assert address(), f"it did not serve:\n{job}"
        self._ports = json.loads(address()[1])["ports"] if address()[1][0] == "{" else {}
        return job.output

    def _converse(self, job, shown):
        answers = []
        for line in shown:
            if line.startswith("> "):
                await_that(lambda: matches(answers, job.output) or job.ended,
                           lambda: "\n".join([*answers, "from", str(job)]))
                print(line[2:], file=job.process.stdin, flush=True)
            else:
                answers.append(line)
        job.process.stdin.close()

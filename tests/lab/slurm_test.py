"""Against a real Slurm of one node, which the tests start on loopback and stop again."""

import contextlib
import getpass
import os
import shutil
import signal
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest
from harness import HAMLET, await_true, run
from lab_support import journal_lines, lab
from own_game import write_entries, write_game

PLAN = ("town", "--ticks=300", "--runs=6", "--vary=loss=0,0.3")
ON_SLURM = ("--slurm", "--runs-per-task=4")
SEARCH_PATH = os.environ["PATH"] + ":/usr/sbin"

CONFIGURATION = """\
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={top}/munge.sock
StateSaveLocation={top}
SlurmdSpoolDir={top}/spool
SlurmctldPidFile={top}/slurmctld.pid
SlurmdPidFile={top}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MaxArraySize=5
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0
SlurmdParameters=config_overrides
NodeName={host} NodeAddr=127.0.0.1 CPUs=2
PartitionName=main Nodes=ALL Default=YES State=UP
PartitionName=short Nodes=ALL MaxTime=1 State=UP
"""


def free_ports():
    with socket.create_server(("127.0.0.1", 0)) as a, socket.create_server(("127.0.0.1", 0)) as b:
        return a.getsockname()[1], b.getsockname()[1]


@pytest.fixture(scope="module")
def slurm():
    """The environment in which Slurm's commands reach it."""
    if not shutil.which("slurmctld", path=SEARCH_PATH):
        pytest.skip("needs slurmctld, slurmd, slurm-client and munge")
    with contextlib.ExitStack() as stack:
        top = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        top.chmod(0o755)
        (top / "spool").mkdir()
        (top / "slurm.conf").write_text(CONFIGURATION.format(
            host=socket.gethostname().split(".")[0], ports=free_ports(), user=getpass.getuser(),
            top=top))
        env = {**os.environ, "PATH": SEARCH_PATH, "SLURM_CONF": str(top / "slurm.conf")}

        def start(*command):
            daemon = stack.enter_context(subprocess.Popen(command, env=env, cwd=top))
            stack.callback(daemon.terminate)

        run("mungekey", "--create", "--keyfile", top / "munge.key", env=env, check=True)
        start("munged", "--foreground", f"--socket={top}/munge.sock",
              *(f"--{kind}-file={top}/munge.{kind}" for kind in ("key", "pid", "log", "seed")))
        await_true((top / "munge.sock").exists)
        start("slurmctld", "-D")
        start("slurmd", "-D")
        await_true(lambda: run("sinfo", "-h", "-o", "%T", env=env).stdout.strip() == "idle")
        yield env


@pytest.fixture(scope="module")
def local_table(tmp_path_factory):
    folder = tmp_path_factory.mktemp("local")
    lab("batch", *PLAN, "--out", folder)
    return (folder / "runs.csv").read_text()


def start_held(folder, env):
    """The array waits in the queue until the test releases it."""
    command = [HAMLET, "batch", *PLAN, *ON_SLURM, "--sbatch=--hold", "--out", folder]
    batch = subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True)
    line = batch.stderr.readline()
    assert line.endswith("12 runs in 3 tasks\n"), line
    return batch, line.split()[2].rstrip(":")


def test_the_table_is_that_of_a_local_batch(slurm, local_table, tmp_path):
    folder = tmp_path / "it's 100% here"
    lab("batch", *PLAN, *ON_SLURM, "--sbatch=--cpus-per-task=2", "--out", folder, env=slurm)
    assert (folder / "runs.csv").read_text() == local_table
    assert len(list(folder.glob("results/slurm-1-*"))) == 3


def test_only_a_cancelled_tasks_runs_are_submitted_again(slurm, local_table, tmp_path):
    batch, job = start_held(tmp_path, slurm)
    with batch:
        run("scancel", f"{job}_1", env=slurm, check=True)
        run("scontrol", "release", job, env=slurm)
        again = next(line for line in batch.stderr if line.startswith("Submitted"))
        run("scontrol", "release", again.split()[2].rstrip(":"), env=slurm, check=True)
        batch.stderr.read()
    assert again.endswith("4 runs in 1 tasks\n")
    assert batch.returncode == 0
    assert len(journal_lines(tmp_path)) == 12
    assert (tmp_path / "runs.csv").read_text() == local_table


def test_an_array_outlives_its_command_and_is_taken_up_again(slurm, local_table, tmp_path):
    batch, job = start_held(tmp_path, slurm)
    batch.send_signal(signal.SIGINT)
    assert f"scancel {job}" in batch.communicate()[1]
    run("scontrol", "release", job, env=slurm, check=True)
    assert "Submitted" not in lab("batch", tmp_path, "--slurm", env=slurm).stderr
    assert len(journal_lines(tmp_path)) == 12
    assert (tmp_path / "runs.csv").read_text() == local_table


def test_a_small_array_limit_and_a_filter_for_squeue_cost_no_run(slurm, local_table, tmp_path):
    result = lab("batch", *PLAN, "--slurm", "--runs-per-task=1", "--out", tmp_path,
                 env={**slurm, "SQUEUE_NAMES": "other", "SQUEUE_STATES": "failed"})
    assert result.stderr.count("Submitted") == 1 and "12 runs in 4 tasks" in result.stderr
    assert (tmp_path / "runs.csv").read_text() == local_table


def test_a_job_that_can_never_start_is_given_up_and_a_quiet_one_is_awaited(slurm, local_table,
                                                                           tmp_path):
    result = lab("batch", *PLAN, "--slurm", "--sbatch=--partition=short", "--sbatch=--time=10",
                 "--out", tmp_path, env=slurm, status=1)
    assert "can never start (PartitionTimeLimit), so it is cancelled" in result.stderr
    assert run("squeue", "--noheader", "--partition=short", env=slurm).stdout == ""
    lab("batch", tmp_path, "--slurm", "--sbatch=--quiet", env=slurm)
    assert (tmp_path / "runs.csv").read_text() == local_table


SWISS = ("tournament", "entries", "--world=game", "--system=swiss", "--rounds=2", "--seed=1",
         "--stall-timeout=50")


@pytest.fixture
def swiss_tables(tmp_path, monkeypatch):
    """Of the tournament when it is played here."""
    monkeypatch.chdir(tmp_path)
    write_game()
    write_entries(ada=1, ben=2, cy=3, dee=4, eve=5)
    lab(*SWISS, "--out=here")
    return tables_of("here")


def tables_of(folder):
    return [Path(folder, name).read_text() for name in ("matches.csv", "standings.csv")]


def test_a_swiss_tournament_is_an_array_a_round_and_is_taken_up(slurm, swiss_tables, start):
    first = start(HAMLET, *SWISS, "--out=it's 100%", "--slurm", "--runs-per-task=2",
                  "--sbatch=--hold", env=slurm)
    line = first.stderr.readline()
    assert line.endswith("4 matches in 2 tasks\n"), line
    first.send_signal(signal.SIGINT)
    assert "8 of 8 matches are not played yet" in first.stderr.read()
    run("scontrol", "release", line.split()[2].rstrip(":"), env=slurm, check=True)
    assert lab("tournament", "it's 100%", "--slurm", env=slurm).stderr.count("Submitted") == 1
    assert tables_of("it's 100%") == swiss_tables


def test_a_tournaments_lost_task_is_submitted_again(swiss_tables):
    os.mkdir("tools")
    # It plays only the first task of each array, and starts that twice, as after a node's failure.
    env = pretend(Path("tools").absolute(), squeue=":", scontrol=":",
                  sbatch='for script; do :; done; export SLURM_ARRAY_TASK_ID=0; cd /\n'
                         'sh "$script" && sh "$script" && echo 7')
    done = lab(*SWISS, "--out=cup", "--slurm", "--runs-per-task=3",
               env={**os.environ, "PATH": f"{env['PATH']}:{SEARCH_PATH}"})
    assert done.stderr.count("Submitted") == 4 and len(journal_lines(Path("cup"))) == 8
    assert tables_of("cup") == swiss_tables


def pretend(folder, **scripts):
    """An environment with those scripts in place of Slurm's commands."""
    for name, script in scripts.items():
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
    return {"PATH": str(folder)}


def test_why_a_job_waits_is_told_once(tmp_path):
    env = pretend(tmp_path, sbatch='case "$*" in *--quiet*) ;; *) echo 7; esac', scancel=":",
                  squeue="if [ -e twice ]; then why=QOSMaxWallDurationPerJobLimit\n"
                         "elif [ -e once ]; then : > twice; else : > once; fi\n"
                         'echo "7_[0]|PENDING|${why:-PartitionDown}"')
    result = lab("batch", *PLAN, "--slurm", "--sbatch=--quiet", "--out=out", env=env, cwd=tmp_path,
                 status=1)
    assert result.stderr.count("Job 7 waits: PartitionDown") == 1
    assert "job 7 can never start (QOSMaxWallDurationPerJobLimit)" in result.stderr


def test_a_job_on_another_cluster_is_looked_for_there(tmp_path):
    env = pretend(tmp_path, sbatch="echo '7;far'", squeue=f'echo "$@" > {tmp_path}/asked')
    lab("batch", *PLAN, "--slurm", "--out", tmp_path / "out", env=env, status=1)
    assert {"--jobs=7", "--clusters=far"} <= set((tmp_path / "asked").read_text().split())


def test_a_refusal_is_passed_on(slurm, tmp_path):
    result = lab("batch", *PLAN, "--slurm", "--sbatch=--partition=none", "--out", tmp_path,
                 env=slurm, status=1)
    assert "invalid partition" in result.stderr.lower()


def test_a_machine_without_slurm_says_so(tmp_path):
    result = lab("batch", *PLAN, "--slurm", "--out", tmp_path, env={"PATH": str(tmp_path)},
                 status=2)
    assert "sbatch is not on the PATH" in result.stderr

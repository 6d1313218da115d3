"""How ./dev installs packages, on a PATH where the package tools only note their calls."""

import shutil

import pytest
from harness import ROOT, run


@pytest.fixture
def set_up(tmp_path):
    def on(user=0, sudo=True, debian=True, lacking="mold"):
        for name in ("bash", "dirname", "env", "fold", "nproc", "sed"):
            (tmp_path / name).symlink_to(shutil.which(name))
        calls = tmp_path / "calls"
        calls.touch()
        tools = {"id": f"echo {user}", "apt-get": f'echo "apt-get $*" >> {calls}'}
        if sudo:
            tools["sudo"] = f'echo sudo >> {calls}; exec "$@"'
        if debian:
            tools["dpkg-query"] = f'[ "$4" = "{lacking}" ] || echo installed'
        for name, script in tools.items():
            (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
            (tmp_path / name).chmod(0o755)
        done = run(ROOT / "dev", "setup", "--build", env={"PATH": str(tmp_path)})
        return done, calls.read_text()

    return on


@pytest.mark.parametrize("user", [0, 1000])
def test_it_names_and_installs_what_is_missing_with_sudo_only_if_not_root(set_up, user):
    done, calls = set_up(user)
    assert done.returncode == 0
    assert done.stderr.endswith(": mold\n")
    assert calls.endswith("--no-install-recommends mold\n")
    assert ("sudo" in calls) == (user != 0)


def test_with_nothing_missing_it_asks_for_nothing(set_up):
    done, calls = set_up(user=1000, lacking="nothing")
    assert (done.returncode, done.stderr, calls) == (0, "", "")


def test_without_sudo_it_says_what_root_must_run(set_up):
    done, calls = set_up(user=1000, sudo=False)
    assert (done.returncode, calls) == (1, "")
    assert "apt-get install --no-install-recommends mold" in done.stderr


def test_on_another_system_it_lists_what_is_needed(set_up):
    done, calls = set_up(debian=False)
    assert (done.returncode, calls) == (0, "")
    assert "not Debian" in done.stderr and "libgrpc++-dev" in done.stderr

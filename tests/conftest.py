import subprocess

import pytest


@pytest.fixture
def in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def as_a_user(in_tmp_path, tmp_path, monkeypatch):
    """An empty folder and cache, and no variable that leads to the checkout's SDK or lessons."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.delenv("HAMLET_LESSONS", raising=False)
    monkeypatch.delenv("PYTHONPATH", raising=False)


@pytest.fixture
def start():
    """Starts programs that end with the test."""
    started = []

    def begin(*command, **options):
        started.append(subprocess.Popen([str(word) for word in command], text=True,
                                        **{"stderr": subprocess.PIPE, **options}))
        return started[-1]

    yield begin
    for process in started:
        process.kill()
        process.communicate()

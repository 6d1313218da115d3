import pytest


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    """An empty folder, and nothing in the environment that leads to the checkout."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    for variable in ("PYTHONPATH", "HAMLET_PROGRAM", "HAMLET_LESSONS"):
        monkeypatch.delenv(variable, raising=False)

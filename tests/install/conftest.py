import pytest


@pytest.fixture(autouse=True)
def elsewhere(as_a_user, monkeypatch):
    monkeypatch.delenv("HAMLET_PROGRAM", raising=False)

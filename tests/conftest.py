import subprocess

import pytest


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

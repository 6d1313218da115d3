"""How the Python package finds the native library."""

import os
import shutil
import sys

import pytest
from harness import HAMLET, ROOT, run

LOAD = "from hamlet import native; native.Object(1).close(); print(native._library()._name)"
LIBRARY = HAMLET.resolve().parents[1] / "lib/hamlet/libhamlet.so"


@pytest.fixture
def site(tmp_path):
    """The package alone, as pip installs it."""
    shutil.copytree(ROOT / "client/python/hamlet", tmp_path / "site/hamlet")
    return tmp_path / "site"


def load(package, **variables):
    environment = {**os.environ, "PYTHONPATH": str(package), "PATH": "", "HAMLET_PROGRAM": ""}
    return run(sys.executable, "-c", LOAD, env={**environment, **variables})


def test_the_kit_finds_the_library_beside_it():
    assert load(LIBRARY.parents[2] / "share/hamlet/python").stdout.strip() == str(LIBRARY)


def test_an_installed_package_finds_it_by_the_program(site, tmp_path):
    (tmp_path / "hamlet").symlink_to(HAMLET)
    assert load(site, PATH=str(tmp_path)).stdout.strip() == str(LIBRARY)
    assert load(site, HAMLET_PROGRAM=str(HAMLET)).stdout.strip() == str(LIBRARY)


def test_without_hamlet_the_error_says_what_to_do(site):
    assert "NativeLibraryError: this needs Hamlet's native library; install" in load(site).stderr


def test_another_version_is_refused(site):
    (site / "hamlet/version.py").write_text('__version__ = "0.0.1"\n')
    assert "this Python package is of 0.0.1" in load(site, HAMLET_PROGRAM=str(HAMLET)).stderr


def test_it_exports_the_c_api_alone_and_needs_no_grpc():
    names = run("nm", "-D", "--defined-only", "--format=just-symbols", LIBRARY).stdout.split()
    assert names and all(name.startswith("hamlet_") for name in names)
    assert "grpc" not in run("ldd", LIBRARY).stdout


def test_a_bot_in_the_graders_sandbox_finds_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH")
    lesson = ROOT / "lessons/01-connect"
    (tmp_path / "bot.py").write_text(
        f"exec({LOAD!r})\nexec({(lesson / 'solution.py').read_text()!r})\n")
    done = run(HAMLET, "grade", lesson, "--seeds=1", "--", "bot.py")
    assert done.returncode == 0 and "PASS" in done.stdout, done.stdout + done.stderr
